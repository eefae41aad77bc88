"""Variables that were not measured, estimated from those that were."""

from typing import NamedTuple

import numpy as np

from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.choices import Progress
from nitrate_cli.ponds.learners import Learner
from nitrate_cli.ponds.parallel import run_all
from nitrate_cli.ponds.pond import Pond
from nitrate_cli.ponds.tasks import hours_of

FEWEST_ROWS = 15
_ROWS_USED, _FOLDS = 300, 5
_LEAST_SKILL = 0.1  # the share of the mean's squared error that an estimate must save
_FOREST = Learner("forest", trees=50)


class Estimates(NamedTuple):
    pond: Pond
    band: Array  # (3, rows, variables): NaN where measured or declined
    skill: dict[str, float]  # R² against the mean, for each variable with gaps; NaN if too few rows


class _Gaps(NamedTuple):
    """Rows that lack one variable and share the same measured others."""

    inputs: Array
    target: Array
    wanted: Array
    interval: float
    seed: int

    def estimate(self) -> tuple[float, Array]:
        """The skill and the band. Whole stretches are held out, as neighbours are alike."""
        rows = np.arange(len(self.target))
        errors, mean_errors = np.empty((2, len(rows)))
        for fold in np.array_split(rows, _FOLDS):
            train = np.setdiff1d(rows, fold)
            fitted = _FOREST.fit(self.inputs[train], self.target[train], self.seed)
            errors[fold] = self.target[fold] - fitted.predict(self.inputs[fold])
            mean_errors[fold] = self.target[fold] - fitted.level
        saved = mean_errors**2 - errors**2
        # Less a standard error, so that luck on a few rows does not pass for skill.
        skill = (saved.mean() - saved.std() / np.sqrt(len(rows))) / (
            np.mean(mean_errors**2) + 1e-12
        )
        value = _FOREST.fit(self.inputs, self.target, self.seed).predict(self.wanted)
        reach = np.quantile(abs(errors), min(self.interval * (1 + 1 / len(rows)), 1))
        least = 0 if self.target.min() >= 0 else -np.inf
        return float(skill), np.array([value, value - reach, value + reach]).clip(min=least)


def estimate_gaps(pond: Pond, interval: float, seed: int, progress: Progress) -> Estimates:
    """Only measurements ever serve as inputs or targets."""
    pond.require_rows(FEWEST_ROWS, "an estimate")
    values, hours = pond.frame.to_numpy(), hours_of(pond.times)
    measured = ~np.isnan(values)
    patterns, pattern_of = np.unique(measured, axis=0, return_inverse=True)
    places, jobs = [], []
    for number, present in enumerate(patterns):
        rows, inputs = np.flatnonzero(pattern_of == number), np.hstack([values[:, present], hours])
        for column in np.flatnonzero(~present):
            train = np.flatnonzero(measured[:, column] & measured[:, present].any(axis=1))
            if len(train) >= FEWEST_ROWS:
                train = train[:: -(-len(train) // _ROWS_USED)]
                places.append((rows, column))
                jobs.append(
                    _Gaps(inputs[train], values[train, column], inputs[rows], interval, seed)
                )

    band, skills = np.full((3, *values.shape), np.nan), np.full(values.shape, np.nan)
    outcomes = run_all(_Gaps.estimate, jobs, len(jobs), progress)
    for (rows, column), (skill, found) in zip(places, outcomes, strict=True):
        skills[rows, column] = skill
        if skill >= _LEAST_SKILL:
            band[:, rows, column] = found
    judged = np.ma.masked_invalid(skills).mean(axis=0).filled(np.nan)
    with_gaps = np.flatnonzero(~measured.all(axis=0))
    return Estimates(pond, band, {pond.variables[at]: float(judged[at]) for at in with_gaps})
