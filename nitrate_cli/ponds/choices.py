"""What the pond commands offer. `--help` reads this, so it imports nothing heavy."""

from collections.abc import Callable
from enum import StrEnum

Progress = Callable[[int, int], None]  # jobs done, of how many

FORECAST_DAYS, MOST_DAYS = 7, 90
LEARNERS = ("forest", "linear", "network")
RIVALS = (*LEARNERS, "last", "yesterday")


class PondModel(StrEnum):
    STATE_SPACE = "state-space"
    FOREST = "forest"
    LINEAR = "linear"
    NETWORK = "network"


class TaskName(StrEnum):
    FORECAST = "forecast"
    ESTIMATE = "estimate"


class Protocol(StrEnum):
    WALK_FORWARD = "walk-forward"
    PAPER = "paper"


def no_progress(done: int, total: int) -> None:
    pass
