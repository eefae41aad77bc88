"""A tank or a pond, set up for `baseline-ml`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from nitrate_cli.logbook.entries import Tank
from nitrate_cli.model.belief import Array
from nitrate_cli.model.parameters import Model
from nitrate_cli.ponds.baseline import Design, Predictions, predict_all
from nitrate_cli.ponds.choices import Progress
from nitrate_cli.ponds.pond import Pond, too_few_rows
from nitrate_cli.ponds.tasks import (
    Task,
    filter_predictions,
    pond_task,
    state_space_predictions,
    tank_task,
)


class Contest(NamedTuple):
    source: str
    name: str | None
    rows: int
    tasks: list[Task]
    own: Callable[[], dict[str, Array]]  # our model's predictions, by variable

    def run(self, design: Design, progress: Progress) -> tuple[list[Predictions], list[str]]:
        """The predictions, and the variables that had too few values."""
        found = []
        if self.rows >= design.rows_needed:
            own = self.own() if {"filter", "state-space"} & set(design.models) else {}
            found = predict_all(self.tasks, own, design, progress)
        if not found:
            have = max((task.measured for task in self.tasks), default=0)
            needed = max(design.rows_needed, have + 1)
            raise too_few_rows(self.source, self.name, "scoring", needed, have)
        scored = {each.task.variable for each in found}
        return found, [task.variable for task in self.tasks if task.variable not in scored]


def of_tank(source: str, tank: Tank, model: Model, interval: float, ahead: int) -> Contest:
    def own() -> dict[str, Array]:
        return {"nitrate": filter_predictions(tank, model, interval, ahead)}

    return Contest(source, tank.name, len(tank.tests), [tank_task(tank, ahead)], own)


def of_pond(
    pond: Pond,
    targets: Sequence[str] | None,
    using: Sequence[str] | None,
    estimate: bool,
    interval: float,
    ahead: int,
) -> Contest:
    """None stands for every variable."""
    targets, using = ([v for v in pond.variables if v in (own or [v])] for own in (targets, using))
    tasks = [pond_task(pond, target, using, estimate, ahead) for target in targets]
    own = partial(state_space_predictions, pond, interval, ahead)
    return Contest(pond.source, pond.name, len(pond.frame), tasks, own)
