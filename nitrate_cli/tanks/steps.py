"""Advice, as sentences that a beginner can act on. Each names its date."""

from itertools import pairwise

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.rounding import dated, day_name, significant
from nitrate_cli.tanks.alerts import limit_name
from nitrate_cli.tanks.amounts import change_text, dose_text, measurable
from nitrate_cli.tanks.changes import Changes, PlannedChange
from nitrate_cli.tanks.doses import PlannedDose
from nitrate_cli.tanks.dosing import stopped_dose
from nitrate_cli.tanks.limits import waived
from nitrate_cli.tanks.next_test import PlannedTest
from nitrate_cli.tanks.pace import Pace
from nitrate_cli.tanks.standing import Standing
from nitrate_cli.tanks.status import Step
from nitrate_cli.words import counted, listed

_WHY_SLOWLY = {
    "acid": "The water is old and acid, so a larger change could kill. Retest pH and KH weekly.",
    "neglected": "The water is old, so a larger change could shock the fish.",
    "marine": "A larger change could shock a reef.",
}


def change_step(changes: Changes, standing: Standing, pace: Pace, lasts: int) -> Step:
    first = changes.planned[0]
    limit = limit_name(standing.tank, Parameter.NITRATE, standing.limit.high)
    text = f"{change_sentence(first, pace)}."
    if standing.taken_on_trust:
        text = f"Unless the retest reads lower, c{text[1:]}"
    if len(changes.planned) > 1:
        text = f"{text[:-1]}, {_the_rest(changes, standing)}."
    if changes.inside_on and standing.knows_rate:
        by = f" by {dated(changes.inside_on, first.day)}" if len(changes.planned) > 1 else ""
        text += f" That should bring nitrate under {limit}{by}."
    elif first.holds and standing.knows_rate:
        text += f" That should keep nitrate under {limit} for {counted(lasts, 'day')}."
    if not first.holds:
        text = f"{text} {why_slowly(first, pace)}".strip()
    return Step(first.day, f"change {first.share:.0%}", text)


def dose_step(dose: PlannedDose, standing: Standing) -> Step:
    tank, day = standing.tank, day_name(dose.day)
    amount, usual = dose_text(dose.ppm, tank), dose_text(dose.usual, tank, brief=True)
    if not dose.ppm:
        text = f"Leave out the usual dose on {day}, and until nitrate has come down."
        return Step(dose.day, "skip the dose", text)
    if dose.ppm == dose.usual:
        text = f"Dose the usual {amount} on {day}."
    elif dose.ppm < dose.usual:
        text = f"Dose only {amount} on {day}: the usual {usual} could pass the limit."
    else:
        extra = f", in place of the usual {usual}" if dose.usual else ""
        low = significant(standing.limit.low)
        text = f"Dose {amount} on {day}{extra}, to keep nitrate above {low} ppm."
    if stopped := stopped_dose(tank, standing.day):
        half = dose_text(measurable(stopped / 2), tank, brief=True)
        text += f" The regular dose can then start again: try {half}, and log the new habit."
    return Step(dose.day, f"dose {dose_text(dose.ppm, tank, brief=True)}", text)


def habit_step(ppm: float, standing: Standing) -> Step:
    day = day_name(standing.day)
    if not ppm:
        text = f'Stop the regular dose on {day}, and log "dose stop", until nitrate has come down.'
        return Step(standing.day, "stop dosing", text)
    verb, amount = "raise" if ppm > standing.usual_dose else "cut", dose_text(ppm, standing.tank)
    text = f"{verb.title()} the regular dose to {amount} on {day}, and log the new habit."
    return Step(standing.day, f"{verb} the dose", text)


def test_step(test: PlannedTest) -> Step:
    text = f"Test nitrate on {day_name(test.day)}: {test.why}."
    if (times := test.dilution) > 1:
        text += (
            f" Dilute the sample: mix 1 part of tank water with {counted(times - 1, 'part')} of RO "
            f'or distilled water, test that, and write "x{times}" after the result.'
        )
    return Step(test.day, "test", text)


def change_sentence(change: PlannedChange, pace: Pace) -> str:
    more = " more" if pace.last_change == change.day else ""
    amount = change_text(change.share, pace.tank.settings)
    return f"Change {amount}{more} of the water on {day_name(change.day)}"


def why_slowly(change: PlannedChange, pace: Pace) -> str:
    has_fish = not waived(pace.tank, pace.today)
    return _WHY_SLOWLY.get(pace.why, "") if has_fish and pace.most(change.day) == pace.usual else ""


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
    if changes.endless:
        return f"then {amount} {rhythm}"
    until = "a retest reads inside the limit" if standing.read_high else "the next test"
    return f"then {amount} {rhythm} until {until}"
