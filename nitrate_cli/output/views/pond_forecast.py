"""`pond forecast`: the days ahead, and alerts."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from nitrate_cli.output.cells import shortened
from nitrate_cli.output.result import Block, Columns, Grid, Paragraph
from nitrate_cli.ponds.alert import Bound, Expected, Measured, PondTrouble, Silent
from nitrate_cli.ponds.forecast import PondForecast
from nitrate_cli.rounding import day_name, estimate_and_range, significant
from nitrate_cli.tables.dates import iso_text


def pond_forecast_columns(ahead: PondForecast | None) -> Columns:
    if ahead is None:
        return {name: [] for name in ("date", "variable", "value", "low", "high")}
    variables = ahead.pond.variables
    value, low, high = ahead.band.reshape(3, -1).tolist()
    return {
        "date": [iso_text(when, ahead.pond.timed) for when in ahead.times for _ in variables],
        "variable": variables * len(ahead.times),
        "value": value,
        "low": low,
        "high": high,
    }


def pond_forecast_view(
    ahead: PondForecast, found: Sequence[PondTrouble], interval: float
) -> list[Block]:
    blocks = pond_summary(ahead, found, interval)
    days = ahead.times.normalize()
    for column, variable in enumerate(ahead.pond.variables):
        rows = []
        for day in days.unique():
            steps = np.flatnonzero(days == day)
            values = ahead.band[0, steps, column]
            lowest, highest = int(steps[values.argmin()]), int(steps[values.argmax()])
            extremes = sorted({lowest, highest}) if len(steps) > 2 else steps.tolist()
            cells = [cell for step in extremes for cell in _cells(ahead, step, column)]
            rows.append([day_name(day), *cells])
        width = max(map(len, rows))
        group = ["Time"] * ahead.pond.timed + ["Value", f"{interval:.0%} range"]
        headers = ["Date", *group * (width // len(group))]
        padded = [row + [""] * (width - len(row)) for row in rows]
        blocks += [Paragraph(variable, "heading"), Grid(headers, padded, "<" + ">" * (width - 1))]
    if len(ahead.times) > 2 * len(days.unique()):
        blocks.append(
            Paragraph("Each day's low and high are shown. --format csv has every step.", "aside")
        )
    return blocks


def pond_summary(ahead: PondForecast, found: Sequence[PondTrouble], interval: float) -> list[Block]:
    pond = ahead.pond
    rows = [
        [
            shortened(variable, 30),
            significant(pond.frame[variable].dropna().iloc[-1]),
            *estimate_and_range(*ahead.band[:, 0, column]),
        ]
        for column, variable in enumerate(pond.variables)
    ]
    first, last = (
        _moment(when, pond.timed, year=True) for when in (ahead.times[0], ahead.times[-1])
    )
    return [
        Paragraph(
            f"Forecast for {first}." if first == last else f"Forecast from {first} to {last}.",
            "lead",
        ),
        *pond_alert_view(found, pond.timed),
        Grid(("Variable", "Latest", "Next", f"{interval:.0%} range"), rows, "<>>>"),
    ]


def pond_alert_view(found: Sequence[PondTrouble], timed: bool) -> list[Paragraph]:
    return [Paragraph(_trouble_text(trouble, timed), "warning") for trouble in found]


def _trouble_text(trouble: PondTrouble, timed: bool) -> str:
    match trouble:
        case Measured(bound, when, value):
            return (
                f"{bound.variable} measured {value:g} on {_moment(when, timed)}, {_beyond(bound)}. "
                "Retest now, and act if it holds."
            )
        case Expected(bound, when, value):
            return (
                f"{bound.variable} is at risk of being {_beyond(bound)} on {_moment(when, timed)} "
                f"(forecast {significant(value)})."
            )
        case Silent(variable, since):
            what = f"The last {variable} reading" if variable else "The table's last row"
            return f"{what}, on {day_name(since, year=True)}, is too old to go by."


def _beyond(bound: Bound) -> str:
    return f"{'above the maximum' if bound.is_most else 'below the minimum'} of {bound.level:g}"


def _moment(when: datetime, timed: bool, year: bool = False) -> str:
    return day_name(when, year) + f" {when:%H:%M}" * timed


def _cells(ahead: PondForecast, step: int, column: int) -> list[str]:
    clock = [f"{ahead.times[step]:%H:%M}"] * ahead.pond.timed
    value, low, high = ahead.band[:, :, column]
    return [*clock, *estimate_and_range(value[step], low[step], high[step], min(high - low))]
