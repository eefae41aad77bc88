"""A batch of Gaussians over the state. docs/model.md has the table of symbols."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
NITRATE, RATE, TAP = range(3)


class Belief(NamedTuple):
    """The state's axes come first and the batch's last, so each element is one flat array.

    Components after the first three are carried along untouched, which is how the smoother
    learns the covariance across a step.
    """

    mean: Array  # (state, histories, sets)
    cov: Array  # (state, state, histories, sets)


def lowest(values: Array) -> float:
    """`values.min()`, in a third of the time for the few values of a step."""
    return float(values.item(values.argmin()))


def combine(belief: Belief, component: int, weights: Array | tuple[float, float, float]) -> Belief:
    """Replace one component by a weighted sum of N, r and T."""
    mean, cov = belief.mean.copy(), belief.cov.copy()
    weights = np.asarray(weights).reshape(3, 1, -1)
    mean[component] = np.add.reduce(weights * mean[:3])
    row = np.add.reduce(weights[:, None] * cov[:3])
    row[component] = np.add.reduce(weights * row[:3])
    cov[component] = cov[:, component] = row
    return Belief(mean, cov)


def widen(belief: Belief, component: int, variance: Array | float) -> Belief:
    cov = belief.cov.copy()
    cov[component, component] += variance
    return Belief(belief.mean, cov)


def mean_square(belief: Belief, component: int) -> Array:
    return np.asarray(belief.mean[component] ** 2 + belief.cov[component, component])


def collapse(belief: Belief, weights: Array, axis: int | tuple[int, int]) -> Belief:
    """Match the moments of a mixture, over batch axes along which the weights sum to one."""
    mean = (weights * belief.mean).sum(axis, keepdims=True)
    apart = belief.mean - mean
    cov = (weights * (belief.cov + apart[:, None] * apart)).sum(axis, keepdims=True)
    return Belief(mean, cov)
