"""A pond's charts."""

import textwrap
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.axes import Axes

from nitrate_cli.api.pond_results import Glance, PondAhead
from nitrate_cli.output.images import (
    CHANGE,
    ESTIMATE,
    INK,
    LIMIT,
    READING,
    Panel,
    date_axis,
    draw_band,
    legend_below,
    titled,
)
from nitrate_cli.ponds.forecast import Moment
from nitrate_cli.ponds.hours import CURVE_HOURS, BestHours, Cycle
from nitrate_cli.ponds.pond import moment_name
from nitrate_cli.rounding import significant

if TYPE_CHECKING:
    from nitrate_cli.api.pond_baseline import Scored
    from nitrate_cli.ponds.importance import Importance

_ROWS_DRAWN = 200
_RIVAL_LINES = {
    "forest": (CHANGE, "-"),
    "linear": (LIMIT, "-"),
    "network": ("#8e6bbf", "-"),
    "last": (INK, ":"),
    "yesterday": (INK, "--"),
}
_WEAKEST_ARROW = 0.04
_ARROW = {
    "arrowstyle": "-|>",
    "connectionstyle": "arc3,rad=0.15",
    "shrinkA": 16,
    "shrinkB": 18,
    "color": ESTIMATE,
    "alpha": 0.75,
}


def pond_panels(part: PondAhead) -> list[Panel]:
    """Each variable's recent readings, forecast and limits, with the coming low and high."""
    pond, ahead = part.pond, part.ahead
    if pond.frame.empty:
        return []
    span = 7 * pond.in_rounds().usual_gap
    end = ahead.times[-1] if ahead else pond.times[-1] + span / 7
    start = max(pond.times[-1] - 2 * max(end - pond.times[-1], span), pond.times[0] - span / 14)

    def draw(glance: Glance, axes: Axes) -> None:
        readings = pond.readings(glance.variable)
        recent = readings[readings.index >= min(start, glance.when)]
        size = 2.5 if len(recent) < 100 else 0
        axes.plot(recent.index, recent, "o-", color=READING, ms=size, lw=0.8)
        title = glance.variable[:45]
        if ahead and glance.lowest and glance.highest:
            draw_band(
                axes, ahead.times, ahead.band[:, :, ahead.pond.variables.index(glance.variable)]
            )
            title += _extremes(glance.lowest, glance.highest, ahead.pond.timed)
        for bound in part.bounds:
            if bound.variable == glance.variable:
                axes.axhline(bound.level, color=LIMIT, lw=1, ls="--")
        axes.set(title=titled(part.name, title), xlim=(min(start, glance.when), end))
        date_axis(axes)

    return [Panel(partial(draw, glance), 1.8) for glance in part.glances]


def _extremes(lowest: Moment, highest: Moment, timed: bool) -> str:
    low, high = (
        f"{each.written[0]} on {moment_name(each.when, timed)}" for each in (lowest, highest)
    )
    return f": next {low}" if lowest == highest else f": next low {low}, high {high}"


def hours_panels(name: str | None, best: BestHours) -> list[Panel]:
    """The paper's daily curves, with the two hours that are advised."""

    def draw(cycle: Cycle, axes: Axes) -> None:
        faint = min(1, 12 / np.sqrt(len(cycle.hours)))
        axes.plot(cycle.hours, cycle.readings, "o", color=READING, ms=3, alpha=faint, mew=0)
        axes.plot(CURVE_HOURS, cycle.curve, color=ESTIMATE, lw=1.5)
        for hour in (best.first, best.second):
            axes.axvline(hour, color=CHANGE, lw=1, ls="--")
        title = f"{cycle.variable[:45]}: lowest at {cycle.lowest_hour:02}:00, highest at "
        axes.set(title=titled(name, f"{title}{cycle.highest_hour:02}:00"), xlim=(-0.3, 24.3))
        axes.set_xticks(range(0, 25, 3), [f"{hour:02}:00" for hour in range(0, 25, 3)])
        if cycle is best.cycles[-1]:
            axes.set_xlabel("Dots are readings, less any trend. Measure at the dashed hours.")

    return [Panel(partial(draw, cycle), 1.8) for cycle in best.cycles]


def baseline_panels(contest: "Scored") -> list[Panel]:
    """Each model's forecast beside what happened. Random splits are averaged, row by row."""
    scored = list(zip(contest.predictions, contest.scores, strict=True))

    def draw(variable: str, axes: Axes) -> None:
        own = [(found, score) for found, score in scored if score.variable == variable]
        task, rows = own[0][0].task, np.unique(own[0][0].rows)[-_ROWS_DRAWN:]
        times, size = task.times[rows], 3 if len(rows) < 100 else 0
        axes.plot(times, task.target[rows], "o-", color=READING, ms=size, lw=1.5, label="measured")
        for found, score in own:
            label, band = f"{found.model} (MAE {significant(score.mae)})", found.by_row(rows)
            if found.model in _RIVAL_LINES:
                colour, dashes = _RIVAL_LINES[found.model]
                axes.plot(times, band[0], color=colour, ls=dashes, lw=0.9, label=label)
            else:
                draw_band(axes, times, band, label)
        axes.set(title=titled(contest.name, variable[:45]))
        legend_below(axes)
        date_axis(axes)

    variables = dict.fromkeys(score.variable for score in contest.scores)
    return [Panel(partial(draw, variable), 3) for variable in variables]


def importance_panels(name: str | None, found: "Importance") -> list[Panel]:
    """The paper's graph: an arrow from i to j is as thick as i's importance for j."""

    def draw(axes: Axes) -> None:
        turns = 2 * np.pi * np.arange(len(found.variables)) / len(found.variables)
        places = np.column_stack([np.sin(turns), np.cos(turns)])
        for target, source in zip(*np.nonzero(found.weights >= _WEAKEST_ARROW), strict=True):
            if target != source:
                arrow = _ARROW | {"lw": 25 * found.weights[target, source]}
                axes.annotate("", tuple(places[target]), tuple(places[source]), arrowprops=arrow)
        axes.scatter(
            places[:, 0],
            places[:, 1],
            s=40 + 1600 * np.diag(found.weights),
            color=READING,
            zorder=3,
        )
        for variable, r2, (x, y) in zip(found.variables, found.r2, places, strict=True):
            label = f"{textwrap.fill(variable[:45], 18)}\nR² {r2:.2f}"
            axes.text(1.42 * x, 1.3 * y, label, ha="center", va="center", fontsize=9, color=INK)
        title = "What forecasts what. A dot's size is the variable's own past."
        axes.set(xlim=(-1.8, 1.8), ylim=(-1.55, 1.55), aspect="equal", title=titled(name, title))
        axes.axis("off")

    return [Panel(draw, 7.5)]
