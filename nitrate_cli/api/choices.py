"""What a form offers a keeper: a kit's swatches, the usual tests, the advised entries."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from nitrate_cli.api.collection import Collection, Log, Place
from nitrate_cli.api.editing import NewEntry
from nitrate_cli.api.logbook import Logbook
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.model.kit import Kit
from nitrate_cli.tanks.amounts import dose_text
from nitrate_cli.tanks.answer import Answer
from nitrate_cli.tanks.forecast import kit_in_use
from nitrate_cli.tanks.limits import water_of
from nitrate_cli.tanks.safety import Water
from nitrate_cli.tanks.status import Step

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

_FIRST_AT_A_POND = ("Oxygen (mg/L)", "Water (°C)", "pH", "Total ammonia (mg/L)", "Nitrite (mg/L)")


class Swatch(NamedTuple):
    text: str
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
        return _swatches(self.kit, self.is_kit_guessed)


def offer(place: Place) -> Offer:
    source = place.source
    if not isinstance(source, Logbook):
        return Offer(_columns(source))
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


def variables_of(collection: Collection, pond_file: str) -> Sequence[str]:
    return (
        _FIRST_AT_A_POND if collection.is_new(pond_file) else _columns(collection.source(pond_file))
    )


def _columns(table: Log) -> list[str]:
    return list(table.variable_columns(table.tables().table).values())


def _swatches(kit: Kit | None, is_guessed: bool) -> list[Swatch]:
    """Every reading that a chart can give, rising. A meter has none."""
    if kit is None or not kit.labels:
        return []
    names = kit.chart.split()
    found = [Swatch(names[0], names[0], True)]
    for (lower, upper), name in zip(pairwise(kit.labels), names[1:], strict=True):
        span = f"{lower:g} to {upper:g}"
        # Halfway says "between those labels". But with no kit stated, it would pass for a meter's.
        between = span if is_guessed else f"{(lower + upper) / 2:g}"
        found += [Swatch(span, between, False), Swatch(name, name, True)]
    return [*found, Swatch(f"over {names[-1]}", f">{names[-1]}", False)]


def advised(answer: Answer) -> dict[Step, NewEntry]:
    """The advised change and dose, where it would be safe to make them on the day asked about.

    Each is under the step that tells of it.
    """
    status, pace, found = answer.status, answer.pace, {}
    if percent := status.change_percent:
        may_come_early = pace.last_change != status.day and pace.room(status.day) >= percent / 100
        if status.change_on == status.day or (may_come_early and not status.alerts):
            found["change"] = NewEntry(Event.WATER_CHANGE, f"{percent:g}%")
    if status.dose_ppm and status.dose_on == status.day:
        found["dose"] = NewEntry(Event.DOSE, dose_text(status.dose_ppm, answer.tank, brief=True))
    return {
        step: entry for step in status.steps if (entry := found.pop(step.brief.split()[0], None))
    }
