"""Quantiles of many Gaussian mixtures at once. They are most of the cost of a long table."""

from collections.abc import Iterator, Sequence

import numpy as np

from nitrate_cli.model import normal
from nitrate_cli.model.belief import Array

_MOST_ITERATIONS = 60
# Φ at even steps. Straight lines between them are good to 5e-7, and their slopes are φ.
_REACH, _PER_SD = 7, 256
_SCORES = np.linspace(-_REACH, _REACH, 2 * _REACH * _PER_SD + 1)
_CDF = normal.cdf(_SCORES)
_RISE = np.diff(_CDF, append=_CDF[-1])


def solve(means: Array, sds: Array, weights: Array, chances: Sequence[float]) -> Iterator[Array]:
    """For each chance, the quantile of every row's mixture.

    Newton's method works on the normal score, where a near-Gaussian mixture is near a line.
    """
    cells = _PER_SD / sds  # of the table, in one unit
    density = weights * cells
    sharpness = density.sum(axis=1)
    for score in normal.quantile(np.array(chances)):
        own = means + score * sds
        low, high = own.min(axis=1), own.max(axis=1)
        # This is the answer if the parts overlap so much that each one's Φ is a line.
        found = _dot(density, own) / sharpness if own.shape[1] > 1 else low
        rows = np.flatnonzero(high > low)
        for _ in range(_MOST_ITERATIONS):
            if not rows.size:
                break
            at = found[rows]
            place = (at[:, None] - means[rows]) * cells[rows] + _REACH * _PER_SD
            cell = place.clip(0, len(_CDF) - 1, out=place).astype(np.intp)
            rise = _RISE.take(cell)
            below = _dot(weights[rows], _CDF.take(cell) + (place - cell) * rise)
            reached = np.interp(below, _CDF, _SCORES)
            slope = _dot(density[rows], rise) * np.exp(0.5 * reached**2 + normal.LOG_ROOT_TAU)
            low[rows] = np.where(reached < score, at, low[rows])
            high[rows] = np.where(reached < score, high[rows], at)
            step = (score - reached) / np.maximum(slope, 1e-200)
            # A step this short squares the error. A longer one may cross a gap between modes.
            last = abs(step) * sharpness[rows] < 0.01 * _PER_SD
            safe = last | (abs(step) < 0.8 * (high[rows] - low[rows]))
            found[rows] = np.where(safe, at + step, (low[rows] + high[rows]) / 2)
            rows = rows[~last]
        yield found


def _dot(first: Array, second: Array) -> Array:
    return np.asarray(np.vecdot(first, second))
