"""A tank or a pond, set up for `baseline-ml`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from nitrate_cli.logbook.entries import Tank
from nitrate_cli.model.belief import Array
from nitrate_cli.model.parameters import Model
from nitrate_cli.ponds.baseline import Design, Predictions, predict_all
from nitrate_cli.ponds.parallel import Progress
from nitrate_cli.ponds.pond import Pond, too_few_rows, variable_named
from nitrate_cli.ponds.tasks import Task, pond_task, state_space_predictions, tank_task
from nitrate_cli.tanks.track import predicted_readings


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


def of_tank(source: str, tank: Tank, model: Model, interval: float) -> Contest:
    def own() -> dict[str, Array]:
        return {"nitrate": predicted_readings(tank, model, interval)}

    return Contest(source, tank.name, len(tank.tests), [tank_task(tank)], own)


def of_ponds(
    ponds: list[Pond], targets: Sequence[str], using: Sequence[str], estimate: bool, interval: float
) -> list[Contest]:
    def chosen(pond: Pond, names: Sequence[str]) -> list[str]:
        wanted = {variable_named(ponds, name) for name in names}
        return [variable for variable in pond.variables if variable in wanted or not names]

    return [
        Contest(
            pond.source,
            pond.name,
            len(pond.frame),
            [
                pond_task(pond, target, chosen(pond, using), estimate)
                for target in chosen(pond, targets)
            ],
            partial(state_space_predictions, pond, interval),
        )
        for pond in ponds
    ]
