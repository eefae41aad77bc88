from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AsOfOption, Format, TableChoices
from nitrate_cli.cli.streams import OutputChoices, notify_about
from nitrate_cli.cli.tank_options import (
    LogArgument,
    LogChoices,
    ModelChoices,
    RiskOption,
    note_assumed_limit,
    presents,
)
from nitrate_cli.output.result import Result

if TYPE_CHECKING:
    from nitrate_cli.tanks.standing import Standing


def plan(
    log: LogArgument,
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    out: OutputChoices,
    risk: RiskOption = 0.1,
    every: Annotated[
        int | None,
        typer.Option(min=1, max=365, metavar="DAYS", help="Plan for changes this often."),
    ] = None,
    as_of: AsOfOption = None,
) -> None:
    """Say when to change water, and how much."""
    from nitrate_cli.output.views.answer import retest
    from nitrate_cli.output.views.plan import next_steps, plan_columns, plan_view
    from nitrate_cli.tanks.plan import make_plan

    out.check([log, models.params])
    model = models.chosen()
    logbook = reading.read(log, table, as_of)
    if out.chosen_format is not Format.TABLE:
        note_assumed_limit(logbook)

    def result(present: "Standing") -> Result:
        made, tank = make_plan(present, risk, out.interval, every), present.tank
        if out.chosen_format is not Format.TABLE:
            notify_about(
                tank.name, *(step.text for step in retest(present) + next_steps(present, made))
            )
        columns = partial(plan_columns, made, tank.settings)
        return Result(tank.name, columns, partial(plan_view, present, made, out.interval))

    out.emit(map(result, presents(logbook, model, as_of)))


app = command(plan, "nitrate plan tank.csv --limit 30 --every 7")
