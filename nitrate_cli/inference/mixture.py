"""Weighted Gaussians, and the few numbers that describe them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.quantiles import solve
from nitrate_cli.model import normal
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import RATE, Array, Belief
from nitrate_cli.model.likelihood import predict
from nitrate_cli.model.parameters import Bank

_LEAST_SD = 1e-12


class Mixture(NamedTuple):
    belief: Belief
    weights: Array  # (histories, sets), summing to one

    def marginal(self, component: int) -> "Marginal":
        mean, cov = self.belief
        return Marginal(
            mean[component].ravel(), cov[component, component].ravel(), self.weights.ravel()
        )

    def as_seen(self, bank: Bank, test: Test) -> "Marginal":
        """What a sound test like this one would see: the water, plus the reading's noise."""
        mean, variance, _ = predict(self.belief, bank, test)
        return Marginal(mean.ravel(), variance.ravel(), self.weights.ravel())


class Estimate(NamedTuple):
    """A median, a standard deviation and a central range. Arrays hold one for each row."""

    value: Array
    sd: Array
    low: Array
    high: Array

    @property
    def usual_width(self) -> float:
        return float(np.mean(self.high - self.low))

    def at(self, row: int | tuple[()]) -> tuple[float, float, float]:
        return float(self.value[row]), float(self.low[row]), float(self.high[row])


class Marginal(NamedTuple):
    """One quantity's distribution. The last axis is the mixture's; any before it are rows."""

    means: Array
    variances: Array
    weights: Array

    @property
    def sds(self) -> Array:
        return np.asarray(np.sqrt(self.variances.clip(min=_LEAST_SD**2)))

    def chance_above(self, level: float) -> Array:
        chances = normal.cdf((self.means - level) / self.sds)
        return np.asarray((self.weights * chances).sum(axis=-1).clip(0, 1))

    def chance_below(self, level: float) -> Array:
        return self._replace(means=-self.means).chance_above(-level)

    def moments(self) -> tuple[Array, Array]:
        mean = (self.weights * self.means).sum(axis=-1)
        spread = self.variances + (self.means - mean[..., None]) ** 2
        return mean, np.sqrt((self.weights * spread).sum(axis=-1).clip(min=0))

    def quantile(self, chance: float) -> Array:
        return self.quantiles([chance])[0]

    def quantiles(self, chances: Sequence[float]) -> list[Array]:
        means, sds, weights = np.atleast_2d(self.means, self.sds, self.weights)
        found = solve(means, sds, np.broadcast_to(weights, means.shape), chances)
        return [each.reshape(self.means.shape[:-1]) for each in found]

    def estimate(self, interval: float, least: float = 0) -> Estimate:
        found = self.quantiles((0.5, (1 - interval) / 2, (1 + interval) / 2))
        value, low, high = (np.maximum(each, least) for each in found)
        return Estimate(value, self.moments()[1], low, high)


def stack(marginals: Sequence[Marginal]) -> Marginal:
    """One row for each marginal. Narrower mixtures are repeated to fill the width."""
    means, variances, weights = map(_padded, zip(*marginals, strict=True))
    return Marginal(means, variances, weights / weights.sum(axis=1, keepdims=True))


def estimates(
    mixtures: Sequence[Mixture], components: Sequence[int], interval: float
) -> list[Estimate]:
    found = np.empty((len(components), len(Estimate._fields), len(mixtures)))
    for rows, (means, variances, weights) in _by_size(mixtures):
        for columns, part in zip(found, components, strict=True):
            marginal = Marginal(means[:, part], variances[:, part], weights)
            columns[:, rows] = marginal.estimate(interval, least_of(part))
    return [Estimate(*columns) for columns in found]


def medians(mixtures: Sequence[Mixture], components: Sequence[int]) -> Array:
    """Of one component in each mixture."""
    found = np.empty(len(mixtures))
    for rows, (means, variances, weights) in _by_size(mixtures):
        chosen = np.arange(len(rows)), np.take(components, rows)
        found[rows] = Marginal(means[chosen], variances[chosen], weights).quantile(0.5)
    return found


def least_of(component: int) -> float:
    """A concentration below zero is shown as zero; a net rate may be negative."""
    return -np.inf if component == RATE else 0


def _by_size(mixtures: Sequence[Mixture]) -> Iterator[tuple[list[int], Marginal]]:
    """The rows of each size, with all their marginals, as (rows, components, parts).

    Few rows have a second history, and padding the rest to match would double the work.
    """
    sizes = [mixture.weights.size for mixture in mixtures]
    for size in set(sizes):
        rows = [row for row, each in enumerate(sizes) if each == size]
        beliefs, weights = zip(*(mixtures[row] for row in rows), strict=True)
        means, covs = map(np.array, zip(*beliefs, strict=True))
        variances, shape = np.einsum("riihs->rihs", covs), (len(rows), -1, size)
        shares = np.reshape(weights, (-1, size))
        yield rows, Marginal(means.reshape(shape), variances.reshape(shape), shares)


def _padded(rows: Sequence[Array]) -> Array:
    width = max(map(len, rows))
    return np.array([row if len(row) == width else np.resize(row, width) for row in rows])
