from collections.abc import Callable
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.either_kind import FileArgument, Kind, KindOption, open_either
from nitrate_cli.cli.options import AsOfOption, Format, TableChoices
from nitrate_cli.cli.pond_options import EveryOption, for_each, load_ponds, showing_progress
from nitrate_cli.cli.streams import OutputChoices, notify_about
from nitrate_cli.cli.tank_options import LogChoices, ModelChoices
from nitrate_cli.errors import quoted
from nitrate_cli.output.result import Result
from nitrate_cli.words import listed

if TYPE_CHECKING:
    from nitrate_cli.ponds.baseline import Design

_MODELS = {
    Kind.LOGBOOK: ("forest", "linear", "network", "last", "yesterday", "filter"),
    Kind.POND: ("forest", "linear", "network", "last", "yesterday", "state-space"),
}


class TaskName(StrEnum):
    FORECAST = "forecast"
    ESTIMATE = "estimate"


class Protocol(StrEnum):
    WALK_FORWARD = "walk-forward"
    PAPER = "paper"


def _count(least: int, most: int, help: str) -> Any:
    return typer.Option(min=least, max=most, metavar="N", help=help)


class DesignChoices(NamedTuple):
    models: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", help=f"Of {', '.join(_MODELS[Kind.POND])}, filter. All by default."
        ),
    ] = None
    protocol: Annotated[
        Protocol, typer.Option(help="The paper's random splits train on the future.")
    ] = Protocol.WALK_FORWARD
    warm_up: Annotated[
        int | None, _count(1, 500_000, "Rows before the first scored one: 20, or fewer if short.")
    ] = None
    runs: Annotated[int, _count(1, 10_000, "Random splits, with --protocol paper.")] = 100
    lags: Annotated[int | None, _count(0, 6, "Earlier rows as inputs: 2, or searched.")] = None
    trees: Annotated[int | None, _count(1, 10_000, "In a forest: 100, or searched.")] = None
    search: Annotated[int, _count(0, 1000, "Random settings to try, in the paper's bounds.")] = 0

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys((self.models or "").lower().replace(",", " ").split()))

    def design(self, kind: Kind, rows: int, seed: int) -> "Design":
        from nitrate_cli.ponds.baseline import Design

        if unknown := [name for name in self.names if name not in _MODELS[kind]]:
            raise typer.BadParameter(
                f"{quoted(unknown[0])} is not a model for a {kind}. "
                f"Use {listed(_MODELS[kind], 'or')}.",
                param_hint="--models",
            )
        warm_up = self.warm_up or (20 if rows >= 25 else 10)
        walk = self.protocol is Protocol.WALK_FORWARD
        names = self.names or _MODELS[kind]
        return Design(names, walk, warm_up, self.runs, self.lags, self.trees, self.search, seed)


def baseline_ml(
    file: FileArgument,
    choices: DesignChoices,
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
    task: Annotated[
        TaskName, typer.Option(help="The next row, or one variable from the others.")
    ] = TaskName.FORECAST,
    predictions: Annotated[
        bool, typer.Option("--predictions", help="Give each prediction, not the scores.")
    ] = False,
    as_of: AsOfOption = None,
    every: EveryOption = None,
    kind: KindOption = None,
) -> None:
    """Score the paper's learners against naive rules and our own model."""
    from nitrate_cli.logbook.columns import marks_a_logbook
    from nitrate_cli.output.views import baseline as views
    from nitrate_cli.ponds import contests

    out.check([file, tank_model.params])
    estimating = task is TaskName.ESTIMATE
    others = [name for name in target or () if not marks_a_logbook(name)]
    if others or using or every or estimating or "state-space" in choices.names:
        kind = kind or Kind.POND
    source, kind = open_either(
        file, table, kind or (Kind.LOGBOOK if "filter" in choices.names else None)
    )
    if kind is Kind.LOGBOOK:
        tanks, model = reading.read(source, table, as_of).tanks, tank_model.chosen()
        entered = [contests.of_tank(source.source, tank, model, out.interval) for tank in tanks]
    else:
        ponds = [pond.averaged(every) for pond in load_ponds(source, table, as_of)]
        entered = contests.of_ponds(ponds, target or [], using or [], estimating, out.interval)

    def result(contest: contests.Contest) -> Result:
        design = choices.design(kind, contest.rows, out.seed)
        with showing_progress() as progress:
            found, left_out = contest.run(design, progress)
        if left_out:
            notify_about(
                contest.name, f"Left out, with too few values to score: {listed(left_out)}."
            )
        if out.chosen_format is not Format.TABLE:
            notify_about(contest.name, *(line.text for line in views.conclusion(found)))
        columns = views.prediction_columns if predictions else views.score_columns
        view: Callable[[], Any] = partial(views.score_view, found, design)
        if predictions:
            view = partial(views.prediction_view, found)
        return Result(contest.name, partial(columns, found), view)

    out.emit(for_each(entered, result))


app = command(
    baseline_ml, "nitrate baseline-ml pond.csv --target oxygen --models forest,state-space"
)
