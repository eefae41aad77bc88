from datetime import date
from pathlib import Path
from typing import Annotated

import typer

from nitrate_cli import __version__
from nitrate_cli.cli.commands import command
from nitrate_cli.cli.either_kind import FileArgument, Kind, KindOption, open_either
from nitrate_cli.cli.options import AsOfOption, IntervalOption, SeedOption, TableChoices
from nitrate_cli.cli.pond_options import BoundChoices, EveryOption, open_ponds
from nitrate_cli.cli.streams import check_chart_count, protect, save
from nitrate_cli.cli.tank_options import LogChoices, ModelChoices, RiskOption, open_logbook


def report(
    file: FileArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The .html page.")],
    bounds: BoundChoices,
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    days: Annotated[
        int | None, typer.Option(min=1, max=90, help="How far ahead: 14, or 7 for a pond.")
    ] = None,
    risk: RiskOption = 0.1,
    as_of: AsOfOption = None,
    every: EveryOption = None,
    kind: KindOption = None,
    interval: IntervalOption = 0.9,
    seed: SeedOption = 0,
) -> None:
    """Write one page with the answer, the plan, the charts and the checks."""
    from nitrate_cli.output.page import as_page

    protect([file, models.params], output)
    if output.suffix.lower() not in (".html", ".htm"):
        raise typer.BadParameter("end the name in .html.", param_hint="--output")
    source, kind = open_either(file, table, kind or (Kind.POND if any(bounds) or every else None))
    # The page carries its own notices: from cron, each one would be a mail.
    if kind is Kind.LOGBOOK:
        from nitrate_cli.output.views.tank_report import tank_section

        logbook, day = open_logbook(file, table, reading, models), as_of.date() if as_of else None
        plans = logbook.plan(day, risk=risk, interval=interval)
        check_chart_count(len(plans))
        sections = list(map(tank_section, plans, logbook.forecast(days, day, interval=interval)))
        notices = plans.notices
    else:
        from nitrate_cli.output.views.pond_report import pond_section

        ponds = open_ponds(file, table, bounds, every).forecast(days, as_of, interval=interval)
        check_chart_count(len(ponds))
        sections, notices = list(map(pond_section, ponds)), ponds.notices
    made = f"As of {as_of.date() if as_of else date.today()}, by nitrate {__version__}."
    page = as_page(Path(source.source).stem, made, sections, notices)
    save(output, page.encode(errors="replace"))


app = command(report, "nitrate report tank.csv --output tank.html")
