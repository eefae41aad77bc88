"""Many independent fits, on every core."""

import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple, TypeVar

from joblib import Parallel, cpu_count, delayed

from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.choices import Progress
from nitrate_cli.ponds.learners import Learner

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_MOST_WORKERS = 8
_WORTH_A_POOL = 16
_JOBS_A_TURN = 8  # for each worker, between two reports of progress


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
    workers = 1 if total < _WORTH_A_POOL else min(cpu_count(), _MOST_WORKERS)
    # A forked worker is ready at once, where a new one takes seconds to load scikit-learn.
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    pool = Parallel(
        workers,
        backend=multiprocessing.get_context("fork") if can_fork else "loky",
        initializer=signal.signal,  # Ctrl-C is left to this process, which ends the workers
        initargs=(signal.SIGINT, signal.SIG_IGN),
    )
    done: list[Outcome] = []
    waiting = map(delayed(work), jobs)
    with pool:
        while batch := list(islice(waiting, max(_JOBS_A_TURN * workers, total // 50))):
            done += pool(batch)
            progress(len(done), total)
    return done
