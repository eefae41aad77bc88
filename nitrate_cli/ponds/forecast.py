"""A pond's days ahead."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.ammonia import FREE_AMMONIA, highest
from nitrate_cli.ponds.choices import PondModel
from nitrate_cli.ponds.filtering import Bookmarks
from nitrate_cli.ponds.pond import DAY, Pond, day_numbers, usual_gap
from nitrate_cli.ponds.prediction import DENSE_GAP, Prediction, Predictor, band_chances
from nitrate_cli.ponds.recording import Recording
from nitrate_cli.ponds.schedule import usual_times
from nitrate_cli.rounding import estimate_and_range

FEWEST_ROWS, FEWEST_TO_LEARN = 6, 15
_ROWS_USED = 340  # the model has long forgotten older ones
_DROPPED_AT_ONCE = 100  # so that most new rows only continue a run
_SPARE = timedelta(days=8)  # so that one fit serves a week's forecast and an alert alike


class Moment(NamedTuple):
    """A variable's forecast for one time."""

    when: datetime
    value: float
    low: float
    high: float
    width: float  # that sets the variable's decimals

    @property
    def written(self) -> tuple[str, str]:
        """The value, and the range."""
        return estimate_and_range(*self[1:])


class PondForecast(NamedTuple):
    pond: Pond  # as modelled: after any averaging, and without variables that have too few rows
    times: pd.DatetimeIndex
    band: Array  # (3, times, variables): value, low and high
    steps: Array  # (variables): in which each is recorded

    def extremes(self, variable: str, steps: Array | None = None) -> tuple[Moment, Moment]:
        """The lowest and the highest of those steps, or else of the first 24 hours."""
        if steps is None:
            steps = np.flatnonzero(self.times < self.times[0] + DAY)
        column = self.pond.variables.index(variable)
        (value, low, high), band = self.band[:, :, column], self.band[:, steps, column]
        # No finer than it is recorded, but a small value keeps a decimal: 3.6 is not 4.
        width = max(min(high - low), 2.5 * self.steps[column])
        width = float(min(width, 1) if min(abs(value)) < 10 else width)
        lowest, highest = (
            Moment._make((self.times[steps[at]], *band[:, at].tolist(), width))
            for at in (int(band[0].argmin()), int(band[0].argmax()))
        )
        return lowest, highest


class Outlook(NamedTuple):
    """What a model expects at each usual time after a pond's last row."""

    pond: Pond  # as modelled
    times: pd.DatetimeIndex
    unrounded: Callable[[Array], Array]  # from chances to quantiles
    recording: Recording

    def quantiles(self, chances: Array) -> Array:
        """Shaped (chances, times, variables). The median is rounded as a reading would be."""
        found = self.unrounded(chances)
        found[chances == 0.5] = self.recording.rounded(found[chances == 0.5])
        return found

    def steps(self, start: datetime, span: timedelta) -> Array:
        """Those within the span, which starts no earlier than the last row. Never none."""
        start = start if self.pond.timed else pd.Timestamp(start).normalize()
        start = max(start, self.pond.times[-1])
        first = min(int(self.times.searchsorted(start)), len(self.times) - 1)
        end = start + span + min(self.pond.usual_gap, DAY) / 4
        return np.arange(first, max(int(self.times.searchsorted(end, "right")), first + 1))

    def forecast(
        self, start: datetime, span: timedelta, interval: float, only: Sequence[str] | None = None
    ) -> PondForecast:
        steps, kept = self.steps(start, span), self.pond.frame.columns.isin(only or self.pond.frame)
        band = self.recording.widened(self.quantiles(band_chances(interval))[:, steps])
        pond = self.pond._replace(frame=self.pond.frame.loc[:, kept])
        return PondForecast(pond, self.times[steps], band[:, :, kept], self.recording.step[kept])


