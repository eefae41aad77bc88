"""`forecast`: a row for each day ahead."""

from nitrate_cli.output.result import Block, Columns, Grid, Paragraph
from nitrate_cli.output.sketch import sketch
from nitrate_cli.output.views.answer import answer
from nitrate_cli.output.views.track import estimate_columns
from nitrate_cli.rounding import chance, day_name, estimate_and_range
from nitrate_cli.tanks.forecast import Forecast, next_swatches
from nitrate_cli.tanks.standing import Standing
from nitrate_cli.words import listed

_DAILY_ROWS = 31


def forecast_columns(ahead: Forecast) -> Columns:
    rate = estimate_columns("rate", ahead.rate)
    del rate["rate_sd"]
    return {
        "date": [day.isoformat() for day in ahead.days],
        **estimate_columns("nitrate", ahead.nitrate),
        **rate,
        "p_above": ahead.p_above.round(12).tolist(),
        "p_below": ahead.p_below.round(12).tolist(),
    }


def forecast_view(present: Standing, ahead: Forecast, interval: float) -> list[Block]:
    return [
        *answer(present, interval, ahead.changes),
        *next_test(present),
        sketch(present, ahead, interval),
        forecast_grid(present, ahead, interval),
        *(Paragraph(text, "aside") for text in (assumption(ahead), *vagueness(present, ahead))),
    ]


def next_test(present: Standing) -> list[Paragraph]:
    swatches = [f"{label} ({chance(p)})" for label, p in next_swatches(present)[:3] if p >= 0.05]
    if present.is_stale or not swatches:
        return []
    return [Paragraph(f"A test now would most likely read {listed(swatches, 'or')}.")]


def forecast_grid(present: Standing, ahead: Forecast, interval: float) -> Grid:
    high, low = present.limit
    headers = ["Date", "Nitrate", f"{interval:.0%} range", f"Over {high:g}"]
    headers += [f"Under {low:g}"] if low else []
    last = len(ahead.days) - 1
    rows = []
    for at, day in enumerate(ahead.days):
        change = ahead.changes.get(day)
        if last <= _DAILY_ROWS or at % 7 == 0 or at == last or change:
            chances = [ahead.p_above[at], ahead.p_below[at]][: len(headers) - 3]
            note = [f"after {change.share:.0%} change" if change else ""] if ahead.changes else []
            level = estimate_and_range(*ahead.nitrate.at(at), ahead.nitrate.usual_width)
            rows.append([day_name(day), *level, *map(chance, chances), *note])
    align = "<" + ">" * (len(headers) - 1)
    return Grid([*headers, ""], rows, align + "<") if ahead.changes else Grid(headers, rows, align)


def assumption(ahead: Forecast) -> str:
    if ahead.changes:
        return "This assumes that no other water is changed."
    return "This assumes that no water is changed. Try one with --change 30% --every 7."


def vagueness(present: Standing, ahead: Forecast) -> list[str]:
    day = ahead.vague_from(present.limit.high)
    if day is None:
        return []
    return [
        f"From {day_name(day, year=True)} the range is wider than the limit itself, so the "
        "forecast stops being informative there."
    ]
