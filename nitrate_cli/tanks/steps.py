"""Advice, as sentences that a beginner can act on. Each names its date."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import pairwise

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.rounding import dated, day_name, significant
from nitrate_cli.tanks.alerts import limit_name
from nitrate_cli.tanks.amounts import change_text, dose_text
from nitrate_cli.tanks.breaches import Breach
from nitrate_cli.tanks.changes import Changes, PlannedChange
from nitrate_cli.tanks.doses import PlannedDose
from nitrate_cli.tanks.next_test import PlannedTest
from nitrate_cli.tanks.pace import Pace
from nitrate_cli.tanks.standing import DAY, Standing
from nitrate_cli.tanks.status import Step
from nitrate_cli.words import counted, listed

_WHY_SLOWLY = {
    "acid": "The water is old and acid, so a larger change could kill.",
    "neglected": "The water is old, so a larger change could shock the fish.",
    "marine": "A reef needs no haste, and a larger change could shock it.",
}


def retest_step(breaches: Sequence[Breach], today: date) -> Step:
    """For anything but nitrate: a poison the next day, and the rest within the week."""
    day = max(min(b.day + DAY * (1 if b.is_poison else 7) for b in breaches), today)
    if any(each.parameter is Parameter.OXYGEN for each in breaches):
        day = today
    names = listed(
        dict.fromkeys(
            "ammonia" if each.parameter is Parameter.FREE_AMMONIA else each.parameter.label
            for each in breaches
        )
    )
    text = f"Retest {names} on {day_name(day)}."
    if any(each.is_poison for each in breaches):
        text += " Log the result, and keep on daily until it reads inside the limit."
    return Step(day, "retest", text)


def first_aid(
    breaches: Sequence[Breach], change: PlannedChange | None, pace: Pace
) -> Iterator[Step]:
    today = pace.today
    if any(each.parameter is Parameter.OXYGEN and not each.above for each in breaches):
        text = f"Add an air stone or stir the surface on {day_name(today)}, and do not feed."
        yield Step(today, "aerate", text)
    if change:
        text = f"{_change(change, pace)}, and feed little. {_why_slowly(change, pace)}"
        yield Step(change.day, f"change {change.share:.0%}", text.strip())


def change_step(changes: Changes, standing: Standing, pace: Pace, lasts: int) -> Step:
    first = changes.planned[0]
    limit = limit_name(standing.tank, Parameter.NITRATE, standing.limit.high)
    text = f"{_change(first, pace)}."
    if standing.taken_on_trust:
        text = f"Unless the retest reads lower, c{text[1:]}"
    if len(changes.planned) > 1:
        text = f"{text[:-1]}, {_the_rest(changes, standing)}."
    if changes.inside_on and standing.knows_rate:
        text += (
            f" That should bring nitrate under {limit} by {dated(changes.inside_on, first.day)}."
        )
    elif first.holds and standing.knows_rate:
        text += f" That should keep nitrate under {limit} for {counted(lasts, 'day')}."
    if not first.holds:
        text = f"{text} {_why_slowly(first, pace)}".strip()
    return Step(first.day, f"change {first.share:.0%}", text)


def dose_step(dose: PlannedDose, standing: Standing) -> Step:
    tank, day = standing.tank, day_name(dose.day)
    amount, usual = dose_text(dose.ppm, tank), dose_text(dose.usual, tank, brief=True)
    if not dose.ppm:
        text = f"Leave out the usual dose on {day}, and until nitrate is inside the limit."
        return Step(dose.day, "skip the dose", text)
    if dose.ppm == dose.usual:
        text = f"Dose the usual {amount} on {day}."
    else:
        extra = f", in place of the usual {usual}" if dose.usual else ""
        low = significant(standing.limit.low)
        text = f"Dose {amount} on {day}{extra}, to keep nitrate above {low} ppm."
    return Step(dose.day, f"dose {dose_text(dose.ppm, tank, brief=True)}", text)


def test_step(test: PlannedTest) -> Step:
    text = f"Test nitrate on {day_name(test.day)}: {test.why}."
    if (times := test.dilution) > 1:
        text += (
            f" Dilute the sample: mix 1 part of tank water with {counted(times - 1, 'part')} of RO "
            f'or distilled water, test that, and log the result as in "20 x{times}".'
        )
    return Step(test.day, "test", text)


def _change(change: PlannedChange, pace: Pace) -> str:
    more = " more" if pace.last_change == change.day else ""
    amount = change_text(change.share, pace.tank.settings)
    return f"Change {amount}{more} of the water on {day_name(change.day)}"


def _why_slowly(change: PlannedChange, pace: Pace) -> str:
    return _WHY_SLOWLY.get(pace.why, "") if pace.most(change.day) == pace.usual else ""


def _the_rest(changes: Changes, standing: Standing) -> str:
    """The later changes of a descent: by their rhythm where they have one, or else by date."""
    rest, today = changes.planned[1:], standing.day
    gaps = {(later.day - earlier.day).days for earlier, later in pairwise(changes.planned)}
    largest = max(change.share for change in rest)
    amount = f"{largest:.0%}" if largest == rest[-1].share else f"up to {largest:.0%}"
    if len(rest) < 3 or len(gaps) > 1:
        days = listed((dated(change.day, today) for change in rest[:3]), most=3)
        return f"then {amount} on {days}" + ", and so on" * (len(rest) > 3)
    rhythm = {1: "each day", 7: "each week"}.get(gap := gaps.pop(), f"every {gap} days")
    if changes.inside_on and standing.knows_rate:
        return f"then {amount} {rhythm} until {dated(rest[-1].day, today)}"
    return f"then {amount} {rhythm} until a retest reads inside the limit"
