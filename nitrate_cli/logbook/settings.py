"""What holds for a tank from a date on."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any, NamedTuple

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.amounts import Amount, Measure, parse_amount
from nitrate_cli.logbook.doses import Fertiliser
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.limits import Limit, NamedLimit, StatedLimit
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.numbers import NUMBER, read_number

__all__ = ["Limit", "Settings", "StatedLimit", "parse_largest_change", "parse_source"]

_RO = r"(?:ro|r/o|ro/?di|di|distilled|osmosis|osmose|rain)(?: ?water)?"
_TAP = r"(?:tap|mains|well)(?: ?water)?"
_SOURCE = rf"(?:(?P<percent>{NUMBER})\s*%\s*)?(?:(?P<ro>{_RO})|{_TAP})"


class Settings(NamedTuple):
    """Each field is named after its event."""

    kit: Kit | None = None
    source: float = 1.0  # the share of tap water in the refill; the rest is RO
    source_stated: bool = False
    water_height: Amount | None = None
    volume: Amount | None = None
    limit: Limit | None = None  # for nitrate
    limits: Mapping[str, StatedLimit] = {}  # by any other Parameter, or a pond column's name
    largest_change: float | None = None  # a share
    change_day: int | None = None  # Monday is 0
    fertiliser: Fertiliser | None = None

    def stating(self, event: Event, value: Any, day: date) -> "Settings":
        if isinstance(value, NamedLimit):
            stated = {value.name: StatedLimit(value.limit, day)}
            return self._replace(limits={**self.limits, **stated})
        if event is Event.SOURCE:
            return self._replace(source=value, source_stated=True)
        if event is Event.LARGEST_CHANGE:
            value = self.share_of(value, event)
        return self._replace(**{event.name.lower(): value})

    def share_of(self, amount: Amount, event: Event) -> float:
        if amount.unit.measure is Measure.SHARE or amount.number == 0:
            return amount.size
        is_drop = amount.unit.measure is Measure.LENGTH
        whole = self.water_height if is_drop else self.volume
        name, example = (Event.WATER_HEIGHT, "36 cm") if is_drop else (Event.VOLUME, "120 L")
        if whole is None:
            raise CellError(
                f'the {event} "{amount}" needs the tank\'s {name}, which is not stated.',
                f'Add a "{name}" row, or give --{name.replace(" ", "-")} "{example}".',
                Code.NEEDS_SETTING,
                name,
            )
        if amount.size > whole.size * (1 + 1e-9):
            raise CellError(
                f'the {event} "{amount}" is {"deeper" if is_drop else "more"} than the water, '
                f"whose {name.split()[-1]} is {whole}.",
                f"Correct the {event} or the {name}.",
                Code.OUT_OF_RANGE,
            )
        return min(amount.size / whole.size, 1.0)


def parse_source(text: str) -> float:
    if match := re.fullmatch(_SOURCE, text.lower()[:60]):
        share = read_number(match["percent"] or "100") / 100
        if share <= 1:
            return 1 - share if match["ro"] else share
    raise CellError(f"the source {quoted(text)} cannot be read.", 'Write tap, ro or "50% ro".')


def parse_largest_change(text: str) -> Amount:
    amount = parse_amount(text, Event.LARGEST_CHANGE)
    if amount is None or amount.number == 0:
        raise CellError(
            f"the largest change {quoted(text)} is not an amount above zero.",
            "Write the most that you change in a day, as in 30% or 40 L.",
        )
    return amount
