from functools import partial
from typing import Annotated

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AsOfOption, PlotOption, TableChoices
from nitrate_cli.cli.streams import OutputChoices, check_chart_count, notify, save_plot
from nitrate_cli.cli.tank_options import LogArgument, LogChoices, ModelChoices, open_logbook
from nitrate_cli.output.result import Result

_ROWS_SHOWN = 25


def filter(
    log: LogArgument,
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    out: OutputChoices,
    smooth: Annotated[
        bool, typer.Option("--smooth", help="Use the whole log for each row, later tests too.")
    ] = False,
    show_all: Annotated[
        bool,
        typer.Option("--all", help=f"Show every row of the table, not the last {_ROWS_SHOWN}."),
    ] = False,
    as_of: AsOfOption = None,
    plot: PlotOption = None,
) -> None:
    """Estimate the real nitrate level at each entry."""
    from nitrate_cli.output.views.track import track_view

    out.check([log, models.params], plot)
    logbook = open_logbook(log, table, reading, models)
    found = logbook.filter(as_of, smooth=smooth, interval=out.interval)
    notify(found.notices)
    if plot:
        from nitrate_cli.output.plots import track_panels

        check_chart_count(len(found))
        save_plot(plot, (track_panels(each.tank, each.track, each.interval) for each in found))
    shown = None if show_all or out.output else _ROWS_SHOWN
    out.emit(Result(each.name, each.columns, partial(track_view, each, shown)) for each in found)


app = command(filter, "nitrate filter tank.csv --smooth --output levels.csv")
