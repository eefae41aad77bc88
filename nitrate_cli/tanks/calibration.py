"""The parameters that a log supports."""

from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.filter import run_filter
from nitrate_cli.logbook.entries import Entry
from nitrate_cli.model.belief import Array
from nitrate_cli.model.parameters import MODELS, Model, Parameter, even_points, learnable
from nitrate_cli.model.scale import Scale

_SETS = 1024
_ENOUGH_SETS = 40  # effective ones, below which the search zooms in
_MOST_ZOOMS = 5
_TOLD = 0.65  # of the prior, which a 90% range may cover at most to have taught us something


class Fitted(NamedTuple):
    name: str
    meaning: str
    value: float
    low: float
    high: float
    told: bool  # whether the log says much more than the prior
    pinned: bool = False


class Posterior(NamedTuple):
    priors: dict[str, Parameter]
    points: Array  # (parameters, sets), as quantiles of each prior
    weights: Array
    log_evidence: float

    def fitted(self, interval: float) -> list[Fitted]:
        found = []
        for (name, prior), at in zip(self.priors.items(), self.points, strict=True):
            chances = np.array([0.5, (1 - interval) / 2, (1 + interval) / 2, 0.05, 0.95])
            points = _weighted_quantiles(at, self.weights, chances)
            value, low, high = prior.quantile(points[:3]).tolist()
            # Ruling out all but zero tells a lot, however much of the prior zero holds.
            told = bool(points[4] - max(points[3], prior.absent) < _TOLD * (1 - prior.absent))
            found.append(Fitted(name, prior.meaning, value, low, high, told))
        return found


def fit_posterior(
    entries: Sequence[Entry], model: Model, scale: Scale, changed: Mapping[str, Parameter] = {}
) -> Posterior:
    """Weigh an even spread of parameter sets, zooming in until enough of them carry weight.

    `changed` replaces or adds priors, which is how a check states a rival model.
    """
    everything = model.priors(scale) | dict(changed)
    priors = learnable(everything)
    fixed = {name: np.array([prior.usual]) for name, prior in changed.items() if name not in priors}
    low, width = np.zeros((len(priors), 1)), np.ones((len(priors), 1))
    cube = even_points(_SETS, len(priors))
    for _ in range(_MOST_ZOOMS):
        points, volume = low + width * cube, float(width.prod())
        values = {name: priors[name].quantile(at) for name, at in zip(priors, points, strict=True)}
        steps = run_filter(entries, replace(model.bank_of(scale, fixed | values), memory=1))
        odds = deque(steps, maxlen=1)[0].after.odds
        log_weights = np.logaddexp.reduce(odds.evidence + odds.log_prior)
        weights = odds.weights.sum(axis=0)
        if not priors or 1 / (weights**2).sum() >= _ENOUGH_SETS:
            break
        low, width = _zoomed(points, log_weights, low, width)
    evidence = np.logaddexp.reduce(log_weights) - np.log(len(weights)) + np.log(volume)
    return Posterior(priors, points, weights, float(evidence))


def reported(fitted: list[Fitted], model: Model) -> list[Fitted]:
    """The fitted parameters that a user can pin, and then those that they have."""
    priors = MODELS[model.name]
    return [each for each in fitted if each.name in priors] + [
        Fitted(name, priors[name].meaning, value, value, value, told=True, pinned=True)
        for name, value in model.pinned.items()
    ]


def _zoomed(points: Array, log_weights: Array, low: Array, width: Array) -> tuple[Array, Array]:
    """A smaller box around every set that still matters, and around the best few in any case."""
    threshold = min(log_weights.max() - 6, np.sort(log_weights)[-20])
    kept, margin = points[:, log_weights >= threshold], 0.02 * width
    new_low = np.maximum(kept.min(axis=1, keepdims=True) - margin, low)
    new_high = np.minimum(kept.max(axis=1, keepdims=True) + margin, low + width)
    return new_low, new_high - new_low


def _weighted_quantiles(values: Array, weights: Array, chances: Array) -> Array:
    order = np.argsort(values)
    return np.asarray(
        np.interp(chances, np.cumsum(weights[order]) - weights[order] / 2, values[order])
    )
