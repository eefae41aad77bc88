"""A pond's one answer: its troubles in words, and what to do about them."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime
from pathlib import PurePath
from typing import NamedTuple

from nitrate_cli.errors import Problem, quoted
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.ponds import alerts
from nitrate_cli.ponds.alerts import Expected, Measured, Silent, Trouble, Unlimited
from nitrate_cli.ponds.ammonia import FREE_AMMONIA
from nitrate_cli.ponds.forecast import Outlook
from nitrate_cli.ponds.limits import Bound, Limits
from nitrate_cli.ponds.meanings import SATURATION
from nitrate_cli.ponds.pond import DAY, Pond, moment_name
from nitrate_cli.rounding import chance, day_name, significant
from nitrate_cli.tables.headers import bare_name
from nitrate_cli.tanks.alerts import unread_alerts
from nitrate_cli.tanks.safety import POISONS
from nitrate_cli.tanks.status import Alert, Kind, Reason, Status, Step, Urgency
from nitrate_cli.words import listed

_AERATE, _OVERNIGHT, _STOP, _LESS = "aerate now", "aerate overnight", "stop feeding", "feed less"
_TAKEN_IN = ((_AERATE, _OVERNIGHT), (_AERATE, _LESS), (_STOP, _LESS))
_AGAINST_BOTH = (
    "aerate at once and through the night, stop feeding, let in clean water if you can, and retest"
)


class Question(NamedTuple):
    now: datetime
    days: int
    risk: float
    interval: float
    problems: Sequence[Problem] = ()  # of limits, given as options, that fit no column


def pond_status(pond: Pond, outlook: Outlook | None, limits: Limits, asked: Question) -> Status:
    today, bounds, now = asked.now.date(), limits.bounds, asked.now
    closed = alerts.closed_on(pond)
    troubles: list[Trouble] = []
    problems = list(pond.problems)
    if not closed:
        troubles += alerts.measured(pond, bounds)
        if outlook and pond.is_too_old(now):
            outlook = None
        if outlook:
            troubles += alerts.expected(pond, outlook, bounds, now, asked.days, asked.risk)
        troubles += [*alerts.silent(pond, bounds, now), *alerts.unlimited(pond, limits)]
        problems += [*(cell.problem for cell in alerts.unread_cells(pond, bounds)), *asked.problems]

    told = sorted(
        (_in_words(trouble, pond, today) for trouble in troubles),
        key=lambda each: (each[0].urgency, -each[0].severity),
    )
    found = [*(alert for alert, _ in told), *unread_alerts(pond.source, problems)]
    return Status(
        pond.name or PurePath(pond.source).stem,
        pond.source,
        Kind.POND,
        today,
        alerts=tuple(sorted(found, key=lambda alert: alert.urgency)),
        steps=_steps([step for _, step in told if step]),
        summary=f"Closed on {day_name(closed, True)}."
        if closed
        else _summary(pond, outlook, asked),
        remarks=() if closed else tuple(_remarks(pond, limits)),
        closed=closed,
        last_test=None if pond.frame.empty else pond.times[-1].date(),
        next_test=today if any(isinstance(each, Silent | Measured) for each in troubles) else None,
    )


def _steps(steps: Sequence[Step]) -> tuple[Step, ...]:
    """Each once, the soonest first, and without those that a stronger one takes in."""
    found: dict[str, Step] = {}
    for step in steps:
        found.setdefault(step.brief, step)
    for stronger, weaker in _TAKEN_IN:
        if stronger in found:
            found.pop(weaker, None)
    if _AERATE in found and _STOP in found:
        day = found.pop(_STOP).day
        found[_AERATE] = Step(day, _AERATE, _on(day, _AGAINST_BOTH))
    return tuple(sorted(found.values(), key=lambda step: step.day))


def _on(day: date, what: str) -> str:
    return f"On {day_name(day)}, {what}."


def _in_words(trouble: Trouble, pond: Pond, today: date) -> tuple[Alert, Step | None]:
    match trouble:
        case Measured():
            return _measured(trouble, pond, today)
        case Expected():
            return _expected(trouble, pond, today)
        case Silent():
            return _silent(trouble, today)
        case Unlimited():
            return _unlimited(trouble, pond), None


def _measured(trouble: Measured, pond: Pond, today: date) -> tuple[Alert, Step]:
    bound, when, value, latest = trouble
    is_derived = bound.variable == FREE_AMMONIA
    name, shown = _short(bound.variable), significant(value, 3 if is_derived else 6)
    text = (
        f"{_first(bound.variable)} {'was' if is_derived else 'measured'} {shown} on "
        f"{moment_name(when, pond.timed, when.year != today.year)}, {_beyond(bound)}."
    )
    urgency, brief, what = Urgency.OUTSIDE, f"retest {name}", f"retest {name}, and act if it holds"
    if _suffocates(pond, bound) and bound.is_passed_by(latest):
        brief, what = _AERATE, "aerate at once and through the night, stop feeding, and retest"
    elif _suffocates(pond, bound):  # it has risen with the sun, and will fall again
        brief, what = _OVERNIGHT, "aerate through the night, hold back feed, and retest at dawn"
    elif _poisons(pond, bound):
        brief, what = _STOP, "stop feeding, aerate, let in clean water if you can, and retest"
    if _suffocates(pond, bound) or _poisons(pond, bound):
        urgency = Urgency.DEADLY
    step = Step(today, brief, _on(today, what))
    return Alert(
        Reason.READING, urgency, f"{name} {shown}", text, bound.severity(value), bound.variable
    ), step


def _expected(trouble: Expected, pond: Pond, today: date) -> tuple[Alert, Step]:
    bound, when, value, likelihood = trouble
    name, moment = _short(bound.variable), moment_name(when, pond.timed)
    text = (
        f"{_first(bound.variable)} is at risk of being {_beyond(bound)} on {moment} "
        f"(forecast {significant(value)}, chance {chance(likelihood)})."
    )
    urgency, day = Urgency.LOOMING, max((when - DAY / 2).date(), today)
    if _suffocates(pond, bound):
        step = Step(day, _OVERNIGHT, _on(day, f"hold back feed, and aerate until {moment} is past"))
    elif _poisons(pond, bound):
        step = Step(today, _LESS, f"From {day_name(today)}, feed less, and test every day.")
    else:
        urgency, day = Urgency.NEARING, max(when.date(), today)
        step = Step(day, f"retest {name}", _on(day, f"retest {name}"))
    brief = f"{name} may {'pass' if bound.is_most else 'fall under'} {bound.level:.3g}"
    return Alert(Reason.FORECAST, urgency, brief, text, bound.severity(value), bound.variable), step


def _silent(trouble: Silent, today: date) -> tuple[Alert, Step]:
    variable, since = trouble
    name = _short(variable) if variable else "the water"
    if since:
        what = f"The last {variable} reading" if variable else "The last row"
        text = f"{what}, on {day_name(since, year=True)}, is too old to go by."
        brief = f"no {name if variable else 'row'} since {since.day} {since:%b}"
    elif variable:
        text, brief = f"There is no {variable} reading to check against its limit.", f"no {name}"
    else:
        text, brief = "There is no reading yet.", "never measured"
    step = Step(today, f"measure {name}", _on(today, f"measure {name}"))
    return Alert(Reason.UNTESTED, Urgency.UNCHECKED, brief, text), step


def _unlimited(trouble: Unlimited, pond: Pond) -> Alert:
    if (variable := trouble.variable) is None:
        text = (
            "Nothing was checked: no limit is stated, and none is assumed for these columns. "
            "State one, as with --min NAME=VALUE or --max NAME=VALUE."
        )
    elif pond.meanings[variable] == SATURATION:
        text = (
            f"{quoted(variable)} was not checked: it holds percentages, and the water's "
            "temperature is not known. State its limit."
        )
    else:
        text = (
            f"{quoted(variable)} could be total or free ammonia, and as free ammonia it would be "
            'dangerous. Head it "total ammonia" or "free ammonia", or state its limit.'
        )
    brief = f"{_short(variable)} unchecked" if variable else "no limits"
    return Alert(Reason.UNTESTED, Urgency.UNCHECKED, brief, text)


def _summary(pond: Pond, outlook: Outlook | None, asked: Question) -> str:
    if pond.frame.empty:
        return ""
    oxygens = [name for name in pond.variables if _parameter(pond, name) is Parameter.OXYGEN]
    oxygens = pond.measuring(Parameter.OXYGEN) or oxygens
    if outlook and (modelled := [name for name in oxygens if name in outlook.pond.variables]):
        ahead = outlook.forecast(asked.now, DAY, asked.interval)
        lows = {name: ahead.extremes(name)[0] for name in modelled}
        name = min(lows, key=lambda name: lows[name].value)
        value, span = lows[name].written
        when = moment_name(lows[name].when, ahead.pond.timed)
        return f"The coming low of {name} is about {value} ({span}), on {when}."
    last = pond.frame.iloc[-1].dropna()
    order = sorted(last.index, key=lambda name: name not in oxygens)
    readings = listed((f"{name} {significant(last[name], 4)}" for name in order), most=4)
    return f"The last row, on {moment_name(pond.times[-1], pond.timed)}, has {readings}."


def _remarks(pond: Pond, limits: Limits) -> Iterator[str]:
    for variable, lapses in limits.waived.items():
        if lapses and variable != FREE_AMMONIA:
            yield f"{_first(variable)} has no limit until {day_name(lapses)}, or a stock change."
    for bound in limits.bounds:
        if bound.assumed and (quantity := pond.meanings[bound.variable]) and quantity.maybe_free:
            yield f"{quoted(bound.variable)} is given the limit for total ammonia."


def _parameter(pond: Pond, variable: str) -> Parameter | None:
    return quantity.parameter if (quantity := pond.meanings.get(variable)) else None


def _suffocates(pond: Pond, bound: Bound) -> bool:
    return _parameter(pond, bound.variable) is Parameter.OXYGEN and not bound.is_most


def _poisons(pond: Pond, bound: Bound) -> bool:
    return _parameter(pond, bound.variable) in POISONS and bound.is_most


def _beyond(bound: Bound) -> str:
    side, end = ("above", "maximum") if bound.is_most else ("below", "minimum")
    return f"{side} the {'assumed ' * bound.assumed}{end} of {significant(bound.level, 4)}"


def _first(variable: str) -> str:
    """To start a sentence with. A header stays as the farmer wrote it."""
    return variable.replace("free", "Free") if variable == FREE_AMMONIA else variable


def _short(variable: str) -> str:
    """Without its unit."""
    return (variable.partition("(")[0].strip() or variable) if bare_name(variable) else variable
