"""The standard normal distribution over arrays.

scipy.special has all of this, but takes longer to import than a year's log takes to filter.
"""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from nitrate_cli.model.belief import Array

LOG_ROOT_TAU = 0.5 * math.log(math.tau)
_UNDERFLOW = -37  # Φ is under 1e-299
_WORTH_SCIPY = 1024  # values at once, as only a calibration asks for, and thousands of times


def cdf(u: Array) -> Array:
    return 0.5 * _each(math.erfc, u * -math.sqrt(0.5))


def log_cdf(u: Array) -> Array:
    if u.size >= _WORTH_SCIPY:
        from scipy.special import log_ndtr

        return np.asarray(log_ndtr(u))
    logs: Array = np.log(cdf(np.maximum(u, _UNDERFLOW)))
    if (is_far := u < _UNDERFLOW).any():
        # Φ(u) = φ(u) / |u| × (1 − 1/u² + 3/u⁴ − 15/u⁶ + …)
        square = u[is_far] ** 2
        series = 1 - (1 - (3 - (15 - (105 - 945 / square) / square) / square) / square) / square
        logs[is_far] = 0.5 * (np.log(series**2 / square) - square) - LOG_ROOT_TAU
    return logs


def quantile(chance: Array | float) -> Array:
    return _each(NormalDist().inv_cdf, np.asarray(chance))


def _each(function: Callable[[float], float], values: Array) -> Array:
    found = np.fromiter(map(function, values.ravel().tolist()), float, values.size)
    return found.reshape(values.shape)
