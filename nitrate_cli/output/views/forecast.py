"""`forecast`: a row for each day ahead."""

from nitrate_cli.api.tank_results import TankForecast
from nitrate_cli.output.result import Block, Grid, Paragraph
from nitrate_cli.output.sketch import sketch
from nitrate_cli.output.views.answer import answer_view, assumptions, doubts
from nitrate_cli.output.views.status import danger_view
from nitrate_cli.rounding import chance, day_name, estimate_and_range
from nitrate_cli.tanks import remarks
from nitrate_cli.words import listed

_DAILY_ROWS = 31
_MEDIAN_DOUBTS = "Until a retest, go by nitrate_high and p_above: the column nitrate doubts it."


def forecast_view(found: TankForecast) -> list[Block]:
    if found.level.high is None:  # off the chart, no number ahead means anything
        return list(answer_view(found))
    asides = [*assumptions(found), *vagueness(found)]
    if not found.ahead.changes:
        asides.append("Try a change with --change 30% --every 7.")
    return [
        *answer_view(found),
        *likely_swatches(found),
        sketch(found),
        forecast_grid(found),
        Paragraph(" ".join(asides), "aside"),
    ]


def cautions(found: TankForecast) -> list[str]:
    """What a bare table of numbers would leave unsaid."""
    level = found.level
    unsupported = [level.text] * (level.high is None or found.standing.taken_on_trust)
    return [
        *(line.text for line in danger_view(found.status)),
        *unsupported,
        *[_MEDIAN_DOUBTS] * found.standing.taken_on_trust,
        *doubts(found),
        *vagueness(found),
        *remarks.habits(found.standing),
    ]


def likely_swatches(found: TankForecast) -> list[Paragraph]:
    swatches = [f"{label} ({chance(p)})" for label, p in found.swatches[:3] if p >= 0.05]
    if not swatches or found.status.next_test == found.status.day:  # it would sway that test
        return []
    return [Paragraph(f"A test now would most likely read {listed(swatches, 'or')}.")]


def forecast_grid(found: TankForecast) -> Grid:
    standing, ahead, interval = found.standing, found.ahead, found.interval
    high, low = standing.limit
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


def vagueness(found: TankForecast) -> list[str]:
    if found.level.rate is None:
        return ["Until the rate is known, the days ahead are only a guess from other tanks."]
    day = found.ahead.vague_from(found.standing.limit.high)
    if day is None:
        return []
    return [
        f"From {day_name(day, year=True)} the range is wider than the limit itself, so the "
        "forecast stops being informative there."
    ]
