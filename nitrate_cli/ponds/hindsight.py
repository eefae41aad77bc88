"""What a sensor's many rows add: the model's own record, at one distance ahead, corrects it."""

from typing import NamedTuple

import numpy as np

from nitrate_cli.model.belief import Array

ROWS_USED = 500
_WARM_UP = 24  # rows whose errors say more about the start than about the pond
_MEMORY = 0.995
_PENALTY = 20  # rows' worth of belief that the model needs no correction
_USUAL_ROWS, _USUAL_HOURS = 30, 10  # the same for its spread, overall and at a time of day
_MOST_SPREADS, _LEAST_FACTOR = 5, 0.4


class Record(NamedTuple):
    """Forecasts of each row from `ahead` rows before it. NaN before there are any."""

    ahead: int
    centre: Array  # (rows, variables)
    spread: Array


class Hindsight:
    """The record runs `ahead` rows past the values, so that the last row can be an origin too."""

    def __init__(self, days: Array, values: Array, next_errors: Array, record: Record) -> None:
        past, coming = slice(len(values)), slice(record.ahead, record.ahead + len(values))
        errors = values - record.centre[past]
        self._days, self._ahead, self._misses = days, record.ahead, errors / record.spread[past]
        # For each origin: its two latest one-row errors, its latest error at this distance, and
        # how far its own reading lies from the forecast.
        clues = [
            next_errors,
            np.vstack([next_errors[:1], next_errors[:-1]]),
            errors,
            values - record.centre[coming],
        ]
        in_spreads = np.stack(clues, axis=-1) / record.spread[coming, :, None]
        self._clues = np.nan_to_num(in_spreads).clip(-_MOST_SPREADS, _MOST_SPREADS)

    def learn(self, origin: int, days: Array) -> tuple[Array, Array]:
        """From rows up to `origin`: the shift in spreads, and the spread's factor on some days."""
        rows = np.arange(max(self._ahead + _WARM_UP, origin - ROWS_USED), origin + 1)
        clues = self._clues[rows - self._ahead].transpose(1, 0, 2)  # (variables, rows, clues)
        misses = self._misses[rows].T
        recency = ~np.isnan(misses) * _MEMORY ** (origin - rows)
        misses = np.nan_to_num(misses)

        # Ridge regression, weighted so as to come near the least absolute error.
        weighted = clues.mT * (recency / np.maximum(abs(misses), 0.5))[:, None]
        penalty = _PENALTY * np.eye(clues.shape[-1])
        effects = np.linalg.solve(weighted @ clues + penalty, weighted @ misses[..., None])
        left = recency * abs(misses - (clues @ effects)[..., 0]).clip(max=_MOST_SPREADS)

        # Afternoons are often far harder to forecast than dawns.
        overall = (left.sum(axis=1) + _USUAL_ROWS) / (recency.sum(axis=1) + _USUAL_ROWS)
        clocks, clock_of_each = np.unique((days % 1).round(9), return_inverse=True)
        near = np.exp(2 * np.cos(2 * np.pi * (clocks[:, None] - self._days[rows])) - 2)
        factor = (near @ left.T + _USUAL_HOURS * overall) / (near @ recency.T + _USUAL_HOURS)
        # Errors overlap, so the record holds fewer lessons than rows, and flatters the fit.
        factor *= np.sqrt(1 + clues.shape[-1] * self._ahead / (2 * recency.sum(axis=1) + ROWS_USED))
        shift = np.vecdot(self._clues[origin], effects[..., 0])
        return shift, factor.clip(min=_LEAST_FACTOR)[clock_of_each]
