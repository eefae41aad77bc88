"""A tank's charts."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.dates import date2num

from nitrate_cli.api.tank_results import TankCalibration, TankForecast
from nitrate_cli.inference.filter import Flag
from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import Change, Test
from nitrate_cli.output.curves import Curve, outlook_curve, past_curve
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
from nitrate_cli.tanks.track import Track


def track_panels(tank: Tank, track: Track, interval: float) -> list[Panel]:
    return _panels(tank.name, track, past_curve(track), tank.settings.limit, interval)


def forecast_panels(found: TankForecast) -> list[Panel]:
    standing, ahead, curve = found.standing, found.ahead, outlook_curve(found)
    start = standing.start
    planned = [start + (day - standing.day) for day in ahead.days if day in ahead.changes]
    return _panels(found.name, found.past, curve, standing.limit, found.interval, start, planned)


def calibration_panels(found: TankCalibration) -> list[Panel]:
    name, calibration = found.name, found.calibration

    def draw(axes: Axes) -> None:
        ranks = calibration.predictions.ranks
        axes.hist(ranks, bins=10, range=(0, 1), color=ESTIMATE, alpha=0.7, rwidth=0.92)
        even, spread = len(ranks) / 10, 1.645 * np.sqrt(len(ranks) * 0.09)
        axes.axhspan(
            max(even - spread, 0), even + spread, color=INK, alpha=0.18, lw=0, label="if honest"
        )
        axes.set(xlim=(0, 1), ylabel="tests", title=titled(name, "Readings against predictions"))
        axes.set_xticks([0.05, 0.5, 0.95], ["far below", "as predicted", "far above"])
        legend_below(axes)

    return [*track_panels(found.tank, found.track, found.interval), Panel(draw, 2.8)]


def _panels(
    name: str | None,
    track: Track,
    curve: Curve,
    limit: Limit | None,
    interval: float,
    start: datetime | None = None,
    planned: Sequence[datetime] = (),
) -> list[Panel]:
    changes = [entry.when for entry in track.entries if isinstance(entry.action, Change)]
    margin = max((curve.times[-1] - curve.times[0]) / 60, timedelta(hours=12))

    def frame(axes: Axes, title: str) -> None:
        axes.set(title=title, xlim=(curve.times[0] - margin, curve.times[-1] + margin))
        date_axis(axes)
        if start:
            axes.axvline(_days([start])[0], color=INK, lw=0.8, ls=":")

    def draw_nitrate(axes: Axes) -> None:
        draw_band(axes, curve.times, curve.nitrate, label=f"estimate, {interval:.0%} range")
        top = _draw_tests(axes, track, float(curve.nitrate.max()))
        if marks := [*changes, *planned]:
            axes.plot(
                _days(marks),
                [0] * len(marks),
                "^",
                color=CHANGE,
                ms=5,
                clip_on=False,
                label="water change",
            )
        for at, level in enumerate(filter(None, limit or ())):
            if level < 3 * top:
                axes.axhline(level, color=LIMIT, lw=1, ls="--", label=None if at else "limit")
                top = max(top, level)
        axes.set_ylim(0, 1.08 * top)
        frame(axes, titled(name, "Nitrate, ppm"))
        legend_below(axes)

    def draw_rate(axes: Axes) -> None:
        draw_band(axes, curve.times, curve.rate)
        axes.axhline(0, color=INK, lw=0.8)
        frame(axes, "Net rate, ppm a week")

    return [Panel(draw_nitrate, 3.5), Panel(draw_rate, 1.9)]


def _draw_tests(axes: Axes, track: Track, top: float) -> float:
    """Each swatch as the interval that it stands for. Gives the highest level worth showing."""
    tests = [
        (entry.when, test.low, test.high, test.face_value, flag is Flag.SUSPECT)
        for entry, flag in zip(track.entries, track.flags, strict=True)
        if isinstance(test := entry.action, Test) and not test.of_tap
    ]
    if not tests:
        return top or 1
    times, *numbers = zip(*tests, strict=True)
    days, (lows, highs, values, suspect) = _days(times), np.array(numbers, float)
    top = max(top, values.max(), highs[np.isfinite(highs)].max(initial=0)) or 1
    mark = partial(axes.plot, ls="", color=READING)
    width = 3 if len(tests) < 80 else 1.5
    axes.vlines(days, lows.clip(min=0), highs.clip(max=2 * top), READING, lw=width, alpha=0.45)
    mark(days, values, marker="o", ms=width, label="test")
    if (doubted := suspect > 0).any():
        mark(days[doubted], values[doubted], marker="x", color=LIMIT, label="suspect")
    return float(top)


def _days(times: Sequence[datetime]) -> Any:
    return date2num(list(times))
