from pathlib import Path
from typing import Annotated

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import (
    AsOfOption,
    IntervalOption,
    KindOption,
    SeedOption,
    TableChoices,
    share,
)
from nitrate_cli.cli.pond_options import BoundChoices, EveryOption
from nitrate_cli.cli.streams import exit_status, notify, protect, save
from nitrate_cli.cli.tank_options import LogChoices, ModelChoices
from nitrate_cli.tanks.status import Kind, Reason


def report(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="Logbooks or pond tables, or - for standard input."),
    ],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .html page.")],
    bounds: BoundChoices,
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    days: Annotated[
        int | None, typer.Option(min=1, max=90, help="How far ahead: 14, or 7 for a pond.")
    ] = None,
    risk: Annotated[
        float | None,
        typer.Option(
            parser=share,
            metavar="SHARE",
            help="The chance of passing a limit to accept. By default, as in `status`.",
        ),
    ] = None,
    as_of: AsOfOption = None,
    every: EveryOption = None,
    kind: KindOption = None,
    interval: IntervalOption = 0.9,
    seed: SeedOption = 0,
) -> None:
    """Write the pages of every tank and pond as one file, the most urgent first."""
    from nitrate_cli.api import report as reports
    from nitrate_cli.api.collection import Collection
    from nitrate_cli.output.pages.report import as_html

    protect([*files, models.params], output)
    if output.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("end the name in .html.", param_hint="--output")
    if kind is None and len(files) == 1 and (any(bounds) or every):
        kind = Kind.POND
    given = table.keywords() | reading.keywords() | models.keywords() | bounds.keywords()
    collection = Collection(files, kind, as_of=as_of, every=every, **given)
    found = reports.report(collection, reports.Terms(days, risk, interval, seed))
    save(output, as_html(found).encode(errors="replace"))
    # The page carries its own notices: from cron, each one would be a mail.
    statuses = [part.overview.status for part in found.parts]
    notify(dict.fromkeys(a.text for s in statuses for a in s.alerts if a.reason is Reason.UNREAD))
    raise typer.Exit(exit_status(statuses, alerting=False))


app = command(report, "nitrate report tank.csv --output tank.html")
