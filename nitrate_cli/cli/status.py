from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from nitrate_cli.api.options import RISK
from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AlertOption, AsOfOption, Format, KindOption, TableChoices
from nitrate_cli.cli.streams import OutputChoices, exit_status, notify
from nitrate_cli.cli.tank_options import LogChoices, ModelChoices, RiskOption
from nitrate_cli.output.result import Result


def status(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Logbooks or pond tables, or - for standard input."),
    ],
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    out: OutputChoices,
    as_of: AsOfOption = None,
    alert: AlertOption = False,
    risk: RiskOption = RISK,
    kind: KindOption = None,
) -> None:
    """Say what each tank or pond needs, the most urgent first."""
    from nitrate_cli.api.collection import Collection
    from nitrate_cli.api.results import Statuses
    from nitrate_cli.output.views.status import kinds_taken, statuses_view

    out.check([*files, models.params])
    given = table.keywords() | reading.keywords() | models.keywords()
    collection = Collection(files, kind, as_of=as_of, **given)
    found = collection.status(risk=risk, interval=out.interval, once=True)
    if alert:
        found = Statuses(each for each in found if each.alerts)
    result = Result(None, found.columns, partial(statuses_view, found))
    if alert:
        if out.output and out.chosen_format is not Format.TABLE:  # cron must still send its mail
            notify(f"{each.tank}: {each.message}" for each in found)
        out.alert([result] if found else [], found)
    else:
        out.emit([result])
        notify([*found.notices, *([] if kind else kinds_taken(found))])
        raise typer.Exit(exit_status(found, alerting=False))


app = command(status, "nitrate status tank.csv")
