"""Our own pond model: for each variable a drifting level, a daily cycle and a passing spell.

A bank of noise settings is filtered at once and weighted by evidence, as for a tank. Each set
learns the variable's own scale, so nothing depends on its units. The sets share their dynamics,
so their weighted mean is all that a forecast needs. docs/ponds.md has the details.
"""

from typing import NamedTuple

import numpy as np

from nitrate_cli.model.belief import Array
from nitrate_cli.model.parameters import even_points

_SETS = 128
_TAILS = 4  # Student's degrees of freedom
_EVIDENCE_MEMORY, _SCALE_MEMORY = 0.9, 0.9
_POOLING = 0.15  # variables of one pond behave somewhat alike, so they share some evidence
_SETTLED = 3  # errors seen before the scale is trusted
_FAR = 5  # standard errors, beyond which a miss may be a real jump
_LEVEL_DOUBT, _TREND_DOUBT = 0.3, 0.1  # the share of a jump's square that each part takes on

_LEVEL, TREND, _SPELL = 0, 1, 2
_HARMONICS = np.array([1, 0.2, 0.05])  # the share of the daily cycle's variance
_CYCLE, PARTS = slice(3, None), 3 + 2 * len(_HARMONICS)  # a cosine and a sine for each
_CYCLE_DRIFT = 0.05, 1  # as a share of the level's
_VAGUE = 1e6

Span = tuple[float, float]


class Prior(NamedTuple):
    """What the sets range over. Variances are in units of the measurement noise."""

    level: Span  # its drift in a day
    trend: Span  # as a share of that
    spell: Span
    swing: Span  # of the daily cycle
    wild: Span  # standard errors, beyond which a value counts for less
    trend_days: float  # over which a trend fades
    spell_days: float


BY_HAND = Prior((0.03, 30), (0.003, 1), (0.01, 20), (0.1, 30), (0.3, 5), 14, 1)
BY_SENSOR = Prior((0.3, 300), (0.01, 1), (0.01, 600), (0.1, 900), (1, 6), 3, 0.15)


class Motion(NamedTuple):
    """From some times to later ones. Each array has a row for each such move."""

    kept: Array  # (moves, parts)
    reach: Array  # how far the trend carries the level
    drift: Array  # (moves, parts): how much of each part's variance is added
    loading: Array  # (moves, parts): what a reading at the later time sees of each part

    @classmethod
    def between(cls, start: Array, end: Array, pace: Array, prior: Prior) -> "Motion":
        """Times are days since a midnight. Drift is counted per `pace` days."""
        paces = (end - start) / pace
        kept = np.ones((len(end), PARTS))
        kept[:, TREND] = np.exp(-paces / prior.trend_days)
        kept[:, _SPELL] = np.exp((start - end) / prior.spell_days)
        drift = 1 - kept**2
        drift[:, _LEVEL], drift[:, _CYCLE] = paces, paces[:, None]
        turns = 2 * np.pi * np.outer(end, 1 + np.arange(len(_HARMONICS)))
        loading = np.hstack([np.tile([1, 0, 1], (len(end), 1)), np.cos(turns), np.sin(turns)])
        return cls(kept, prior.trend_days * (1 - kept[:, TREND]), drift, loading)


