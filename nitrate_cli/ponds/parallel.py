"""Many independent fits, on every core."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.choices import Progress
from nitrate_cli.ponds.learners import Learner

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_MOST_WORKERS = 8
_WORTH_A_POOL = 16


class Fit(NamedTuple):
    """Learn from some rows, then predict others."""

    learner: Learner
    inputs: Array
    target: Array
    wanted: Array
    seed: int

    def run(self) -> Array:
        return self.learner.fit(self.inputs, self.target, self.seed).predict(self.wanted)


def run_all(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], total: int, progress: Progress
) -> list[Outcome]:
    """Outcomes in order. Each job has its own seed, so the number of cores changes nothing."""

    def collect(outcomes: Iterator[Outcome]) -> list[Outcome]:
        done = []
        for outcome in outcomes:
            done.append(outcome)
            progress(len(done), total)
        return done

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(cores or 1, _MOST_WORKERS)
    if workers == 1 or total < _WORTH_A_POOL:
        return collect(map(work, jobs))
    # Ctrl-C is left to this process, which ends the workers as it leaves the block.
    with multiprocessing.Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        return collect(pool.imap(work, jobs, chunksize=1 + total // 400))
