"""A pond's troubles in words, and what to do about each."""

from collections.abc import Sequence
from datetime import date

from nitrate_cli.errors import quoted
from nitrate_cli.logbook.parameters import DEADLY, Parameter
from nitrate_cli.ponds.alerts import Expected, Measured, Missed, Silent, Trouble, Unlimited
from nitrate_cli.ponds.ammonia import FREE_AMMONIA
from nitrate_cli.ponds.limits import Bound
from nitrate_cli.ponds.meanings import SATURATION, deadly_hints
from nitrate_cli.ponds.notes import InNote
from nitrate_cli.ponds.pond import DAY, Pond, moment_name
from nitrate_cli.ponds.slides import Slide
from nitrate_cli.ponds.stuck import Stuck
from nitrate_cli.rounding import chance, day_name, significant
from nitrate_cli.tables.headers import bare_name
from nitrate_cli.tanks.safety import POISONS
from nitrate_cli.tanks.status import Alert, Reason, Step, Urgency

_AERATE, _OVERNIGHT, _STOP, _LESS = "aerate now", "aerate overnight", "stop feeding", "feed less"
_MEASURE = "measure the water"
_TAKEN_IN = {_AERATE: (_OVERNIGHT, _LESS, _MEASURE), _STOP: (_LESS, _MEASURE)}
_AGAINST_BOTH = (
    "aerate at once and through the night, stop feeding, let in clean water if you can, and retest"
)


def distinct_steps(steps: Sequence[Step]) -> tuple[Step, ...]:
    """Each once, the soonest first, and without those that a stronger one takes in."""
    found: dict[str, Step] = {}
    for step in sorted(steps, key=lambda step: step.day):
        found.setdefault(step.brief, step)
    for stronger in _TAKEN_IN.keys() & found.keys():
        for weaker in _TAKEN_IN[stronger]:
            found.pop(weaker, None)
    if _MEASURE in found:
        found = {brief: step for brief, step in found.items() if not brief.startswith("retest")}
    if _AERATE in found and _STOP in found:
        day = found.pop(_STOP).day
        found[_AERATE] = Step(day, _AERATE, _on(day, _AGAINST_BOTH))
    return tuple(sorted(found.values(), key=lambda step: step.day))


def _on(day: date, what: str) -> str:
    return f"On {day_name(day)}, {what}."


def in_words(trouble: Trouble, pond: Pond, today: date) -> tuple[Alert, Step | None]:
    match trouble:
        case Measured():
            return _measured(trouble, pond, today)
        case InNote():
            return _in_note(trouble, today)
        case Expected():
            return _expected(trouble, pond, today)
        case Slide():
            return _sliding(trouble, pond, today)
        case Stuck():
            return _stuck(trouble, pond, today)
        case Silent():
            return _silent(trouble, today)
        case Missed():
            return _missed(trouble, today)
        case Unlimited():
            return _unlimited(trouble, pond), None


def _measured(trouble: Measured, pond: Pond, today: date) -> tuple[Alert, Step]:
    bound, when, value, latest = trouble
    is_derived = bound.variable == FREE_AMMONIA
    name, shown = _short(bound.variable), significant(value, 3 if is_derived else 6)
    text = (
        f"{to_start_with(bound.variable)} {'was' if is_derived else 'measured'} {shown} on "
        f"{moment_name(when, pond.timed, when.year != today.year)}, {_beyond(bound)}."
    )
    urgency, brief, what = Urgency.OUTSIDE, f"retest {name}", f"retest {name}, and act if it holds"
    if _suffocates(pond, bound) and bound.is_passed_by(latest):
        brief, what = _AERATE, "aerate at once and through the night, stop feeding, and retest"
    elif _suffocates(pond, bound):  # it has risen with the sun, and will fall again
        brief, what = _OVERNIGHT, "aerate through the night, hold back feed, and retest at dawn"
    elif _poisons(pond, bound):
        brief, what = _STOP, "stop feeding, aerate, let in clean water if you can, and retest"
    if not (_suffocates(pond, bound) or bound.is_passed_by(latest)):
        text += " A later reading was inside the limit, but this one counts for 24 hours."
    if _suffocates(pond, bound) or _poisons(pond, bound):
        urgency = Urgency.DEADLY
    step = Step(today, brief, _on(today, what))
    return Alert(
        Reason.READING, urgency, f"{name} {shown}", text, bound.severity(value), bound.variable
    ), step


def _in_note(trouble: InNote, today: date) -> tuple[Alert, Step]:
    bound, when, (parameter, value, _, note, _) = trouble
    text = (
        f"A note of {day_name(when)}, {quoted(note)}, puts {parameter} {_beyond(bound)}. "
        "No forecast counts it."
    )
    what = f"retest {parameter}, and log it as a reading"
    if is_deadly := parameter in DEADLY:
        what = f"aerate, hold back feed, {what}"
    urgency, brief = (
        Urgency.DEADLY if is_deadly else Urgency.OUTSIDE,
        f"{parameter} {value:g} noted",
    )
    step = Step(today, f"retest {parameter}", _on(today, what))
    return Alert(Reason.READING, urgency, brief, text, bound.severity(value)), step


