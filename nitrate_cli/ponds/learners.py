"""The paper's three learners, and the bounds that it searched them in."""

import warnings
from typing import NamedTuple, Protocol

import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge, RidgeCV
from sklearn.neural_network import MLPRegressor
from sklearn.tree import DecisionTreeRegressor

from nitrate_cli.model.belief import Array

MOST_LAGS = 6
_PENALTIES = np.logspace(-2, 4, 13)


class Learner(NamedTuple):
    kind: str  # forest, linear or network
    lags: int = 2
    trees: int = 100
    penalty: float | None = None  # None lets leave-one-out choose it
    layers: tuple[int, ...] = (8,)

    def at_random(self, rng: np.random.Generator) -> "Learner":
        return Learner(
            self.kind,
            lags=int(rng.integers(MOST_LAGS + 1)),
            trees=round(10 ** rng.uniform(1, 4)),
            penalty=10 ** rng.uniform(-2, 3),
            layers=tuple(rng.integers(2, 17, size=rng.integers(1, 6)).tolist()),
        )

    def fit(self, inputs: Array, target: Array, seed: int) -> "Fitted":
        """Gaps are filled and columns scaled from these rows alone."""
        known = ~np.isnan(inputs)
        centre = np.where(known, inputs, 0).sum(axis=0) / known.sum(axis=0).clip(min=1)
        scale = _or_one(np.where(known, inputs - centre, 0).std(axis=0))
        reach = target.min() - np.ptp(target), target.max() + np.ptp(target)
        level, spread = target.mean(), _or_one(target.std())
        fitted = Fitted(self._regressor(seed), centre, scale, level, spread, reach)
        with sklearn.config_context(skip_parameter_validation=True), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            fitted.regressor.fit(fitted.scaled(inputs), (target - fitted.level) / fitted.spread)
        return fitted

    def _regressor(self, seed: int) -> "Regressor":
        regressor: Regressor
        if self.kind == "forest":
            regressor = Forest(self.trees, seed)
        elif self.kind == "linear":
            regressor = RidgeCV(_PENALTIES) if self.penalty is None else Ridge(self.penalty)
        else:
            regressor = MLPRegressor(
                hidden_layer_sizes=self.layers,
                solver="lbfgs",
                alpha=10 if self.penalty is None else self.penalty,
                max_iter=60,
                random_state=seed,
            )
        return regressor


class Regressor(Protocol):
    def fit(self, inputs: Array, target: Array, /) -> object: ...
    def predict(self, inputs: Array, /) -> Array: ...


class Fitted(NamedTuple):
    regressor: Regressor
    centre: Array
    scale: Array
    level: float
    spread: Array
    reach: tuple[float, float]  # no prediction lies further from the targets than their own span

    def scaled(self, inputs: Array) -> Array:
        return np.asarray(np.nan_to_num((inputs - self.centre) / self.scale).clip(-1e9, 1e9))

    def predict(self, inputs: Array) -> Array:
        scaled = self.regressor.predict(self.scaled(inputs))
        return np.asarray(self.level + self.spread * scaled).clip(*self.reach)


class Forest:
    """Bagged trees with pure leaves, as in RandomForestRegressor.

    On a few dozen rows that class spends most of its time cloning, seeding and checking around
    each tree, so this one drives scikit-learn's trees directly.
    """

    def __init__(self, trees: int, seed: int) -> None:
        self._count, self._seed = trees, seed

    def fit(self, inputs: Array, target: Array) -> None:
        rows, rng = len(target), np.random.RandomState(self._seed)
        inputs = np.asfortranarray(inputs, np.float32)
        self.draws = rng.multinomial(rows, np.full(rows, 1 / rows), self._count).astype(float)
        self.trees = [
            DecisionTreeRegressor(random_state=rng).fit(inputs, target, draws, check_input=False)
            for draws in self.draws
        ]

    def predict(self, inputs: Array) -> Array:
        return np.asarray(self.by_tree(inputs).mean(axis=0))

    def by_tree(self, inputs: Array) -> Array:
        inputs = np.ascontiguousarray(inputs, np.float32)
        return np.array([tree.predict(inputs, check_input=False) for tree in self.trees])

    def importances(self) -> Array:
        return np.asarray(np.mean([tree.feature_importances_ for tree in self.trees], axis=0))


def _or_one(spread: Array) -> Array:
    return np.where(spread > 1e-12, spread, 1)
