"""A pond's one answer: its alerts, its steps, and where its water stands."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import PurePath
from typing import NamedTuple

from nitrate_cli.errors import Problem, quoted
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.ponds import alerts
from nitrate_cli.ponds.advice import distinct_steps, in_words, to_start_with
from nitrate_cli.ponds.alerts import Expected, Measured, Missed, Silent, Trouble
from nitrate_cli.ponds.ammonia import FREE_AMMONIA
from nitrate_cli.ponds.closing import Closing, closing
from nitrate_cli.ponds.forecast import Outlook
from nitrate_cli.ponds.limits import Limits
from nitrate_cli.ponds.notes import InNote, dangers_in_notes
from nitrate_cli.ponds.pond import DAY, Pond, moment_name
from nitrate_cli.ponds.slides import Slide
from nitrate_cli.ponds.stuck import Stuck
from nitrate_cli.rounding import day_name, significant
from nitrate_cli.tanks.alerts import unread_alerts
from nitrate_cli.tanks.status import Kind, Status
from nitrate_cli.words import listed

_AROUND_DAWN = range(2, 10)  # hours


class Question(NamedTuple):
    now: datetime
    days: int
    risk: float
    interval: float
    problems: Sequence[Problem] = ()  # of limits, given as options, that fit no column


def pond_status(
    pond: Pond, outlook: Outlook | None, limits: Limits, stuck: Sequence[Stuck], asked: Question
) -> Status:
    """`stuck` are the spells that still last."""
    today, shut = asked.now.date(), closing(pond, asked.now)
    if outlook and pond.is_too_old(asked.now):
        outlook = None
    troubles = _troubles(pond, outlook, limits, stuck, asked)
    unread = [cell.problem for cell in alerts.unread_cells(pond, limits.bounds)]
    in_danger = unread or any(
        isinstance(each, Measured | InNote | Expected | Slide) for each in troubles
    )
    if shut and not (shut.in_doubt and in_danger):
        closed, summary = shut.day, f"Closed on {day_name(shut.day, True)}."
        troubles, problems = [], list(pond.problems)
    else:
        closed, summary = None, _doubt(pond, shut) if shut else _summary(pond, outlook, asked)
        problems = [*pond.problems, *unread, *asked.problems]

    told = sorted(
        (in_words(trouble, pond, today) for trouble in troubles),
        key=lambda each: (each[0].urgency, -each[0].severity),
    )
    found = [*(alert for alert, _ in told), *unread_alerts(pond.source, problems)]
    return Status(
        pond.name or PurePath(pond.source).stem,
        pond.source,
        Kind.POND,
        today,
        alerts=tuple(sorted(found, key=lambda alert: alert.urgency)),
        steps=distinct_steps([step for _, step in told if step]),
        summary=summary,
        remarks=() if closed else tuple(_remarks(pond, limits)),
        closed=closed,
        last_test=None if pond.frame.empty else pond.times[-1].date(),
        next_test=today
        if any(isinstance(each, Silent | Stuck | InNote | Measured | Missed) for each in troubles)
        else None,
    )


def _troubles(
    pond: Pond, outlook: Outlook | None, limits: Limits, stuck: Sequence[Stuck], asked: Question
) -> list[Trouble]:
    bounds, now = limits.bounds, asked.now
    found: list[Trouble] = [
        *alerts.measured(pond, bounds, now),
        *dangers_in_notes(pond, limits, now),
    ]
    if outlook:
        found += alerts.expected(pond, outlook, bounds, now, asked.days, asked.risk)
    if not (pond.frame.empty or pond.is_too_old(now)):
        found += alerts.sliding(pond, bounds, now.date() + timedelta(asked.days), asked.risk)
        found += stuck
    found += [*alerts.silent(pond, bounds, now), *alerts.unlimited(pond, limits)]
    if not any(isinstance(t, Measured) and t.bound.variable == FREE_AMMONIA for t in found):
        found += alerts.missed_peak(pond, bounds)
    return found


def _doubt(pond: Pond, shut: Closing) -> str:
    return (
        f"It is logged as closed on {day_name(shut.day)}, but may have held fish at that reading. "
        f"If it holds no fish, close it again {'at a later time' if pond.timed else 'a day later'}."
    )


def _summary(pond: Pond, outlook: Outlook | None, asked: Question) -> str:
    if pond.frame.empty:
        return ""
    oxygens = [name for name in pond.variables if pond.parameter(name) is Parameter.OXYGEN]
    oxygens = pond.measuring(Parameter.OXYGEN) or oxygens
    if outlook and (modelled := [name for name in oxygens if name in outlook.pond.variables]):
        ahead = outlook.forecast(asked.now, DAY, asked.interval)
        lows = {name: ahead.extremes(name)[0] for name in modelled}
        name = min(lows, key=lambda name: lows[name].value)
        value, span = lows[name].written
        when = moment_name(lows[name].when, ahead.pond.timed)
        what = "mean" if pond.timed and not ahead.pond.timed else "low"
        text = f"The coming {what} of {name} is about {value} ({span}), on {when}."
        if ahead.pond.timed and not ahead.times.hour.isin(_AROUND_DAWN).any():
            text += " It is usually lower at dawn, when this pond is not measured."
        return text
    last = pond.frame.iloc[-1].dropna()
    order = sorted(last.index, key=lambda name: name not in oxygens)
    readings = listed((f"{name} {significant(last[name], 4)}" for name in order), most=4)
    return f"The last row, on {moment_name(pond.times[-1], pond.timed)}, has {readings}."


def _remarks(pond: Pond, limits: Limits) -> Iterator[str]:
    for variable, lapses in limits.waived.items():
        if lapses and variable != FREE_AMMONIA:
            yield f"{to_start_with(variable)} has no limit until {day_name(lapses)} or restocking."
    for bound in limits.bounds:
        if bound.assumed and (quantity := pond.meanings[bound.variable]) and quantity.maybe_free:
            yield f"{quoted(bound.variable)} is given the limit for total ammonia."
    oxygens = (pond.readings(name).index[-6:] for name in pond.measuring(Parameter.OXYGEN))
    if not pond.timed and any(days.duplicated().sum() > 1 for days in oxygens):
        yield "Rows of one day have no times, so dawn cannot be forecast. Add the time to each."
    judged = {bound.variable for bound in limits.bounds} | set(limits.waived)
    if judged & set(pond.measuring(Parameter.FREE_AMMONIA)):
        judged |= set(pond.measuring(Parameter.AMMONIA))
    if limits.bounds and (others := [name for name in pond.variables if name not in judged]):
        yield f"No limit is set for {listed(others, 'or', most=6)}."
