"""The state-space model's forecasts: from a pond's last row, or from each row in turn."""

from typing import NamedTuple

import numpy as np

from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.filtering import Bookmarks, follow
from nitrate_cli.ponds.hindsight import Hindsight, Record
from nitrate_cli.ponds.recording import Recording
from nitrate_cli.ponds.state_space import BY_HAND, BY_SENSOR

DENSE_GAP = 3.1 / 24  # days
_FURTHEST_CORRECTED = 36  # rows
_RUN_SPREAD = 0.75  # so that after two misses one way, the range has room for a third


class Prediction(NamedTuple):
    """Student's t, on the scale of the square root for what cannot be negative."""

    centre: Array  # (times, variables)
    spread: Array  # (2, times, variables): below the centre, and above it
    signed: Array  # (variables)

    def quantiles(self, chances: Array) -> Array:
        """Shaped (chances, times, variables)."""
        spread = self.spread[(chances > 0.5).astype(int)]
        found = self.centre + student_quantiles(chances)[:, None, None] * spread
        return np.asarray(np.where(self.signed, found, found.clip(min=0) ** 2))


class Predictor:
    """`days` counts from a midnight. NaN is a cell that was not measured."""

    def __init__(
        self,
        days: Array,
        values: Array,
        signed: Array,
        steps: Array,
        bookmarks: Bookmarks | None = None,
    ) -> None:
        def scaled(values: Array) -> Array:
            return np.where(signed, values, np.sqrt(abs(values)))

        self._days, self._signed, self._values = days, signed, scaled(values)
        self._is_dense = len(days) > 1 and bool(0 < np.median(np.diff(days)) < DENSE_GAP)
        # A step is measured no nearer to zero than itself, where the root would magnify it.
        above = np.where(signed, values, np.maximum(values, steps / 2))
        steps = scaled(above + steps) - scaled(above)
        self._beliefs = follow(
            days, self._values, steps, BY_SENSOR if self._is_dense else BY_HAND, bookmarks
        )
        self._next_errors = self._values - self._record(1, days).centre
        self._least_spread = _RUN_SPREAD * _runs(self._next_errors)

    def after(self, days: Array) -> Prediction:
        """For the rows to come, at these times."""
        last, shape = len(self._days) - 1, (len(days), len(self._signed))
        shifts, factors = np.zeros(shape), np.ones(shape)
        for step in range(min(len(days), _FURTHEST_CORRECTED, last) * self._is_dense):
            hindsight = self._hindsight(step + 1, np.r_[self._days, days[: step + 1]])
            served = slice(step, None if step + 1 in (_FURTHEST_CORRECTED, last) else step + 1)
            shifts[step], factors[served] = hindsight.learn(last, days[served])
        return self._predict(np.array([last]), days, shifts, factors)

    def of_each_row(self, ahead: int) -> Prediction:
        """Each from the rows up to `ahead` before it."""
        days = self._days
        shifts, factors = np.zeros_like(self._values), np.ones_like(self._values)
        shifts[:ahead] = np.nan
        if self._is_dense:
            hindsight = self._hindsight(ahead, np.r_[days, np.full(ahead, days[-1])])
            for row in range(ahead, len(days)):
                shifts[row], factors[row] = hindsight.learn(row - ahead, days[row : row + 1])
        return self._predict((np.arange(len(days)) - ahead).clip(min=0), days, shifts, factors)

    def _predict(self, origins: Array, days: Array, shifts: Array, factors: Array) -> Prediction:
        centre, spread = self._beliefs.project(origins, days)
        # A far miss widens the range on its own side: 17 typed for 7 is no sign of a crash.
        earlier, calmer = self._beliefs.project((origins - 1).clip(min=0), days)
        other_side = np.fmin(spread, calmer + abs(centre - earlier))
        error = self._next_errors[origins]
        own_side = spread + (spread - other_side) / 2
        sides = np.where([error > 0, error < 0], other_side, own_side) * factors
        least = self._least_spread[origins]
        return Prediction(centre + shifts * spread, np.maximum(sides, least), self._signed)

    def _record(self, ahead: int, days: Array) -> Record:
        centre, spread = np.full((2, len(days), len(self._signed)), np.nan)
        origins = slice(max(len(days) - ahead, 0))
        centre[ahead:], spread[ahead:] = self._beliefs.project(origins, days[ahead:])
        return Record(ahead, centre, spread)

    def _hindsight(self, ahead: int, days: Array) -> Hindsight:
        return Hindsight(self._days, self._values, self._next_errors, self._record(ahead, days))


def _runs(errors: Array) -> Array:
    """After each row, the lesser of a variable's last two errors, if they fell on one side."""
    found = np.zeros_like(errors)
    for own, runs in zip(errors.T, found.T, strict=True):
        known = np.r_[0, 0, own[~np.isnan(own)]]
        lesser = np.minimum(abs(known[1:]), abs(known[:-1])) * (known[1:] * known[:-1] > 0)
        runs[:] = lesser[np.cumsum(~np.isnan(own))]
    return found


def student_quantiles(chances: Array) -> Array:
    """With four degrees of freedom they have a closed form, which spares loading SciPy."""
    root = 2 * np.sqrt(chances * (1 - chances))
    return np.asarray(np.sign(chances - 0.5) * 2 * np.sqrt(np.cos(np.arccos(root) / 3) / root - 1))


def band_chances(interval: float) -> Array:
    return np.array([0.5, (1 - interval) / 2, (1 + interval) / 2])


def walk_forward(days: Array, values: Array, signed: Array, interval: float, ahead: int) -> Array:
    """Each row's value, low and high, shaped (3, rows, variables), from earlier rows only."""
    origins = (np.arange(len(days)) - ahead).clip(min=0)

    def band(signed: Array) -> Array:
        recording = Recording.of(values, signed)
        prediction = Predictor(days, values, signed, recording.step).of_each_row(ahead)
        found, then = prediction.quantiles(band_chances(interval)), recording.at(origins)
        found[0] = then.rounded(found[0])
        return then.widened(found)

    # A variable counts as signed only from its first negative reading on.
    so_far = signed | np.maximum.accumulate(values < 0)[origins]
    found = band(signed)
    for row in np.flatnonzero(np.diff(so_far, axis=0, prepend=signed[None]).any(axis=1)):
        found[:, row:] = band(so_far[row])[:, row:]
    return found