class Bank:
    """Arrays end in (variables, sets). Variances are in units of the measurement noise."""

    def __init__(self, variables: int, prior: Prior) -> None:
        level, size, trend, spell, cycle, wild = even_points(_SETS, 6)
        harmonics = np.tile(_HARMONICS, 2)[:, None]
        swing = _sometimes(0.75, prior.swing, size)
        self._drift = np.empty((PARTS, _SETS))
        self._drift[_LEVEL] = walk = _between(prior.level, level)
        self._drift[TREND] = walk * _sometimes(0.4, prior.trend, trend)
        self._drift[_SPELL] = _sometimes(0.5, prior.spell, spell)
        self._drift[_CYCLE] = harmonics * (swing > 0) * walk * _between(_CYCLE_DRIFT, cycle)
        self._wild = _between(prior.wild, wild)

        self._mean = np.zeros((PARTS, variables, _SETS))
        self._cov = np.zeros((PARTS, *self._mean.shape))
        self._variances[:] = self._drift[:, None]
        self._variances[_LEVEL], self._variances[_CYCLE] = _VAGUE, (harmonics * swing)[:, None]
        self._squares, self._scale, self._evidence = np.zeros((3, variables, _SETS))
        self._last_jump = np.zeros((variables, _SETS))
        self._errors_seen, self._rounding = np.zeros((2, variables, 1))
        self._last_variance = np.ones((variables, _SETS))
        self._started = np.zeros((variables, 1), bool)

    @property
    def _variances(self) -> Array:
        """A view of the diagonal."""
        return self._cov.reshape(-1, *self._mean.shape[1:])[:: PARTS + 1]

    def advance(self, kept: Array, reach: float, drift: Array) -> None:
        self._mean[_LEVEL] += reach * self._mean[TREND]
        self._cov[_LEVEL] += reach * self._cov[TREND]
        self._cov[:, _LEVEL] += reach * self._cov[:, TREND]
        for part in (TREND, _SPELL):
            self._mean[part] *= kept[part]
            self._cov[part] *= kept[part]
            self._cov[:, part] *= kept[part]
        self._variances[:] += (drift[:, None] * self._drift)[:, None]

    def observe(self, loading: Array, values: Array, steps: Array) -> None:
        measured = ~np.isnan(values)
        followed, judged = measured & self._started, measured & (self._errors_seen >= _SETTLED)
        error = np.where(followed, values - _along(loading, self._mean), 0)
        bears_out = error * self._last_jump > self._last_jump**2 / 2
        row = _along(loading, self._cov)
        variance = _along(loading, row) + 1
        self._mean[_LEVEL] += np.where(measured & ~self._started, values, 0)
        self._started |= measured

        # Rounding is noise too, so a run of equal readings cannot shrink the scale to nothing.
        self._rounding = np.where(measured, steps**2 / 12, self._rounding)
        expected = variance * self._squares / self._errors_seen.clip(min=1) + self._rounding + 1e-24
        miss = judged * error / np.sqrt(expected)
        tails = 1 + miss * miss / _TAILS
        fit = -0.5 * (np.log(expected) + (_TAILS + 1) * np.log(tails))
        self._evidence = np.where(judged, _EVIDENCE_MEMORY * self._evidence + fit, self._evidence)

        # Huber's update: a wild value pulls no harder than a merely odd one, and teaches nothing.
        # But one that bears out a jump is believed.
        pull = np.where(bears_out, 1, self._wild / np.maximum(abs(miss), self._wild))
        self._mean += row * (error * pull / variance)
        self._cov -= row[:, None] * (row * ((measured & (pull == 1)) / variance))

        memory = np.where(followed, _SCALE_MEMORY, 1)
        weight = np.where(judged & ~bears_out, (1 + 1 / _TAILS) / tails, 1)
        self._squares = memory * self._squares + weight * error**2 / variance
        self._squares += bears_out * _LEVEL_DOUBT * self._last_jump**2 / self._last_variance
        self._last_variance = np.where(measured, variance, self._last_variance)
        self._errors_seen = memory * self._errors_seen + followed
        scale = self._squares / self._errors_seen.clip(min=1) + self._rounding / variance + 1e-24
        self._scale = np.where(measured, scale, self._scale)
        self._allow_for_a_jump(measured, error, miss)

    def average(self) -> tuple[Array, Array, Array, Array]:
        informed = int(np.count_nonzero(self._evidence[:, 0])) or 1
        log_weights = self._evidence + _POOLING / informed * self._evidence.sum(axis=0)
        weights = np.exp(log_weights - log_weights.max(axis=1, keepdims=True))
        weights /= weights.sum(axis=1, keepdims=True)
        scaled = weights * self._scale
        mean, cov = np.vecdot(self._mean, weights), np.vecdot(self._cov, scaled)
        return mean, cov, self._drift @ scaled.T, scaled.sum(axis=1)

    def _allow_for_a_jump(self, measured: Array, error: Array, miss: Array) -> None:
        """A far miss is a slip or a real change. The level is in doubt until the next reading
        tells which, and after two on one side so is the trend."""
        beyond = 1 - _FAR**2 / np.maximum(miss**2, _FAR**2)
        doubt = np.minimum(beyond * error**2 / (self._scale + 1e-24), _VAGUE)
        self._variances[_LEVEL] += doubt * _LEVEL_DOUBT
        self._variances[TREND] += doubt * _TREND_DOUBT * (error * self._last_jump > 0)
        self._last_jump = np.where(measured, error * (beyond != 0), self._last_jump)


def _between(span: Span, points: Array) -> Array:
    least, most = span
    return np.asarray(least * (most / least) ** points)


def _sometimes(share: float, span: Span, points: Array) -> Array:
    """Spread over that range in a share of the sets, and zero in the rest."""
    return np.where(points < share, _between(span, np.minimum(points / share, 1)), 0)


def _along(loading: Array, array: Array) -> Array:
    return np.asarray(loading @ array.reshape(len(loading), -1)).reshape(array.shape[1:])
