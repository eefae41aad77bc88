"""A tank's page. It draws no more than the log supports."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from math import inf

from nitrate_cli.api.overview import Series, TankOverview
from nitrate_cli.api.tank_results import TankForecast, TankPlan
from nitrate_cli.api.trials import Tried
from nitrate_cli.inference.filter import Flag
from nitrate_cli.logbook.entries import Entry
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import Change, Test
from nitrate_cli.output.curves import future_curve, outlook_curve
from nitrate_cli.output.pages.chart import Band, Chart, Reading
from nitrate_cli.output.pages.page import Figure, Figures, Page, Section
from nitrate_cli.output.result import Block, Paragraph
from nitrate_cli.output.views.answer import answer_view, assumptions, doubts
from nitrate_cli.output.views.forecast import forecast_grid, vagueness
from nitrate_cli.output.views.plan import advice_view, routines_view
from nitrate_cli.output.views.status import alert_view, danger_view
from nitrate_cli.rounding import dated, day_name, estimate_and_range, significant
from nitrate_cli.tanks.checks import AfterChanges, Predictions

_FEWEST_CHARTED, _MOST_CHARTED = 3, 60
_NITRATE = "Nitrate, ppm"


def tank_page(found: TankOverview) -> Page:
    status, ahead = found.status, found.forecast
    remarks = [Paragraph(text, "aside") for text in (found.plan or status).remarks]
    if not (ahead and found.plan):
        summary = [Paragraph(status.summary)] if status.summary else []
        return Page(status, [], summary + remarks, [*_old_tests(found), *_others(found)])
    sections = list(_others(found))
    if len(found.answer.tank.tests) > 1:
        sections.insert(0, Section(_NITRATE, _nitrate_blocks(ahead)))
    if routines := routines_view(found.plan):
        sections.append(Section("Routines that would hold", routines, folded=True))
    if _is_foreseeable(ahead):
        sections.append(Section("Day by day", [forecast_grid(ahead)], folded=True))
    is_plain = _is_foreseeable(ahead) and not ahead.standing.taken_on_trust
    outlook = ahead.level.trend if is_plain else f"{ahead.level.text} {ahead.level.trend}"
    warnings = [*doubts(ahead), *(_failed_checks(*found.checks) if found.checks else ())]
    said = [Paragraph(outlook), *(Paragraph(text, "warning") for text in warnings)]
    return Page(status, _headline(ahead), said + remarks, sections)


def trial_blocks(found: Tried | TankPlan) -> list[Block | Chart]:
    """What follows the alerts, which lead the page."""
    if isinstance(found, TankPlan):
        return [each for each in advice_view(found) if each not in alert_view(found.status)]
    ahead, most = found
    blocks: list[Block | Chart] = []
    if (change := ahead.ahead.changes.get(ahead.status.day)) and change.share > most + 1e-9:
        day = day_name(ahead.status.day)
        text = f"That is more than is safe for this tank. On {day}, change at most {most:.0%}."
        blocks.append(Paragraph(text, "danger"))
    if not _is_foreseeable(ahead):
        text = f"{ahead.level.text} {ahead.level.trend} So what this would do cannot be told."
        return [*blocks, Paragraph(text, "warning")]
    return [*blocks, *_nitrate_blocks(ahead)]


def _is_foreseeable(found: TankForecast) -> bool:
    return found.level.high is not None and found.level.rate is not None


def _nitrate_blocks(found: TankForecast) -> list[Block | Chart]:
    """The chart, and when the limit would be passed."""
    if not _is_foreseeable(found):
        return [_nitrate_chart(found)]
    told = {*(each.text for each in danger_view(found.status)), *doubts(found)}
    told |= {found.level.text, found.level.trend}
    crossings = [each for each in answer_view(found) if each.text not in told]
    asides = " ".join([assumptions(found)[0], *vagueness(found)])
    return [_nitrate_chart(found), *crossings, Paragraph(asides, "aside")]


def _headline(found: TankForecast) -> list[Figure]:
    level, standing = found.level, found.standing
    details = ["off the chart"]
    if level.high is not None:
        _, ends = estimate_and_range(level.nitrate, level.low, level.high)
        details = [f"estimate for {day_name(standing.day)}", f"{found.interval:.0%} range {ends}"]
    whose = "your own" if standing.tank.settings.limit else "assumed"
    return [
        Figure("Nitrate", level.brief, "ppm", details),
        Figure("Limit", _span(standing.limit), "ppm", [whose]),
    ]


def _nitrate_chart(found: TankForecast) -> Chart:
    standing, track = found.standing, found.past
    tests = [
        _reading(entry, test, flag is Flag.SUSPECT)
        for entry, flag in zip(track.entries, track.flags, strict=True)
        if isinstance(test := entry.action, Test) and not test.of_tap
    ]
    tests = tests or [_reading(standing.tested, standing.test)]
    changes = [e.when for e in track.entries if isinstance(e.action, Change) and not e.habitual]
    band = _band(found)
    if band:
        tried = (day for day in found.ahead.days if day in found.ahead.changes)
        changes += [standing.start + (day - standing.day) for day in tried]
    first = min([tests[0].when, *(band.times[:1] if band else ())])
    return Chart(
        _NITRATE,
        f"A chart of the recent nitrate tests. {found.level.text} {found.level.trend}",
        tests,
        standing.start,
        band,
        f"estimate, {found.interval:.0%} range",
        _edges(standing.limit),
        [when for when in changes if when >= first],
        from_zero=True,
    )


def _band(found: TankForecast) -> Band | None:
    standing = found.standing
    if found.level.high is None:
        return None
    # The past was filtered as if a doubted high test were wrong, so it would draw too low.
    curve = future_curve(standing, found.ahead) if standing.taken_on_trust else outlook_curve(found)
    end = datetime.max if _is_foreseeable(found) else standing.start
    count = sum(when <= end for when in curve.times)
    return Band(curve.times[:count], *curve.nitrate[:, :count].tolist()) if count > 1 else None


def _old_tests(found: TankOverview) -> Iterator[Section]:
    """Of a tank that has no estimate, being closed or long untested."""
    tests = [_reading(entry, test) for entry, test in found.answer.tank.tests[-_MOST_CHARTED:]]
    if len(tests) > 1 and (standing := found.answer.standing):
        first, last = (day_name(each.when, year=True) for each in (tests[0], tests[-1]))
        span = f"tests from {first} to {last}."
        limits = _edges(standing.limit)
        chart = Chart(
            _NITRATE, f"A chart of {span}", tests, tests[-1].when, limits=limits, from_zero=True
        )
        yield Section(_NITRATE, [chart, Paragraph(f"These are the {span}", "aside")])


def _reading(entry: Entry, test: Test, doubted: bool = False) -> Reading:
    return Reading(entry.when, test.face_value, test.low, test.high, doubted)


def _others(found: TankOverview) -> Iterator[Section]:
    today = found.status.day
    if found.others:
        yield Section("Other tests", [Figures([_latest(each, found) for each in found.others])])
    now = datetime.combine(today, time.min)
    if charts := [_chart(s, now) for s in found.others if len(s.readings) >= _FEWEST_CHARTED]:
        yield Section("Other tests over time", charts, folded=True)


def _latest(series: Series, found: TankOverview) -> Figure:
    parameter, latest = series.parameter, series.readings[-1]
    value = ("", ">", "<")[latest.bound] + significant(latest.value, 4)
    details = [dated(latest.when.date(), found.status.day)]
    details += [f"limit {_span(series.limit)}"] if series.limit else []
    flag = ("", "too high", "too low")[series.side]
    return Figure(parameter.label, value, parameter.unit, details, flag)


def _chart(series: Series, now: datetime) -> Chart:
    parameter, shown = series.parameter, series.readings[-_MOST_CHARTED:]
    values = [each.value or 0 for each in shown]
    return Chart(
        ", ".join(filter(None, [parameter.label, parameter.unit])),
        f"A chart of {parameter.label}, lately from {min(values):g} to {max(values):g}.",
        [Reading.exact(each.when, value) for each, value in zip(shown, values, strict=True)],
        min(now, shown[-1].when + timedelta(weeks=8)),
        limits=_edges(series.limit),
        joined=True,
    )


def _failed_checks(predictions: Predictions, after_changes: AfterChanges) -> Iterator[str]:
    if predictions.fired and abs(predictions.bias) > abs(predictions.overreach):
        side = "higher" if predictions.bias > 0 else "lower"
        yield f"Your tests keep reading {side} than forecast, so trust them over the estimate."
    elif predictions.fired and predictions.overreach > 0:
        yield (
            "Your tests jump about more than the ranges allow. Check the kit's expiry date, and "
            "log every change and dose."
        )
    if after_changes.fired:
        less = "less" if (after_changes.score or 0) > 0 else "more"
        yield (
            f"Water changes seem to remove {less} nitrate than the log says. Check the tank's "
            "volume and water height, and test the tap."
        )


def _edges(limit: Limit | None) -> list[float]:
    return [edge for edge in limit or () if edge is not None and edge != inf]


def _span(limit: Limit) -> str:
    if limit.low is None:
        return f"{limit.high:g}"
    return f"at least {limit.low:g}" if limit.high == inf else f"{limit.low:g} to {limit.high:g}"
