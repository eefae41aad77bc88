"""A pond's page: the coming low of oxygen, each latest reading, and the week ahead."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import compress

from nitrate_cli.api.pond_results import Glance, PondAhead
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.output.pages.chart import Band, Chart, Reading
from nitrate_cli.output.pages.page import Figure, Figures, Page, Section
from nitrate_cli.output.result import Block, Grid
from nitrate_cli.output.views.pond_forecast import limits_view, pond_days
from nitrate_cli.output.views.status import standing_view
from nitrate_cli.ponds.pond import moment_name
from nitrate_cli.rounding import dated, significant

_MOST_CHARTED = 400
_DAWN = timedelta(hours=6)
_COLUMNS_OF_THE_LOW = 4  # its day, value, range and time


def pond_page(part: PondAhead) -> Page:
    status, oxygens = part.status, part.pond.measuring(Parameter.OXYGEN)
    glances = sorted(part.glances, key=lambda each: each.variable not in oxygens)
    if status.closed:
        part = replace(part, ahead=None)
    headline = list(_coming_lows(part, [each for each in glances if each.variable in oxygens]))
    outlook = standing_view(status, [*status.remarks, *part.notices])
    days = pond_days(part)
    grids = [block for block in days if isinstance(block, Grid)]
    by_variable = dict(zip(part.ahead.pond.variables if part.ahead else (), grids, strict=True))

    sections, others = [], []
    for glance in glances:
        chart = _chart(part, glance)
        if glance.variable in oxygens and (grid := by_variable.get(glance.variable)):
            sections.append(Section(glance.variable, [chart, _lows(part, grid)]))
        else:
            others.append(chart)
    if glances:
        latest: list[Block | Figures] = [Figures([_latest(part, each) for each in glances])]
        sections.append(Section("Latest readings", latest))
    if others:
        sections.append(Section("The days ahead" if days else "Over time", others))
    if days:
        sections.append(Section("Day by day", [*days, *limits_view(part)], folded=True))
    return Page(status, headline, outlook, sections)


def _coming_lows(part: PondAhead, oxygens: list[Glance]) -> Iterator[Figure]:
    """A table that has gone quiet has none: its forecast is of days that are past."""
    for variable, _, _, lowest, _ in oxygens:
        if lowest and part.ahead and not part.is_late:
            when = moment_name(lowest.when, part.ahead.pond.timed)
            flag = _flag(part, variable, lowest.value)
            yield Figure(variable, lowest.written[0], "", [f"forecast for {when}"], flag)


def _latest(part: PondAhead, glance: Glance) -> Figure:
    variable, when, value, lowest, _ = glance
    details = [dated(when.date(), part.status.day) + f" {when:%H:%M}" * part.pond.timed]
    if not lowest:
        details.append("may be stuck" if variable in part.stuck else "too few to forecast")
    return Figure(variable, significant(value, 4), "", details, _flag(part, variable, value))


def _flag(part: PondAhead, variable: str, value: float) -> str:
    for bound in part.bounds:
        if bound.variable == variable and bound.is_passed_by(value):
            return "too high" if bound.is_most else "too low"
    return ""


def _lows(part: PondAhead, days: Grid) -> Grid:
    """A day whose dawn is not in the forecast is left out: its low would only reassure."""
    assert part.ahead
    clocks = part.ahead.times.to_series().groupby(part.ahead.times.normalize())
    first, last = (ends - ends.index for ends in (clocks.min(), clocks.max()))
    has_dawn = (first <= max(first.min(), _DAWN)) & (last >= min(last.max(), _DAWN))
    shown = _COLUMNS_OF_THE_LOW
    rows = [row[:shown] for row in compress(days.rows, has_dawn)]
    return Grid(days.headers[:shown], rows, days.align[:shown])


def _chart(part: PondAhead, glance: Glance) -> Chart:
    variable, ahead, band = glance.variable, part.ahead, None
    readings, now = part.pond.readings(variable), part.pond.times[-1]
    if ahead and variable in ahead.pond.variables:
        readings = ahead.pond.readings(variable)  # a sensor's are averaged
        span = max(ahead.times[-1] - now, 6 * ahead.pond.usual_gap)
        readings = readings[readings.index >= readings.index[-1] - span]
        values = ahead.band[:, :, ahead.pond.variables.index(variable)].tolist()
        times = [readings.index[-1].to_pydatetime(), *ahead.times.to_pydatetime()]
        band = Band(times, *([readings.iloc[-1], *line] for line in values))
    readings = readings.iloc[-_MOST_CHARTED:]
    times = [when.to_pydatetime() for when in readings.index]
    return Chart(
        variable,
        f"A chart of {variable}, lately from {readings.min():.3g} to {readings.max():.3g}.",
        list(map(Reading.exact, times, readings.tolist())),
        now.to_pydatetime(),
        band,
        f"forecast, {part.interval:.0%} range",
        [bound.level for bound in part.bounds if bound.variable == variable],
        joined=True,
    )
