"""`pond forecast`: any danger, the coming day's lows and highs, and then each day."""

import numpy as np

from nitrate_cli.api.pond_results import PondAhead
from nitrate_cli.output.cells import shortened
from nitrate_cli.output.result import Block, Grid, Paragraph
from nitrate_cli.output.views.status import danger_view, standing_view
from nitrate_cli.ponds.forecast import Moment, PondForecast
from nitrate_cli.ponds.limits import Bound
from nitrate_cli.ponds.pond import DAY, moment_name
from nitrate_cli.rounding import day_name, significant
from nitrate_cli.words import listed

_PAST_A_LIMIT = "!"


def pond_forecast_view(part: PondAhead) -> list[Block]:
    return [*pond_summary(part), *pond_days(part), *limits_view(part)]


def pond_summary(part: PondAhead) -> list[Block]:
    status = part.status
    told = [*danger_view(status), *standing_view(status, status.remarks)]
    return [*told, *glance_view(part)]


def glance_view(part: PondAhead) -> list[Block]:
    """Each variable's latest reading, and its low and high in the first day forecast."""
    timed = part.ahead is not None and part.ahead.pond.timed
    is_once_a_day = part.ahead is not None and part.ahead.pond.usual_gap > 0.8 * DAY
    rows = []
    for variable, when, latest, lowest, highest in part.glances:
        taken = f"{when.day} {when:%b}" + f" {when:%H:%M}" * part.pond.timed
        if when.year != part.status.day.year and (part.status.day - when.date()).days > 120:
            taken = f"{when.day} {when:%b %Y}"
        cells = [shortened(variable, 20), significant(latest, 4), taken]
        if lowest is None or highest is None:
            cells += [""] * (3 if is_once_a_day else 4)
        elif is_once_a_day:
            cells += [*lowest.written, moment_name(lowest.when, timed)]
        else:
            for each in (lowest, highest):
                cells += [each.written[0], f"{each.when:%a %H:%M}"]
        rows.append(cells)
    if not rows:
        return []
    if not any(each.lowest for each in part.glances):
        return [Grid(("Variable", "Latest", "On"), [row[:3] for row in rows], "<><")]
    if is_once_a_day:
        headers = ("Variable", "Latest", "On", "Next", f"{part.interval:.0%} range", "On")
        return [Grid(headers, rows, "<><>><")]
    return [Grid(("Variable", "Latest", "On", "Next low", "At", "High", "At"), rows, "<><><><")]


def pond_days(part: PondAhead) -> list[Block]:
    if (ahead := part.ahead) is None or not ahead.pond.variables:
        return []
    first, last = (moment_name(ahead.times[at], ahead.pond.timed, year=True) for at in (0, -1))
    span = f"for {first}" if first == last else f"from {first} to {last}"
    blocks: list[Block] = [Paragraph(f"Forecast {span}.", "lead")]
    for variable in ahead.pond.variables:
        bounds = [bound for bound in part.bounds if bound.variable == variable]
        blocks += [Paragraph(variable, "heading"), _days(ahead, variable, bounds, part.interval)]
    if len(ahead.times) > 2 * ahead.times.normalize().nunique():
        aside = "Each day's low and high are shown. --format csv has every step."
        blocks.append(Paragraph(aside, "aside"))
    return blocks


def limits_view(part: PondAhead) -> list[Block]:
    limits = [
        f"{bound.variable} at {'most' if bound.is_most else 'least'} {significant(bound.level, 4)}"
        + " (assumed)" * bound.assumed
        for bound in part.bounds
    ]
    key = f" {_PAST_A_LIMIT} marks a forecast past one." * bool(
        part.ahead and part.ahead.pond.variables
    )
    return [Paragraph(f"Limits: {listed(limits)}.{key}", "aside")] if limits else []


def _days(ahead: PondForecast, variable: str, bounds: list[Bound], interval: float) -> Grid:
    days, timed = ahead.times.normalize(), ahead.pond.timed

    def cells(moment: Moment) -> list[str]:
        value, span = moment.written
        mark = f"{_PAST_A_LIMIT} " * any(bound.is_passed_by(moment.value) for bound in bounds)
        return [mark + value, span, *[f"{moment.when:%H:%M}"] * timed]

    is_once_a_day, group = days.is_unique, [f"{interval:.0%} range", *["At"] * timed]
    rows = []
    shown, counts = days.unique(), days.value_counts()
    # The forecast may end before its last day's low or high.
    for day in shown[: -1 if counts[shown[-1]] < counts.max() and len(shown) > 2 else None]:
        lowest, highest = ahead.extremes(variable, np.flatnonzero(days == day))
        rows.append([day_name(day), *cells(lowest), *([] if is_once_a_day else cells(highest))])
    headers = ["Date", *(["Value", *group] if is_once_a_day else ["Low", *group, "High", *group])]
    return Grid(headers, rows, "<" + ">" * (len(headers) - 1))
