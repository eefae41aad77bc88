"""`pond estimate`, `pond importance` and `pond hours`."""

from functools import partial

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AsOfOption, Format, PlotOption, TableChoices
from nitrate_cli.cli.pond_options import (
    EveryOption,
    TableArgument,
    for_each,
    load_ponds,
    showing_progress,
)
from nitrate_cli.cli.streams import OutputChoices, check_chart_count, notify_about, save_plot
from nitrate_cli.output.result import Result


def estimate(
    table: TableArgument,
    reading: TableChoices,
    out: OutputChoices,
    as_of: AsOfOption = None,
    every: EveryOption = None,
) -> None:
    """Fill in the variables that were not measured, marked as estimates."""
    from nitrate_cli.output.views.pond_estimate import declined, estimate_columns, estimate_view
    from nitrate_cli.ponds.estimate import estimate_gaps

    out.check([table])
    ponds = load_ponds(table, reading, as_of)
    with showing_progress() as progress:
        found = for_each(
            ponds,
            lambda pond: estimate_gaps(pond.averaged(every), out.interval, out.seed, progress),
        )
    if out.chosen_format is not Format.TABLE:
        for each in found:
            notify_about(each.pond.name, *declined(each))
    out.emit(
        Result(
            each.pond.name,
            partial(estimate_columns, each),
            partial(estimate_view, each, out.interval),
        )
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
    from nitrate_cli.output.views.pond_importance import importance_columns, importance_view
    from nitrate_cli.ponds.importance import find_importance

    out.check([table], plot)
    ponds = load_ponds(table, reading, as_of)
    with showing_progress() as progress:
        found = for_each(
            ponds,
            lambda pond: (pond.name, find_importance(pond.averaged(every), out.seed, progress)),
        )
    if plot:
        from nitrate_cli.output.pond_plots import importance_panels

        check_chart_count(len(found))
        save_plot(plot, (importance_panels(*each) for each in found))
    out.emit(
        Result(name, partial(importance_columns, each), partial(importance_view, each))
        for name, each in found
    )


def hours(
    table: TableArgument, reading: TableChoices, out: OutputChoices, as_of: AsOfOption = None
) -> None:
    """Find the two best hours to measure, from a day or two of frequent rows."""
    from nitrate_cli.output.views.pond_hours import hours_columns, hours_view
    from nitrate_cli.ponds.hours import best_hours

    out.check([table])
    found = for_each(load_ponds(table, reading, as_of), lambda pond: (pond.name, best_hours(pond)))
    out.emit(
        Result(name, partial(hours_columns, best), partial(hours_view, best))
        for name, best in found
    )


apps = (
    command(estimate, "nitrate pond estimate pond.csv --output filled.csv"),
    command(importance, "nitrate pond importance pond.csv --plot graph.png"),
    command(hours, "nitrate pond hours two-days.csv"),
)
