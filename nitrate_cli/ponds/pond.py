"""One pond's measurements."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.errors import Code, InputError, Problem, quoted, refusal
from nitrate_cli.logbook.notes import Noted
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.logbook.settings_file import PondSettings
from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.meanings import Meanings, may_be_negative, measuring
from nitrate_cli.rounding import day_name
from nitrate_cli.words import counted

HOUR, DAY = timedelta(hours=1), timedelta(days=1)
TOGETHER = timedelta(minutes=45)  # readings this close are of one round


class BadCell(NamedTuple):
    """A cell of a variable that holds no reading."""

    when: datetime
    variable: str
    text: str
    line: int
    is_fault: bool  # a number, but not one that the water can have given

    @property
    def problem(self) -> Problem:
        cell = f"{quoted(self.text)} in {quoted(self.variable)}"
        if self.is_fault:
            what = f"{cell} is impossible, or a sensor fault."
            remedy = "Check the sensor or the entry, and measure again."
            return Problem(what, remedy, self.line, Code.OUT_OF_RANGE, "value")
        remedy = "Correct it to a plain number, or measure again."
        return Problem(f"{cell} is not a number.", remedy, self.line, Code.UNREADABLE, "value")


class Pond(NamedTuple):
    source: str
    name: str | None
    frame: pd.DataFrame  # oldest first, a column for each variable, NaN where not measured
    timed: bool
    meanings: Meanings  # of all the table's variables, whether or not this pond has readings
    bad_cells: Sequence[BadCell] = ()  # oldest first
    settings: PondSettings = PondSettings(Settings(), None, [])
    problems: Sequence[Problem] = ()  # of rows that may be this pond's
    noted: Sequence[tuple[datetime, Noted]] = ()  # levels that only a note gives

    @property
    def variables(self) -> list[str]:
        return list(self.frame.columns)

    @property
    def times(self) -> pd.DatetimeIndex:
        return pd.DatetimeIndex(self.frame.index)

    @property
    def usual_gap(self) -> timedelta:
        return usual_gap(self.times)

    def readings(self, variable: str) -> "pd.Series[float]":
        """Empty where this pond has none."""
        if variable not in self.frame:
            return pd.Series(index=self.times[:0], dtype=float)
        return self.frame[variable].dropna()

    @property
    def signed(self) -> Array:
        """Which variables can be negative by their nature."""
        return np.array([may_be_negative(name, self.meanings[name]) for name in self.variables])

    def parameter(self, variable: str) -> Parameter | None:
        return quantity.parameter if (quantity := self.meanings.get(variable)) else None

    def measuring(self, parameter: Parameter) -> list[str]:
        return [name for name in measuring(self.meanings, parameter) if name in self.frame]

    def in_rounds(self) -> "Pond":
        """A sensor's rows are averaged by the hour. Others are joined if taken together."""
        if (
            not self.timed
            or len(self.frame) < 2
            or (self.times[1:] - self.times[:-1]).min() >= 0.9 * HOUR
        ):
            return self
        busiest = self.readings(str(self.frame.iloc[-200:].count().idxmax()))
        if usual_gap(pd.DatetimeIndex(busiest.index)) < 2 * HOUR:
            return self.averaged(HOUR) if self.usual_gap < 0.9 * HOUR else self
        starts = np.r_[True, self.times[1:] - self.times[:-1] > pd.Timedelta(TOGETHER)]
        return self._replace(
            frame=self.frame.groupby(self.times[starts][starts.cumsum() - 1]).mean()
        )

    def is_too_old(self, now: datetime) -> bool:
        last = self.times[-1]
        return now - last > DAY and self.is_overdue(last, self.in_rounds().usual_gap, now)

    def is_overdue(self, last: datetime, gap: timedelta, now: datetime) -> bool:
        """Three usual gaps have passed, and at least a day."""
        return now - last - (timedelta() if self.timed else DAY) > max(3 * gap, DAY)

    def averaged(self, every: timedelta | None) -> "Pond":
        if every is None or self.frame.empty:
            return self
        origin = self.times[0].normalize()
        frame = self.frame.groupby(origin + (self.times - origin) // every * every).mean()
        return self._replace(frame=frame, timed=self.timed and every < timedelta(days=1))

    def require_rows(self, needed: int, purpose: str, have: int | None = None) -> None:
        if (have := len(self.frame) if have is None else have) < needed:
            raise too_few_rows(self.source, self.name, purpose, needed, have)


def too_few_rows(source: str, name: str | None, purpose: str, needed: int, have: int) -> InputError:
    return refusal(
        source,
        f"{purpose} needs at least {needed} rows of measurements, "
        f"and {name or 'the file'} has {have}.",
        f"Measure {counted(needed - have, 'more time')}, then try again.",
        code=Code.MISSING,
    )


def moment_name(when: datetime, timed: bool, year: bool = False) -> str:
    return day_name(when, year) + f" {when:%H:%M}" * timed


def usual_gap(times: pd.DatetimeIndex) -> timedelta:
    """Of late, since a farm may go from hand tests to a sensor, or back."""
    gaps = np.diff(np.unique(day_numbers(times[-200:])))
    return timedelta(seconds=round(86400 * np.median(gaps))) if len(gaps) else DAY


def day_numbers(times: pd.DatetimeIndex) -> Array:
    """Days since the midnight before the first time."""
    moments = times.to_numpy()
    return np.asarray((moments - moments[:1].astype("M8[D]")) / np.timedelta64(1, "D"))
