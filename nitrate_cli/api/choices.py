"""What a form offers a keeper: a kit's swatches, the advised entries, the settings in force."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from nitrate_cli.api.collection import Collection, Place
from nitrate_cli.api.editing import NewEntry
from nitrate_cli.api.logbook import Logbook
from nitrate_cli.errors import Code, quoted, refusal
from nitrate_cli.logbook.events import SETTINGS, Event
from nitrate_cli.logbook.kits import KITS as KITS
from nitrate_cli.logbook.limits import NamedLimit, parse_limit
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.names import same_name
from nitrate_cli.tanks.amounts import dose_text
from nitrate_cli.tanks.answer import Answer
from nitrate_cli.tanks.forecast import kit_in_use
from nitrate_cli.tanks.limits import water_of
from nitrate_cli.tanks.safety import Water

_COMMONLY_TESTED = {
    Water.FRESH: (Parameter.AMMONIA, Parameter.NITRITE, Parameter.PH, Parameter.TEMPERATURE),
    Water.MARINE: (
        Parameter.AMMONIA,
        Parameter.PH,
        Parameter.ALKALINITY,
        Parameter.PHOSPHATE,
        Parameter.SALINITY,
        Parameter.TEMPERATURE,
    ),
}


class Swatch(NamedTuple):
    value: str  # as it is logged
    is_label: bool  # or else it lies between two, or beyond the last


class Offer(NamedTuple):
    """For the forms that log an entry. A pond has only its readings."""

    readings: Sequence[str]  # that this keeper takes, or that most keepers of this water do
    rare_readings: Sequence[str] = ()
    kit: Kit | None = None
    is_kit_guessed: bool = False
    needs_dilution: bool = False

    @property
    def swatches(self) -> list[Swatch]:
        return _swatches(self.kit)


def offer(place: Place) -> Offer:
    source = place.source
    if not isinstance(source, Logbook):
        return Offer(list(source.variable_columns(source.tables().table).values()))
    answer = source.answer(tank=place.tank)[0]
    tank, standing = answer.tank, answer.standing
    usual = {*_COMMONLY_TESTED[water_of(tank)], *(each.parameter for each in tank.measurements)}
    others = [each for each in Parameter if each is not Parameter.NITRATE]
    return Offer(
        [*(each for each in others if each in usual), Event.TANK_TEST],
        [each for each in others if each not in usual],
        kit_in_use(standing) if standing else tank.settings.kit,
        is_kit_guessed=tank.settings.kit is None,
        needs_dilution=bool(standing and standing.is_off_chart),
    )


def _swatches(kit: Kit | None) -> list[Swatch]:
    """Every reading that a chart can give, rising. A meter has none."""
    if kit is None or not kit.labels:
        return []
    names = kit.chart.split()
    found = [Swatch(names[0], True)]
    for (lower, upper), name in zip(pairwise(kit.labels), names[1:], strict=True):
        found += [Swatch(f"{lower:g} to {upper:g}", False), Swatch(name, True)]
    return [*found, Swatch(f">{names[-1]}", False)]


def advised(answer: Answer) -> list[NewEntry]:
    """The advised change and dose, where it would be safe to make them on the day asked about."""
    status, pace, found = answer.status, answer.pace, []
    if percent := status.change_percent:
        may_come_early = pace.last_change != status.day and pace.room(status.day) >= percent / 100
        if status.change_on == status.day or (may_come_early and not status.alerts):
            found.append(NewEntry(Event.WATER_CHANGE, f"{percent:g}%"))
    if status.dose_ppm and status.dose_on == status.day:
        found.append(NewEntry(Event.DOSE, dose_text(status.dose_ppm, answer.tank, brief=True)))
    return found


def settings_as_written(place: Place) -> dict[str, str]:
    """The latest of each. A limit of anything but nitrate goes under its own words."""
    found = {}
    for entry in reversed(place.source.entries(place.tank)):
        if entry.event in SETTINGS and not entry.problem:
            found[_setting_name(entry.event, entry.value)] = entry.value
    return found | (dict(place.source.overrides) if isinstance(place.source, Logbook) else {})


def first_entries(
    collection: Collection, file: str, name: str, settings: Mapping[str, str]
) -> list[NewEntry]:
    """Those that start a tank, which must have a name of its own."""
    if not name.strip():
        raise refusal(file, "the tank has no name.", "Give it one.", None, Code.MISSING, "tank")
    if any(same_name(place.tank, name) for place in collection.places(file)):
        what, remedy = f"a tank is named {quoted(name)} already.", "Choose another name."
        raise refusal(file, what, remedy, None, Code.CONFLICT, "tank")
    entries = [NewEntry(event, value, tank=name) for event, value in settings.items() if value]
    return entries or [NewEntry(Event.NOTE, "Set up", tank=name)]


def _setting_name(event: str, value: str) -> str:
    if event == Event.LIMIT and isinstance(limit := parse_limit(value), NamedLimit):
        return f"{event} {limit.name}"
    return event
