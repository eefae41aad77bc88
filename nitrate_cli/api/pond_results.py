"""What `PondTable` returns for each pond."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from nitrate_cli.api.results import Columns, Each, Part, Results
from nitrate_cli.errors import InputError
from nitrate_cli.ponds.forecast import Moment, PondForecast
from nitrate_cli.ponds.hours import BestHours
from nitrate_cli.ponds.limits import Bound
from nitrate_cli.ponds.pond import HOUR, Pond
from nitrate_cli.tables.dates import iso_text
from nitrate_cli.tanks.status import Status
from nitrate_cli.words import listed

if TYPE_CHECKING:  # these load scikit-learn
    from nitrate_cli.ponds.estimate import Estimates
    from nitrate_cli.ponds.importance import Importance

Subject = TypeVar("Subject")


class Glance(NamedTuple):
    """A variable's latest reading, and its low and high in the first 24 hours forecast."""

    variable: str
    when: datetime
    latest: float
    lowest: Moment | None  # None where it has no forecast
    highest: Moment | None


@dataclass(frozen=True)
class PondAhead(Part):
    name: str | None
    status: Status
    pond: Pond  # as measured, with free ammonia where it can be worked out
    bounds: list[Bound]  # the limits in force
    ahead: PondForecast | None  # None with too few rows
    interval: float
    only: Sequence[str] | None = None
    is_late: bool = False  # the table has gone quiet, so this starts from its last row
    stuck: Sequence[str] = ()  # variables that have no forecast, since their probe may have died

    @cached_property
    def glances(self) -> list[Glance]:
        found = []
        for variable in self.pond.variables:
            if self.only is None or variable in self.only:
                readings, ahead = self.pond.readings(variable), self.ahead
                is_forecast = ahead and variable in ahead.pond.variables
                extremes = ahead.extremes(variable) if ahead and is_forecast else (None, None)
                found.append(Glance(variable, readings.index[-1], readings.iloc[-1], *extremes))
        return found

    @property
    def notices(self) -> list[str]:
        found, pond = [], self.pond
        if self.ahead and self.ahead.pond.usual_gap == HOUR and pond.usual_gap < 0.9 * HOUR:
            found.append("The rows are averaged by the hour. --every changes that.")
        if self.ahead and self.is_late:
            found.append(f"The table has gone quiet, so this starts from {pond.times[-1]:%F}.")
        if self.stuck:
            found.append(f"Stuck at one value, and so not forecast: {listed(self.stuck)}.")
        if short := [g for g in self.glances if g.lowest is None and g.variable not in self.stuck]:
            latest = (f"{g.variable} ({g.latest:.4g} on {g.when:%F})" for g in short)
            found.append(f"Too few readings to forecast: {listed(latest)}.")
        return found

    def columns(self) -> Columns:
        if (ahead := self.ahead) is None:
            return {name: [] for name in ("date", "variable", "value", "low", "high")}
        value, low, high = ahead.band.reshape(3, -1).tolist()
        return {**_cells(ahead.pond, ahead.times), "value": value, "low": low, "high": high}


@dataclass(frozen=True)
class PondEstimates(Part):
    name: str | None
    estimates: "Estimates"
    interval: float

    def columns(self) -> Columns:
        pond = self.estimates.pond
        measured = pond.frame.to_numpy().ravel()
        value, low, high = self.estimates.band.reshape(3, -1)
        kinds = [~np.isnan(measured), ~np.isnan(value)]
        return {
            **_cells(pond, pond.times),
            "value": np.where(np.isnan(measured), value, measured).tolist(),
            "low": low.tolist(),
            "high": high.tolist(),
            "source": np.select(kinds, ["measured", "estimate"], "declined").tolist(),
        }


@dataclass(frozen=True)
class PondImportance(Part):
    name: str | None
    importance: "Importance"

    def columns(self) -> Columns:
        names, weights, r2, drops, _ = self.importance
        place = {drop.variable: at + 1 for at, drop in enumerate(drops)}
        cost = {drop.variable: drop.worst_cost for drop in drops}
        return {
            "variable": [name for name in names for _ in names],
            "input": names * len(names),
            "importance": weights.ravel().tolist(),
            "r2": r2.repeat(len(names)).tolist(),
            "drop_order": [place.get(name) for name in names] * len(names),
            "drop_cost": [cost.get(name) for name in names] * len(names),
        }


@dataclass(frozen=True)
class PondHours(Part):
    name: str | None
    best: BestHours

    def columns(self) -> Columns:
        first, second, cycles = self.best
        measures = ("lowest_hour", "highest_hour", "swing", "regularity", "caught")
        return {
            "variable": [cycle.variable for cycle in cycles],
            "first_hour": [first] * len(cycles),
            "second_hour": [second] * len(cycles),
            **{name: [getattr(cycle, name) for cycle in cycles] for name in measures},
        }


def for_each(
    subjects: Iterable[Subject], work: Callable[[Subject], Each], notices: Iterable[str]
) -> Results[Each]:
    """A pond with too few rows is left out with a notice, unless that leaves none."""
    parts, refusals = [], []
    for subject in subjects:
        try:
            parts.append(work(subject))
        except InputError as error:
            refusals.append(error)
    if not parts:
        raise refusals[0]
    return Results(parts, [*notices, *(f"Left out: {each.problems[0].what}" for each in refusals)])


def _cells(pond: Pond, times: Iterable[datetime]) -> Columns:
    dates, variables = [iso_text(when, pond.timed) for when in times], pond.variables
    return {"date": [day for day in dates for _ in variables], "variable": variables * len(dates)}
