"""`pond estimate`, `pond importance` and `pond hours`."""

from functools import partial

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AsOfOption, Format, PlotOption, TableChoices
from nitrate_cli.cli.pond_options import EveryOption, TableArgument, open_ponds, showing_progress
from nitrate_cli.cli.streams import (
    OutputChoices,
    check_chart_count,
    notify,
    notify_about,
    save_plot,
)
from nitrate_cli.output.result import Result


def estimate(
    table: TableArgument,
    reading: TableChoices,
    out: OutputChoices,
    as_of: AsOfOption = None,
    every: EveryOption = None,
) -> None:
    """Fill in the variables that were not measured, marked as estimates."""
    from nitrate_cli.output.views.pond_estimate import declined, estimate_view

    out.check([table])
    ponds = open_ponds(table, reading, every=every)
    with showing_progress() as progress:
        found = ponds.estimate(as_of, interval=out.interval, seed=out.seed, progress=progress)
    notify(found.notices)
    if out.chosen_format is not Format.TABLE:
        for each in found:
            notify_about(each.name, *declined(each.estimates))
    out.emit(
        Result(each.name, each.columns, partial(estimate_view, each.estimates, each.interval))
        for each in found
    )


def importance(
    table: TableArgument,
    reading: TableChoices,
    out: OutputChoices,
    as_of: AsOfOption = None,
    every: EveryOption = None,
    plot: PlotOption = None,
) -> None:
    """Show which variables forecast which, and which tests could be dropped."""
    from nitrate_cli.output.views.pond_importance import importance_view

    out.check([table], plot)
    ponds = open_ponds(table, reading, every=every)
    with showing_progress() as progress:
        found = ponds.importance(as_of, seed=out.seed, progress=progress)
    notify(found.notices)
    if plot:
        from nitrate_cli.output.pond_plots import importance_panels

        check_chart_count(len(found))
        save_plot(plot, (importance_panels(each.name, each.importance) for each in found))
    out.emit(Result(p.name, p.columns, partial(importance_view, p.importance)) for p in found)


def hours(
    table: TableArgument,
    reading: TableChoices,
    out: OutputChoices,
    as_of: AsOfOption = None,
    plot: PlotOption = None,
) -> None:
    """Find the two best hours to measure, from a day or two of frequent rows."""
    from nitrate_cli.output.views.pond_hours import hours_view

    out.check([table], plot)
    found = open_ponds(table, reading).hours(as_of)
    notify(found.notices)
    if plot:
        from nitrate_cli.output.pond_plots import hours_panels

        check_chart_count(len(found))
        save_plot(plot, (hours_panels(each.name, each.best) for each in found))
    out.emit(Result(each.name, each.columns, partial(hours_view, each.best)) for each in found)


apps = (
    command(estimate, "nitrate pond estimate pond.csv --output filled.csv"),
    command(importance, "nitrate pond importance pond.csv --plot graph.png"),
    command(hours, "nitrate pond hours two-days.csv --plot curves.png"),
)
