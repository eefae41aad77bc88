"""Every model predicts the same rows, under one of two protocols."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.choices import LEARNERS, Progress
from nitrate_cli.ponds.learners import MOST_LAGS, Learner
from nitrate_cli.ponds.parallel import Fit, run_all
from nitrate_cli.ponds.tasks import Task

FEWEST_TRAINING_ROWS, FEWEST_SCORED_ROWS = 4, 5
MOST_TRAINING_ROWS = 1000
_PAPER_TRAINING_SHARE = 50 / 70
_REFIT_EACH_ROW_UNTIL, _REFIT_GROWTH = 100, 1.2
_SEARCH_SPLITS = 3


class Design(NamedTuple):
    models: Sequence[str]
    walk_forward: bool = True
    warm_up: int = 20
    runs: int = 100
    lags: int | None = None  # None is 2, or is searched
    trees: int | None = None  # None is 100, or is searched
    search: int = 0
    seed: int = 0
    ahead: int = 1  # rows

    @property
    def most_lags(self) -> int:
        return self.lags if self.lags is not None else MOST_LAGS if self.search else 2

    @property
    def first_usable(self) -> int:
        """The first row that has all its inputs."""
        return self.most_lags + self.ahead - 1

    @property
    def rows_needed(self) -> int:
        least = (
            self.first_usable + self.ahead - 1 + FEWEST_TRAINING_ROWS * (2 if self.search else 1)
        )
        return max(least, self.warm_up if self.walk_forward else 12) + FEWEST_SCORED_ROWS

    def pin(self, learner: Learner) -> Learner:
        lags = learner.lags if self.lags is None else self.lags
        return learner._replace(lags=lags, trees=self.trees or learner.trees)


class Split(NamedTuple):
    train: Array  # row numbers
    test: Array
    seed: int


class Predictions(NamedTuple):
    task: Task
    model: str
    runs: list[Array]  # the rows scored: one run walking forward, or one for each random split
    band: Array  # (3, all runs' rows): predicted, low and high; the last two NaN where unknown

    @property
    def rows(self) -> Array:
        return np.concatenate(self.runs)

    def by_row(self, rows: Array) -> Array:
        """The band at these rows, as a mean over the runs that scored each."""
        counts = np.bincount(self.rows)[rows]
        return np.array([np.bincount(self.rows, each)[rows] / counts for each in self.band])


def predict_all(
    tasks: Sequence[Task], own: Mapping[str, Array], design: Design, progress: Progress
) -> list[Predictions]:
    """`own` holds our model's predictions. A task with too few rows to score is left out."""
    planned = [(task, splits) for task in tasks if (splits := _splits(task, design))]
    kinds = [kind for kind in design.models if kind in LEARNERS]
    cases = [
        (task, split, learner)
        for task, splits in planned
        for kind in kinds
        for split, learner in zip(
            splits, _learners(task, kind, splits, design, progress), strict=True
        )
    ]
    learned = iter(run_all(Fit.run, (_fit(*case) for case in cases), len(cases), progress))

    found = []
    for task, splits in planned:
        tests = [split.test for split in splits]
        rows = np.concatenate(tests)
        for model in design.models:
            band = np.full((3, len(rows)), np.nan)
            if model in LEARNERS:
                band[0] = np.concatenate([next(learned) for _ in splits])
            elif model in ("last", "yesterday"):
                band[0] = (task.last() if model == "last" else task.yesterday())[rows]
            else:
                band = own[task.variable][:, rows]
            found.append(Predictions(task, model, [rows] if design.walk_forward else tests, band))
    return found


def _splits(task: Task, design: Design) -> list[Split]:
    measured = np.flatnonzero(~np.isnan(task.target))
    if design.walk_forward:
        splits = list(_walk(measured[measured >= design.first_usable], len(task.target), design))
    else:
        later = measured[measured >= measured[:1] + design.ahead]  # the naive rules need a value
        splits = _random_splits(
            later[later >= design.first_usable], len(measured), design.runs, design.seed
        )
    scored = {row for split in splits for row in split.test.tolist()}
    return splits if len(scored) >= FEWEST_SCORED_ROWS else []


def _walk(usable: Array, rows: int, design: Design) -> Iterator[Split]:
    """Refit before each row at first, then whenever the table has grown by a fifth."""
    starts = [design.warm_up]
    while starts[-1] < rows:
        at = starts[-1]
        starts.append(at + 1 if at < _REFIT_EACH_ROW_UNTIL else round(at * _REFIT_GROWTH))
    fewest = FEWEST_TRAINING_ROWS * (2 if design.search else 1)
    for start, end in pairwise(starts):
        train = usable[usable <= start - design.ahead]
        test = usable[(start <= usable) & (usable < end)]
        if len(train) >= fewest and len(test):
            yield Split(train[-MOST_TRAINING_ROWS:], test, _seed(design.seed, start))


def _random_splits(usable: Array, rows: int, runs: int, seed: int) -> list[Split]:
    size = min(round(_PAPER_TRAINING_SHARE * rows), len(usable) - 3, MOST_TRAINING_ROWS)
    if size < FEWEST_TRAINING_ROWS:
        return []
    rng = np.random.default_rng(seed)
    shuffles = (rng.permutation(usable) for _ in range(runs))
    return [
        Split(order[:size], np.sort(order[size:][:MOST_TRAINING_ROWS]), _seed(seed, run))
        for run, order in enumerate(shuffles)
    ]


def _learners(
    task: Task, kind: str, splits: list[Split], design: Design, progress: Progress
) -> Iterator[Learner]:
    """The learner for each split. Walking forward, the search is redone as the rows double."""
    learner, searched_on = design.pin(Learner(kind)), 0
    for split in splits:
        if design.search and len(split.train) >= 2 * searched_on:
            searched_on = len(split.train)
            if design.walk_forward:
                cut = searched_on * 2 // 3
                trials = [Split(split.train[:cut], split.train[cut:], split.seed)]
            else:
                rows = np.concatenate([split.train, split.test])
                trials = _random_splits(rows, len(rows), _SEARCH_SPLITS, design.seed + 1)
            learner = _search(task, kind, trials or [split], design, progress)
        yield learner


def _search(
    task: Task, kind: str, trials: list[Split], design: Design, progress: Progress
) -> Learner:
    rng = np.random.default_rng(trials[0].seed)
    candidates = [design.pin(Learner(kind).at_random(rng)) for _ in range(design.search)]
    fits = (_fit(task, trial, candidate) for candidate in candidates for trial in trials)
    predicted = np.concatenate(run_all(Fit.run, fits, len(candidates) * len(trials), progress))
    observed = task.target[np.concatenate([trial.test for trial in trials])]
    errors = abs(predicted.reshape(len(candidates), -1) - observed).mean(axis=1)
    return candidates[int(errors.argmin())]


def _fit(task: Task, split: Split, learner: Learner) -> Fit:
    inputs = task.inputs(learner.lags)
    return Fit(
        learner, inputs[split.train], task.target[split.train], inputs[split.test], split.seed
    )


def _seed(seed: int, position: int) -> int:
    return int(np.random.SeedSequence([seed, position]).generate_state(1)[0])
