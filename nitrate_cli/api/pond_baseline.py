"""`baseline-ml`: the paper's learners against naive rules and our own model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nitrate_cli.api import options, pond_options
from nitrate_cli.api.logbook import Logbook
from nitrate_cli.api.options import INTERVAL, Day
from nitrate_cli.api.pond import PondTable
from nitrate_cli.api.pond_options import Names
from nitrate_cli.api.pond_results import for_each
from nitrate_cli.api.results import Columns, Part, Results
from nitrate_cli.errors import Code, OptionError, quoted
from nitrate_cli.logbook.kind import marks_a_logbook
from nitrate_cli.ponds import contests
from nitrate_cli.ponds.baseline import Design, Predictions
from nitrate_cli.ponds.choices import RIVALS, Progress, Protocol, TaskName, no_progress
from nitrate_cli.ponds.learners import MOST_LAGS
from nitrate_cli.ponds.scores import Score, Verdict, score, verdict
from nitrate_cli.tables.dates import iso_text
from nitrate_cli.tanks.status import Kind
from nitrate_cli.words import listed

_OURS = {Kind.LOGBOOK: "filter", Kind.POND: "state-space"}
_COUNTS = {
    "warm_up": (1, 500_000),
    "runs": (1, 10_000),
    "lags": (0, MOST_LAGS),
    "trees": (1, 10_000),
    "search": (0, 1000),
    "ahead": (1, 1000),
}


@dataclass(frozen=True)
class Scored(Part):
    """One tank's or pond's contest."""

    name: str | None
    design: Design
    predictions: list[Predictions]
    left_out: list[str]  # variables with too few values
    gives_predictions: bool  # as its columns, in place of the scores

    @cached_property
    def scores(self) -> list[Score]:
        return [score(each) for each in self.predictions]

    @cached_property
    def verdict(self) -> Verdict | None:
        return verdict(self.predictions)

    def columns(self) -> Columns:
        if self.gives_predictions:
            return self.prediction_columns()
        return dict(zip(Score._fields, zip(*self.scores, strict=True), strict=True))

    def prediction_columns(self) -> Columns:
        found = self.predictions
        predicted, low, high = np.hstack([each.band for each in found]).tolist()
        return {
            "date": [iso_text(when, p.task.timed) for p in found for when in p.task.times[p.rows]],
            "variable": [each.task.variable for each in found for _ in each.rows],
            "model": [each.model for each in found for _ in each.rows],
            "observed": np.concatenate([each.task.target[each.rows] for each in found]).tolist(),
            "predicted": predicted,
            "low": low,
            "high": high,
        }


def implied_kind(
    models: Names | None, target: Iterable[str], using: Iterable[str], task: str, averaged: bool
) -> Kind | None:
    """The kind of file that these options are meant for, if only one."""
    names, others = _model_names(models), not all(map(marks_a_logbook, target))
    if others or using or averaged or task == TaskName.ESTIMATE or _OURS[Kind.POND] in names:
        return Kind.POND
    return Kind.LOGBOOK if _OURS[Kind.LOGBOOK] in names else None


def baseline(
    source: Logbook | PondTable,
    as_of: Day | None = None,
    *,
    models: Names | None = None,
    target: Names = (),
    using: Names = (),
    task: str = TaskName.FORECAST,
    protocol: str = Protocol.WALK_FORWARD,
    warm_up: int | None = None,
    runs: int = 100,
    lags: int | None = None,
    trees: int | None = None,
    search: int = 0,
    ahead: int = 1,
    predictions: bool = False,
    interval: float | str = INTERVAL,
    seed: int = 0,
    progress: Progress = no_progress,
) -> Results[Scored]:
    """Every model is scored on the same rows."""
    for (option, span), count in zip(
        _COUNTS.items(), (warm_up, runs, lags, trees, search, ahead), strict=True
    ):
        if count is not None:
            options.count(option, count, *span)
    names, share = _checked_models(models, source.kind), options.share("interval", interval)
    walk = options.choice("protocol", protocol, Protocol) is Protocol.WALK_FORWARD
    estimating = options.choice("task", task, TaskName) is TaskName.ESTIMATE
    if estimating and ahead > 1:
        what = "an estimate is made from its own row, and not ahead."
        raise OptionError("ahead", what, "Leave out --ahead or --task estimate.", Code.CONFLICT)
    design = Design(names, walk, 0, runs, lags, trees, search, pond_options.seed(seed), ahead)

    if isinstance(source, Logbook):
        log = source.tested(as_of)
        entered = [contests.of_tank(source.name, t, source.model, share, ahead) for t in log.tanks]
        notices = log.notices
    else:
        farm = source.measured(as_of)
        chosen = [pond_options.chosen(source.name, each, farm) for each in (target, using)]
        ponds, notices = (pond.averaged(source.every) for pond in farm.ponds), farm.notices
        entered = [
            contests.of_pond(p, chosen[0], chosen[1], estimating, share, ahead) for p in ponds
        ]

    def run(contest: contests.Contest) -> Scored:
        own = design._replace(warm_up=warm_up or (20 if contest.rows >= 25 else 10))
        return Scored(contest.name, own, *contest.run(own, progress), predictions)

    return for_each(entered, run, notices)


def _model_names(models: Names | None) -> list[str]:
    text = models if isinstance(models, str) else " ".join(models or ())
    return list(dict.fromkeys(text.lower().replace(",", " ").split()))


def _checked_models(models: Names | None, kind: Kind) -> list[str]:
    known, names = [*RIVALS, _OURS[kind]], _model_names(models)
    if unknown := [name for name in names if name not in known]:
        what = f"{quoted(unknown[0])} is not a model for a {kind}."
        raise OptionError("models", what, f"Use {listed(known, 'or')}.", Code.UNKNOWN)
    return names or known
