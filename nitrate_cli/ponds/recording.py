"""How finely a variable is written down, which no forecast can better."""

from typing import NamedTuple

import numpy as np

from nitrate_cli.model.belief import Array

_ONE = 10**6  # steps are found in millionths
_ENOUGH_TO_TELL = 10  # readings


class Recording(NamedTuple):
    """The first two are shaped (rows, variables), and know only of the rows so far."""

    step: Array  # every reading is a multiple of it, as of a chart's 0.25
    digit: Array  # the value of the last decimal place
    least: Array  # (variables): zero for what cannot be negative

    @classmethod
    def of(cls, values: Array, signed: Array) -> "Recording":
        whole = (np.nan_to_num(values).clip(-1e12, 1e12) * _ONE).round().astype(np.int64)
        divisor = np.gcd.accumulate(abs(whole))
        digit = np.full(values.shape, _ONE)
        for _ in range(6):
            digit = np.where(divisor % digit, digit // 10, digit)
        has_moved = np.fmax.accumulate(values) > np.fmin.accumulate(values)
        is_known = np.cumsum(~np.isnan(values), axis=0) >= _ENOUGH_TO_TELL
        # A few readings can share a large divisor by chance, and equal ones always do.
        step = np.where(has_moved & is_known & (divisor > 0), divisor, digit)
        return cls(step / _ONE, np.where(is_known, digit, 1) / _ONE, np.where(signed, -np.inf, 0))

    def at(self, rows: Array | int) -> "Recording":
        return Recording(self.step.take(rows, axis=0), self.digit.take(rows, axis=0), self.least)

    def rounded(self, values: Array) -> Array:
        return np.asarray(((values / self.digit).round() * self.digit).round(9))

    def widened(self, band: Array) -> Array:
        """A range that holds what its ends would be written as, and spans a step or more."""
        value, low, high = band
        low = np.min([low, self.rounded(low), value - self.step / 2], axis=0).clip(min=self.least)
        high = np.max([high, self.rounded(high), value + self.step / 2, low + self.step], axis=0)
        return np.array([value, low, high])
