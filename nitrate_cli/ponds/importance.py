"""Which variables forecast which, and what dropping a test would cost."""

from typing import NamedTuple

import numpy as np

from nitrate_cli.logbook.parameters import DEADLY, Parameter
from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.ammonia import NEEDED
from nitrate_cli.ponds.choices import Progress
from nitrate_cli.ponds.learners import Forest, Learner
from nitrate_cli.ponds.parallel import run_all
from nitrate_cli.ponds.pond import Pond
from nitrate_cli.ponds.tasks import Task, pond_task

FEWEST_ROWS = 20
AFFORDABLE = 0.03  # the rise in NRMSE that the paper accepted
_ROWS_USED = 300
_FOREST = Learner("forest", trees=150)


class Drop(NamedTuple):
    """The cost of dropping this test as well as those before it, as a rise in NRMSE."""

    variable: str
    mean_cost: float
    worst_cost: float
    worst_hit: str


class Importance(NamedTuple):
    variables: list[str]
    weights: Array  # (target, input): the forest's importance over all lags, times the target's R²
    r2: Array
    drops: list[Drop]
    vital: list[str]  # which can kill fish, or tell free ammonia, however little they forecast

    @property
    def droppable(self) -> list[Drop]:
        affordable = np.cumprod([drop.worst_cost < AFFORDABLE for drop in self.drops])
        return self.drops[: int(affordable.sum())]


class _Judged(NamedTuple):
    r2: float
    nrmse: float
    importances: Array


def find_importance(pond: Pond, seed: int, progress: Progress) -> Importance:
    counts = pond.frame.count()
    pond.require_rows(FEWEST_ROWS, "importance", have=int(counts.max()))
    names = [name for name in pond.variables if counts[name] >= FEWEST_ROWS]

    def judge(cases: list[tuple[str, list[str]]]) -> list[_Judged]:
        jobs = ((pond_task(pond, target, using), seed) for target, using in cases)
        return run_all(_out_of_bag, jobs, len(cases), progress)

    first = judge(
        [(name, names) for name in names]
        + [(name, [other for other in names if other != name]) for name in names]
    )
    full, without_itself = first[: len(names)], first[len(names) :]
    r2, nrmse = np.array([each.r2 for each in full]), np.array([each.nrmse for each in full])
    weights = r2.clip(min=0)[:, None] * np.array([each.importances for each in full])

    # The first to go is the test that the others best stand in for.
    missed = np.array([each.nrmse for each in without_itself]) - nrmse
    order = [names[at] for at in np.argsort(missed, kind="stable")]
    later = judge([(name, order[gone:]) for gone in range(1, len(names)) for name in names])
    costs = np.array([each.nrmse for each in later]).reshape(-1, len(names)) - nrmse
    drops = [
        Drop(name, float(cost.mean()), float(cost.max()), names[cost.argmax()])
        for name, cost in zip(order, costs, strict=False)
    ]
    vital = {*DEADLY, *NEEDED} if pond.measuring(Parameter.AMMONIA) else DEADLY
    return Importance(names, weights, r2, drops, [n for n in names if pond.parameter(n) in vital])


def _out_of_bag(job: tuple[Task, int]) -> _Judged:
    """Each row is scored by the trees that did not see it, much as under random splits."""
    task, seed = job
    rows = np.flatnonzero(~np.isnan(task.target))
    rows = rows[rows >= _FOREST.lags]
    rows = rows[:: -(-len(rows) // _ROWS_USED)]
    inputs, target = task.inputs(_FOREST.lags)[rows], task.target[rows]
    fitted = _FOREST.fit(inputs, target, seed)
    forest = fitted.regressor
    assert isinstance(forest, Forest)
    unseen = forest.draws == 0
    scaled = (forest.by_tree(fitted.scaled(inputs)) * unseen).sum(axis=0) / unseen.sum(axis=0)
    square = np.mean((fitted.level + fitted.spread * scaled - target) ** 2)
    by_input = forest.importances()[:-1].reshape(_FOREST.lags, -1).sum(axis=0)
    if not np.ptp(target):
        return _Judged(0, 0, by_input)
    return _Judged(1 - square / target.var(), np.sqrt(square) / np.ptp(target), by_input)
