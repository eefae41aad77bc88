from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AsOfOption, Format, PlotOption, TableChoices
from nitrate_cli.cli.streams import (
    OutputChoices,
    check_chart_count,
    notify,
    notify_about,
    save_plot,
)
from nitrate_cli.cli.tank_options import LogArgument, LogChoices, ModelChoices, open_logbook
from nitrate_cli.output.result import Result


def calibrate(
    log: LogArgument,
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    out: OutputChoices,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .toml file for --params.")
    ] = None,
    particles: Annotated[
        int | None,
        typer.Option(metavar="N", help="Also check against a particle filter."),
    ] = None,
    as_of: AsOfOption = None,
    plot: PlotOption = None,
) -> None:
    """Find the parameters that a log supports, and test the model on it."""
    from nitrate_cli.api.outputs import save_output
    from nitrate_cli.output.views import calibration as views
    from nitrate_cli.tanks.parameter_file import as_toml

    out.check([log], plot, save)
    out.check([models.params])
    logbook = open_logbook(log, table, reading, models)
    tanks = len(logbook.tested(as_of).tanks)
    if save and tanks > 1:
        raise typer.BadParameter("a file holds one tank's parameters. Pick one with --tank.")
    if plot:
        check_chart_count(tanks)
    found = logbook.calibrate(as_of, particles=particles, seed=out.seed, interval=out.interval)
    notify(found.notices)
    if save:
        save_output(save, as_toml(logbook.model, found[0].calibration.parameters).encode())
    if plot:
        from nitrate_cli.output.plots import calibration_panels

        save_plot(plot, map(calibration_panels, found))
    if out.chosen_format is not Format.TABLE:
        for each in found:
            findings = (line.text for line in views.findings(each.calibration))
            notify_about(each.name, *findings, *views.untold(each.calibration))
    out.emit(
        Result(c.name, c.columns, partial(views.calibration_view, c.calibration, c.interval))
        for c in found
    )


app = command(calibrate, "nitrate calibrate tank.csv --save tank.toml")
