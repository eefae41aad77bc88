"""The text of any event's value becomes what it says."""

from functools import lru_cache

from nitrate_cli.logbook.amounts import Amount, parse_amount, parse_size
from nitrate_cli.logbook.doses import Fertiliser, Portion, parse_dose, parse_fertiliser
from nitrate_cli.logbook.events import Event, Topic
from nitrate_cli.logbook.habits import Routine, parse_weekday, split_habit
from nitrate_cli.logbook.kits import parse_kit
from nitrate_cli.logbook.limits import Limit, NamedLimit, parse_limit
from nitrate_cli.logbook.measurements import Measured, parse_measurement
from nitrate_cli.logbook.notes import Noted
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import Quantity, parameter_of
from nitrate_cli.logbook.readings import parse_reading
from nitrate_cli.logbook.settings import parse_largest_change, parse_source
from nitrate_cli.model.kit import Kit, Reading

Setting = Amount | Kit | Limit | NamedLimit | Fertiliser | float
Value = Reading | Measured | Noted | Portion | Routine | Setting | str | None


@lru_cache(maxsize=4096)
def parse_value(event: Topic, text: str, header: str = "") -> Value:
    """The `header` is the column's, or the event's name as typed. Either may give the unit."""
    if isinstance(event, Parameter):
        written = parameter_of(header) or Quantity(event)
        return parse_measurement(text, written._replace(parameter=event))
    match event:
        case Event.TANK_TEST | Event.TAP_TEST:
            return parse_reading(text)
        case Event.WATER_CHANGE | Event.TOP_UP | Event.DOSE:
            return _once_or_habit(event, text, header)
        case Event.STOCK_CHANGE | Event.NOTE | Event.CLOSED:
            return text
        case Event.KIT:
            return parse_kit(text)
        case Event.SOURCE:
            return parse_source(text)
        case Event.WATER_HEIGHT | Event.VOLUME:
            return parse_size(text, event)
        case Event.LIMIT:
            return parse_limit(text)
        case Event.FERTILISER:
            return parse_fertiliser(text)
        case Event.LARGEST_CHANGE:
            return parse_largest_change(text)
        case Event.CHANGE_DAY:
            return parse_weekday(text)


def _once_or_habit(event: Event, text: str, header: str) -> Value:
    habit = split_habit(text)
    size, rhythm = habit or (text, None)
    if habit and rhythm is None:
        return Routine()
    amount = parse_dose(size, header) if event is Event.DOSE else parse_amount(size, event, header)
    return Routine(amount, rhythm) if habit else amount
