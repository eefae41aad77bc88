from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AsOfOption, PlotOption, TableChoices
from nitrate_cli.cli.streams import OutputChoices, check_chart_count, save_plot
from nitrate_cli.cli.tank_options import LogArgument, LogChoices, ModelChoices
from nitrate_cli.output.result import Block, Columns, Result

if TYPE_CHECKING:
    from nitrate_cli.logbook.entries import Tank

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
    from nitrate_cli.output.views.answer import answer
    from nitrate_cli.output.views.track import track_columns, track_view
    from nitrate_cli.tanks.standing import find_standing
    from nitrate_cli.tanks.track import follow, track_of

    out.check([log, models.params], plot)
    model = models.chosen()
    tanks = reading.read(log, table, as_of).tanks
    track = partial(follow, model=model, interval=out.interval, smoothed=smooth)

    def columns(tank: "Tank") -> Columns:
        return track_columns(track(tank))

    def view(tank: "Tank") -> list[Block]:
        present = find_standing(tank, model, as_of.date() if as_of else None)
        total = len(tank.entries)
        shown = total if show_all or out.output else _ROWS_SHOWN
        rows = (
            track(tank)
            if smooth or shown > _ROWS_SHOWN
            else track_of(present.recent[-shown:], out.interval)
        )
        return [*answer(present, out.interval), *track_view(rows, out.interval, shown, total)]

    if plot:
        from nitrate_cli.output.plots import track_panels

        check_chart_count(len(tanks))
        save_plot(plot, (track_panels(tank, track(tank), out.interval) for tank in tanks))
    out.emit(Result(tank.name, partial(columns, tank), partial(view, tank)) for tank in tanks)


app = command(filter, "nitrate filter tank.csv --smooth --output levels.csv")
