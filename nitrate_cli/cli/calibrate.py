from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AsOfOption, Format, PlotOption, TableChoices
from nitrate_cli.cli.streams import OutputChoices, check_chart_count, notify_about, save_plot
from nitrate_cli.cli.tank_options import LogArgument, LogChoices, ModelChoices
from nitrate_cli.files import replace_file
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
        typer.Option(
            min=100, max=1_000_000, metavar="N", help="Also check against a particle filter."
        ),
    ] = None,
    as_of: AsOfOption = None,
    plot: PlotOption = None,
) -> None:
    """Find the parameters that a log supports, and test the model on it."""
    import numpy as np

    from nitrate_cli.output.views import calibration as views
    from nitrate_cli.tanks import checks
    from nitrate_cli.tanks.parameter_file import as_toml

    out.check([log], plot, save)
    out.check([models.params])
    model = models.chosen()
    tanks = reading.read(log, table, as_of).tanks
    if save and len(tanks) > 1:
        raise typer.BadParameter("a file holds one tank's parameters. Pick one with --tank.")
    if plot:
        check_chart_count(len(tanks))
    found = [
        (
            tank,
            checks.calibrate(
                tank, model, out.interval, np.random.default_rng(out.seed), particles or 0
            ),
        )
        for tank in tanks
    ]
    if save:
        replace_file(save, [as_toml(model, found[0][1].parameters).encode()])
    if plot:
        from nitrate_cli.output.plots import calibration_panels, track_panels
        from nitrate_cli.tanks.track import follow

        save_plot(
            plot,
            (
                track_panels(tank, follow(tank, model, out.interval, smoothed=True), out.interval)
                + calibration_panels(tank.name, each)
                for tank, each in found
            ),
        )
    if out.chosen_format is not Format.TABLE:
        for tank, each in found:
            notify_about(
                tank.name, *(line.text for line in views.findings(each)), *views.untold(each)
            )
    out.emit(
        Result(
            tank.name,
            partial(views.calibration_columns, each),
            partial(views.calibration_view, each, out.interval),
        )
        for tank, each in found
    )


app = command(calibrate, "nitrate calibrate tank.csv --save tank.toml")
