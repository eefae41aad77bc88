"""Recent history and the forecast, drawn in characters. It needs no colour."""

import math
from datetime import datetime, timedelta

import numpy as np

from nitrate_cli.api.tank_results import TankForecast
from nitrate_cli.model.actions import Change, Test
from nitrate_cli.output.curves import outlook_curve
from nitrate_cli.output.result import Drawing

_COLUMNS, _MOST_ROWS, _HISTORY_DAYS = 70, 12, 28


def sketch(found: TankForecast) -> Drawing:
    standing, ahead, interval, track = found.standing, found.ahead, found.interval, found.past
    curve = outlook_curve(found)
    first = max(curve.times[0], standing.start - timedelta(_HISTORY_DAYS))
    span = max(curve.times[-1] - first, timedelta(1))

    def column_of(moment: datetime) -> float:
        return (moment - first) / span * (_COLUMNS - 1)

    places = [column_of(moment) for moment in curve.times]
    value, low, high = (np.interp(range(_COLUMNS), places, line) for line in curve.nitrate)
    shown = [entry for entry in track.entries if entry.when >= first]
    tests = [
        (e.when, e.action.face_value)
        for e in shown
        if isinstance(e.action, Test) and not e.action.of_tap
    ]
    top = max([high.max(), *(level for _, level in tests)]) or standing.limit.high
    limits = [level for level in standing.limit if level and level < 3 * top]
    step = _round_step(max([top, *limits]) / _MOST_ROWS)
    rows = math.ceil(max([top, *limits]) / step) + 1

    canvas = np.full((rows, _COLUMNS), " ")
    for column in range(_COLUMNS):
        canvas[round(low[column] / step) : round(high[column] / step) + 1, column] = "░"
    for level in limits:
        canvas[round(level / step)] = "╌"
    canvas[(value / step).round().astype(int), range(_COLUMNS)] = "•"
    for moment, level in tests:
        canvas[round(level / step), round(column_of(moment))] = "o"

    axis = ["─"] * _COLUMNS
    axis[round(column_of(standing.start))] = "┬"
    changes = [entry.when for entry in shown if isinstance(entry.action, Change)]
    changes += [standing.start + (day - standing.day) for day in ahead.days if day in ahead.changes]
    for moment in changes:
        axis[round(column_of(moment))] = "▲"
    labels = [f"{row * step:g}" if row % 2 == 0 else "" for row in range(rows)]
    for level in limits:
        labels[round(level / step)] = f"{level:g}"
    lines = [f"{label:>6} │{''.join(row)}" for label, row in zip(labels, canvas, strict=True)]
    dates = _date_line({round(column_of(m)): m for m in (standing.start, first, first + span)})
    key = f"• estimate  ░ {interval:.0%} range  o test  ▲ water change" + "  ╌ limit" * bool(limits)
    return Drawing([*reversed(lines), f"   ppm └{''.join(axis)}", f"{'':8}{dates}", f"{'':8}{key}"])


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * digit for digit in (1, 2, 2.5, 5, 10) if power * digit >= least)


def _date_line(marks: dict[int, datetime]) -> str:
    """Each date under its column, unless an earlier one has taken the room."""
    line = " " * _COLUMNS
    for column, moment in marks.items():
        label = f"{moment.day} {moment:%b}"
        start = min(max(column - len(label) // 2, 0), _COLUMNS - len(label))
        if line[max(start - 1, 0) : start + len(label) + 1].isspace():
            line = line[:start] + label + line[start + len(label) :]
    return line
