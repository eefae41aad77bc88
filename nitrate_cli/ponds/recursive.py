"""The paper's week ahead: one-step forecasts, fed back in."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.choices import no_progress
from nitrate_cli.ponds.learners import Learner
from nitrate_cli.ponds.parallel import Fit, run_all
from nitrate_cli.ponds.pond import Pond
from nitrate_cli.ponds.tasks import hours_of, pond_task

_ROWS_USED, _PATHS, _FOLDS = 500, 400, 4
_TREES_FOR_ERRORS = 40  # a smaller forest errs a little more, and takes far less time


class Paths(NamedTuple):
    """The paper gives no ranges. Ours come from more paths, each shaken at every step by a row of
    errors that the learner made on stretches that it was not trained on."""

    own: Array  # (times, variables): the paper's path, with no noise
    shaken: Array  # (paths, times, variables)

    def quantiles(self, chances: Array) -> Array:
        """The paper's own path stands for the median."""
        found, side = np.quantile(self.shaken, chances, axis=0), chances[:, None, None] - 0.5
        return np.where(side * (found - self.own) > 0, found, self.own)


def feed_back(pond: Pond, times: pd.DatetimeIndex, kind: str, least: Array, seed: int) -> Paths:
    learner, rng = Learner(kind), np.random.default_rng(seed)
    pond = pond._replace(frame=pond.frame.ffill().bfill().iloc[-_ROWS_USED:])
    values = pond.frame.to_numpy()
    inputs = pond_task(pond, pond.variables[0], pond.variables).inputs(learner.lags)
    rows = np.arange(learner.lags, len(values))

    folds = [(np.setdiff1d(rows, fold), fold) for fold in np.array_split(rows, _FOLDS)]
    judge = learner._replace(trees=_TREES_FOR_ERRORS)
    fits = [
        Fit(judge, inputs[train], target[train], inputs[held_out], seed)
        for target in values.T
        for train, held_out in folds
    ]
    predicted = np.concatenate(run_all(Fit.run, fits, len(fits), no_progress))
    errors = values[rows] - predicted.reshape(-1, len(rows)).T

    models = [learner.fit(inputs[rows], target[rows], seed) for target in values.T]
    lowest, highest = np.array([model.reach for model in models]).T
    lowest = np.maximum(lowest, least)
    recent = [np.tile(row, (_PATHS, 1)) for row in values[: -learner.lags - 1 : -1]]
    found = np.empty((_PATHS, len(times), values.shape[1]))
    for step, hour in enumerate(hours_of(times)):
        known = np.hstack([*recent, np.tile(hour, (_PATHS, 1))])
        paths = np.column_stack([model.predict(known) for model in models])
        paths[1:] += rng.choice(errors, _PATHS - 1)
        paths = paths.clip(lowest, highest)
        recent = [paths, *recent[:-1]]
        found[:, step] = paths
    return Paths(found[0], found[1:])
