"""Many tanks, on every core."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_MOST_WORKERS, _ITEMS_A_WORKER = 8, 8
_inherited: tuple[Callable[[Any], Any], Sequence[Any]]


def on_every_core(work: Callable[[Item], Outcome], items: Sequence[Item]) -> list[Outcome]:
    """Forked workers inherit the items, which would take longer to send than to work on."""
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    cores = len(os.sched_getaffinity(0)) if can_fork else 1
    workers = min(cores, _MOST_WORKERS, len(items) // _ITEMS_A_WORKER)
    if workers < 2:
        return list(map(work, items))
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(workers, get_context("fork"), _inherit, (work, items)) as pool:
        return list(pool.map(_work_on, range(len(items)), chunksize=_ITEMS_A_WORKER // 2))


def _inherit(work: Callable[[Any], Any], items: Sequence[Any]) -> None:
    global _inherited
    _inherited = work, items
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is left to the parent


def _work_on(position: int) -> Any:
    work, items = _inherited
    return work(items[position])
