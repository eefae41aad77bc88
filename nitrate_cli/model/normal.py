"""The standard normal distribution over arrays.

scipy.special has all of this, but takes longer to import than a year's log takes to filter.
"""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np

from nitrate_cli.model.belief import Array, lowest

LOG_ROOT_TAU = 0.5 * math.log(math.tau)
_TINY = 1e-290  # near where floats lose their digits
_WORTH_SCIPY = 1024  # values at once, which `calibrate` asks for at every test


def cdf(u: Array) -> Array:
    return 0.5 * _each(math.erfc, u * -math.sqrt(0.5))


def log_between(ends: Array) -> Array:
    """log(Φ(β) − Φ(α)) for ends = (α, β), however far out they lie."""
    # Φ(10) − Φ(9) is 0 in floating point, so reflect to the lower tail, where it survives.
    reflected = np.minimum(ends, -ends[::-1])
    if ends.size < _WORTH_SCIPY:
        below = cdf(reflected)
        if lowest(chance := below[1] - below[0]) > _TINY:
            return np.asarray(np.log(chance))

    from scipy.special import log_ndtr

    log_far, log_near = log_ndtr(reflected)
    return np.asarray(log_near + np.log(-np.expm1(np.minimum(log_far - log_near, -_TINY))))


def quantile(chance: Array | float) -> Array:
    return _each(NormalDist().inv_cdf, np.asarray(chance))


def _each(function: Callable[[float], float], values: Array) -> Array:
    found = np.fromiter(map(function, values.ravel().tolist()), float, values.size)
    return found.reshape(values.shape)
