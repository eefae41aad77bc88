from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import AsOfOption, Format, KindOption, PlotOption, TableChoices
from nitrate_cli.cli.pond_options import EveryOption, showing_progress
from nitrate_cli.cli.streams import (
    OutputChoices,
    check_chart_count,
    notify,
    notify_about,
    save_plot,
)
from nitrate_cli.cli.tank_options import LogChoices, ModelChoices
from nitrate_cli.output.result import Result
from nitrate_cli.ponds.choices import RIVALS, Protocol, TaskName
from nitrate_cli.words import listed


def _count(help: str) -> Any:
    return typer.Option(metavar="N", help=help)


class DesignChoices(NamedTuple):
    models: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", help=f"Of {', '.join(RIVALS)}, state-space, filter. All by default."
        ),
    ] = None
    protocol: Annotated[
        Protocol, typer.Option(help="The paper's random splits train on the future.")
    ] = Protocol.WALK_FORWARD
    ahead: Annotated[int, typer.Option(metavar="ROWS", help="Score forecasts this far ahead.")] = 1
    warm_up: Annotated[
        int | None, _count("Rows before the first scored one: 20, or fewer if short.")
    ] = None
    runs: Annotated[int, _count("Random splits, with --protocol paper.")] = 100
    lags: Annotated[int | None, _count("Earlier rows as inputs: 2, or searched.")] = None
    trees: Annotated[int | None, _count("In a forest: 100, or searched.")] = None
    search: Annotated[int, _count("Random settings to try, in the paper's bounds.")] = 0
    task: Annotated[
        TaskName, typer.Option(help="A later row, or one variable from the others.")
    ] = TaskName.FORECAST
    predictions: Annotated[
        bool, typer.Option("--predictions", help="Give each prediction, not the scores.")
    ] = False


def baseline_ml(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A logbook or a pond table, or - for standard input."),
    ],
    design: DesignChoices,
    table: TableChoices,
    reading: LogChoices,
    tank_model: ModelChoices,
    out: OutputChoices,
    target: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Predict only this. Repeatable.")
    ] = None,
    using: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Learn only from this. Repeatable.")
    ] = None,
    as_of: AsOfOption = None,
    every: EveryOption = None,
    kind: KindOption = None,
    plot: PlotOption = None,
) -> None:
    """Score the paper's learners against naive rules and our own model."""
    from nitrate_cli.api.kinds import open_source
    from nitrate_cli.api.pond_baseline import baseline, implied_kind
    from nitrate_cli.output.views import baseline as views

    out.check([file, tank_model.params], plot)
    target, using = target or [], using or []
    kind = kind or implied_kind(design.models, target, using, design.task, bool(every))
    given = table.keywords() | reading.keywords() | tank_model.keywords()
    source = open_source(file, kind, every=every, **given)
    with showing_progress() as progress:
        asked: dict[str, Any] = design._asdict() | {"interval": out.interval, "seed": out.seed}
        found = baseline(source, as_of, target=target, using=using, progress=progress, **asked)
    if plot:
        from nitrate_cli.output.pond_plots import baseline_panels

        check_chart_count(len(found))
        save_plot(plot, map(baseline_panels, found))
    notify(found.notices)
    for each in found:
        if left_out := listed(each.left_out):
            notify_about(each.name, f"Left out, with too few values to score: {left_out}.")
        if out.chosen_format is not Format.TABLE:
            notify_about(each.name, *(line.text for line in views.conclusion(each)))
    view = views.prediction_view if design.predictions else views.score_view
    out.emit(Result(each.name, each.columns, partial(view, each)) for each in found)


app = command(
    baseline_ml, "nitrate baseline-ml pond.csv --target oxygen --models forest,state-space"
)