class Forecaster:
    """One pond and one model. It fits again only to look further ahead than before."""

    def __init__(self, pond: Pond, every: timedelta | None, model: PondModel, seed: int) -> None:
        self.pond, self._every, self._model, self._seed = pond, every, model, seed
        self._latest: tuple[datetime, Outlook] | None = None

    def is_like(self, other: "Forecaster | None") -> bool:
        """Whether the two would give the same forecasts."""
        if other is None or self._terms != other._terms:
            return False
        return self.pond.frame.equals(other.pond.frame)

    def outlook(self, end: datetime, bookmarks: Bookmarks) -> Outlook | None:
        """None where every variable has too few rows."""
        if self._modelled.frame.empty:
            return None
        end = max(end + DAY / 4, self._modelled.times[-1] + 2 * self._modelled.usual_gap)
        if self._latest is None or self._latest[0] < end:
            end += _SPARE * (self._model is PondModel.STATE_SPACE)
            self._latest = end, self._fit(end, bookmarks)
        return self._latest[1]

    @property
    def _terms(self) -> object:
        return self._every, self._model, self._seed, self.pond.timed, self.pond.meanings

    @cached_property
    def _modelled(self) -> Pond:
        pond = self.pond.averaged(self._every) if self._every else self.pond.in_rounds()
        fewest = FEWEST_ROWS if self._model is PondModel.STATE_SPACE else FEWEST_TO_LEARN
        enough = (pond.frame.count() >= FEWEST_ROWS) & (len(pond.frame) >= fewest)
        return pond._replace(frame=pond.frame.loc[:, enough].dropna(how="all"))

    def _fit(self, end: datetime, bookmarks: Bookmarks) -> Outlook:
        pond = self._modelled
        times, values = usual_times(pond, end), pond.frame.to_numpy()
        recording = self._recording(pond.signed | (values < 0).any(axis=0))
        if self._model is PondModel.STATE_SPACE:
            prediction = _predict(pond, times, recording, bookmarks)
            return Outlook(pond, times, prediction.quantiles, recording)
        from nitrate_cli.ponds.recursive import feed_back

        paths = feed_back(pond, times, self._model, recording.least, self._seed)
        return Outlook(pond, times, paths.quantiles, recording)

    def _recording(self, signed: Array) -> Recording:
        """Averaging gives more digits, but no finer a step."""
        variables = self._modelled.variables
        written, averaged = (
            Recording.of(pond.frame[variables].to_numpy(), signed).at(-1)
            for pond in (self.pond, self._modelled)
        )
        step = written.step
        if FREE_AMMONIA in variables and self.pond.measuring(Parameter.AMMONIA):
            total = highest(self.pond, Parameter.AMMONIA).to_numpy()
            free, at = self.pond.frame[FREE_AMMONIA].to_numpy(), variables.index(FREE_AMMONIA)
            shares = free[(total > 0) & (free > 0)] / total[(total > 0) & (free > 0)]
            share = np.median(shares[-FEWEST_ROWS:]) if shares.size else 0.01
            step[at] = share * Recording.of(total[:, None], signed[at]).step[-1, 0]
        return averaged._replace(step=step)


def _predict(
    pond: Pond, times: pd.DatetimeIndex, recording: Recording, bookmarks: Bookmarks
) -> Prediction:
    """What a sensor logs and what is tested by hand are modelled apart."""
    days = day_numbers(pd.DatetimeIndex(pond.times.append(times)))
    past, coming, values = days[: -len(times)], days[-len(times) :], pond.frame.to_numpy()
    measured, signed = ~np.isnan(values), recording.least < 0
    dense = np.array([usual_gap(pond.times[rows]) / DAY < DENSE_GAP for rows in measured.T])
    dropped = (measured.sum(axis=0) - _ROWS_USED).clip(min=0) // _DROPPED_AT_ONCE * _DROPPED_AT_ONCE
    is_recent = measured & (measured.cumsum(axis=0) > dropped)
    centre, spread = np.empty((len(times), len(dense))), np.empty((2, len(times), len(dense)))
    for group in filter(np.any, (dense, ~dense)):
        used = is_recent[:, group]
        rows = np.flatnonzero(used.any(axis=1))
        own = np.where(used, values[:, group], np.nan)[rows]
        steps = np.minimum(Recording.of(own, signed[group]).step, recording.step[group])
        predictor = Predictor(past[rows], own, signed[group], steps, bookmarks)
        centre[:, group], spread[:, :, group], _ = predictor.after(coming)
    return Prediction(centre, spread, signed)
