from functools import partial
from typing import Annotated

import typer

from nitrate_cli.api.options import RISK
from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AsOfOption, Format, TableChoices
from nitrate_cli.cli.streams import OutputChoices, notify, notify_about
from nitrate_cli.cli.tank_options import (
    LogArgument,
    LogChoices,
    ModelChoices,
    RiskOption,
    open_logbook,
)
from nitrate_cli.output.result import Result


def plan(
    log: LogArgument,
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    out: OutputChoices,
    risk: RiskOption = RISK,
    every: Annotated[
        int | None, typer.Option(metavar="DAYS", help="Plan for changes this often.")
    ] = None,
    away: Annotated[
        int | None, typer.Option(metavar="DAYS", help="What to do before leaving for this long.")
    ] = None,
    as_of: AsOfOption = None,
) -> None:
    """Say when to change water, and how much."""
    from nitrate_cli.output.views.plan import advice_view, assumed_limits, plan_view

    out.check([log, models.params])
    logbook = open_logbook(log, table, reading, models)
    found = logbook.plan(as_of, every=every, away=away, risk=risk, interval=out.interval, once=True)
    if out.chosen_format is not Format.TABLE:
        for each in found:
            notify_about(each.name, *(line.text for line in advice_view(each)))
        notify(assumed_limits(each.answer.standing for each in found))
    out.emit(Result(p.name, p.columns, partial(plan_view, p)) for p in out.in_order(found))
    notify(found.notices)


app = command(plan, "nitrate plan tank.csv --limit 30 --every 7")