def _expected(trouble: Expected, pond: Pond, today: date) -> tuple[Alert, Step]:
    bound, when, value, likelihood = trouble
    name, moment = _short(bound.variable), moment_name(when, pond.timed)
    text = (
        f"{to_start_with(bound.variable)} is at risk of being {_beyond(bound)} on {moment} "
        f"(forecast {significant(value)}, chance {chance(likelihood)})."
    )
    urgency, day = Urgency.LOOMING, max((when - DAY / 2).date(), today)
    if _suffocates(pond, bound):
        step = Step(day, _OVERNIGHT, _on(day, f"hold back feed, and aerate until {moment} is past"))
    elif _poisons(pond, bound):
        step = _feed_less(today)
    else:
        urgency, day = Urgency.NEARING, max(when.date(), today)
        step = Step(day, f"retest {name}", _on(day, f"retest {name}"))
    brief = f"{name} may {'pass' if bound.is_most else 'fall under'} {bound.level:.3g}"
    return Alert(Reason.FORECAST, urgency, brief, text, bound.severity(value), bound.variable), step


def _sliding(trouble: Slide, pond: Pond, today: date) -> tuple[Alert, Step]:
    bound, since, latest, pace, passes = trouble
    name, moving = _short(bound.variable), "rising" if bound.is_most else "falling"
    text = (
        f"{to_start_with(bound.variable)} has been {moving} by about {significant(pace, 2)} a day "
        f"since {day_name(since)}, to a {'high' if bound.is_most else 'low'} of "
        f"{significant(latest)}. At that pace it is {_beyond(bound)} "
        f"by {day_name(max(passes, today))}."
    )
    urgency = Urgency.LOOMING
    if _suffocates(pond, bound):
        what = f"From {day_name(today)}, feed less, aerate at night, and measure every dawn."
        step = Step(today, _OVERNIGHT, what)
    elif _poisons(pond, bound):
        step = _feed_less(today)
    else:
        urgency, day = Urgency.NEARING, max(passes - DAY, today)
        step = Step(day, f"retest {name}", _on(day, f"retest {name}"))
    brief = f"{name} {moving}"
    return Alert(
        Reason.FORECAST, urgency, brief, text, bound.severity(latest), bound.variable
    ), step


def _feed_less(today: date) -> Step:
    return Step(today, _LESS, f"From {day_name(today)}, feed less, and test every day.")


def _stuck(trouble: Stuck, pond: Pond, today: date) -> tuple[Alert, Step]:
    variable, value, since, _ = trouble
    name = _short(variable)
    text = (
        f"{variable} was not checked: it has stayed at {significant(value, 6)} since "
        f"{moment_name(since, pond.timed, since.year != today.year)}, so its probe may be stuck."
    )
    what = "clean and check the probe, and test the water some other way"
    step = Step(today, "check the probe", _on(today, what))
    return Alert(Reason.UNTESTED, Urgency.UNCHECKED, f"{name} stuck", text), step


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


def _missed(trouble: Missed, today: date) -> tuple[Alert, Step]:
    text = (
        "At the pH measured since ammonia's last test, free ammonia would be about "
        f"{significant(trouble.value, 2)}, {_beyond(trouble.bound)}."
    )
    step = Step(today, "test ammonia", _on(today, "feed less, and test ammonia in the afternoon"))
    return Alert(Reason.UNTESTED, Urgency.UNCHECKED, "free ammonia may be high", text), step


def _unlimited(trouble: Unlimited, pond: Pond) -> Alert:
    if (variable := trouble.variable) is None:
        text = (
            "Nothing was checked: no limit is stated, and none is assumed for these columns. "
            "State one, as with --min NAME=VALUE or --max NAME=VALUE."
        )
    elif pond.meanings[variable] is None and deadly_hints(variable):
        text = (
            f"{quoted(variable)} was not checked: what it holds, or its unit, is unclear. Head it "
            f'as in "{min(deadly_hints(variable))} (mg/L)" if that is right, or state its limit.'
        )
    elif pond.meanings[variable] is None:
        text = (
            f"{quoted(variable)} has fallen, and if it is oxygen, the pond needs aerating at once. "
            'Head it "oxygen", or state its limit, which may be none.'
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


def _suffocates(pond: Pond, bound: Bound) -> bool:
    return pond.parameter(bound.variable) is Parameter.OXYGEN and not bound.is_most


def _poisons(pond: Pond, bound: Bound) -> bool:
    return pond.parameter(bound.variable) in POISONS and bound.is_most


def _beyond(bound: Bound) -> str:
    side, end = ("above", "maximum") if bound.is_most else ("below", "minimum")
    return f"{side} the {'assumed ' * bound.assumed}{end} of {significant(bound.level, 4)}"


def to_start_with(variable: str) -> str:
    """To start a sentence with. A header stays as the farmer wrote it."""
    return variable.replace("free", "Free") if variable == FREE_AMMONIA else variable


def _short(variable: str) -> str:
    """Without its unit."""
    return (variable.partition("(")[0].strip() or variable) if bare_name(variable) else variable
