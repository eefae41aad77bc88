"""Everything that is said of a tank on a day is worked out here, once."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import PurePath
from typing import NamedTuple

from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.rounding import day_name
from nitrate_cli.tanks import alerts, remarks, steps
from nitrate_cli.tanks.amounts import part_of
from nitrate_cli.tanks.breaches import Breach, nitrate_breach, other_breaches
from nitrate_cli.tanks.changes import Changes, PlannedChange, Planner, against_poison
from nitrate_cli.tanks.doses import PlannedDose, next_dose, raised_dose, regular_dose
from nitrate_cli.tanks.filtered import Filtered
from nitrate_cli.tanks.level import Level, find_level
from nitrate_cli.tanks.limits import limits_of
from nitrate_cli.tanks.next_test import PlannedTest, Why, next_test
from nitrate_cli.tanks.pace import Pace, find_pace
from nitrate_cli.tanks.retests import first_aid, retests
from nitrate_cli.tanks.routines import Routines
from nitrate_cli.tanks.standing import Standing, find_standing
from nitrate_cli.tanks.status import Kind, Status, Step
from nitrate_cli.tanks.tap import DoubtedTap, doubted_tap, old_tap_retest

_RISK_ON_A_GUESS = 0.3  # while the rate is only the prior, the next test is soon and tells more


class Question(NamedTuple):
    now: datetime
    interval: float
    risk: float  # of being past the nitrate limit, which advice accepts
    lasts: int  # days that a change or a dose should hold for
    alert_days: int
    alert_risk: float


class Answer(NamedTuple):
    tank: Tank
    status: Status
    pace: Pace
    standing: Standing | None = None  # None until there is a nitrate test
    level: Level | None = None  # None also where the last test is too old to go by


class _Advice(NamedTuple):
    test: PlannedTest
    changes: Changes = Changes([])
    dose: PlannedDose | None = None
    regular: float | None = None  # what a declared dose should become
    tap_retests: tuple[Step, ...] = ()


def answer(source: str, tank: Tank, filtered: Filtered | None, asked: Question) -> Answer:
    standing = find_standing(tank, filtered, asked.now) if filtered else None
    today = asked.now.date()
    limits = limits_of(tank, today)
    pace = find_pace(tank, limits, today)
    status = Status(
        tank.name or PurePath(source).stem,
        source,
        Kind.LOGBOOK,
        today,
        last_test=standing.tested.when.date() if standing else None,
    )
    if tank.closed:
        unread = tuple(alerts.unread_alerts(source, tank.problems))
        summary = f"It was closed on {day_name(tank.closed, year=True)}."
        closed = replace(status, alerts=unread, summary=summary, closed=tank.closed)
        return Answer(tank, closed, pace, standing)

    others = other_breaches(tank, limits, today)
    breach = nitrate_breach(standing) if standing else None
    found = [
        *(alerts.reading_alert(each, tank, today) for each in others),
        *alerts.unread_alerts(source, [*tank.problems, *alerts.unread_cells(tank, limits)]),
    ]
    untested = list(alerts.untested_alerts(status.last_test, today))
    if standing or not tank.problems:  # or else its test may be the row that is unread
        found += untested
    if standing and breach:
        found.append(alerts.reading_alert(breach, tank, today, standing.is_doubted))

    known = None if untested else standing
    level, advice = None, _Advice(PlannedTest(today, Why.OVERDUE))
    if known:
        found += alerts.forecast_alerts(known, asked.alert_days, asked.alert_risk)
        if tap := doubted_tap(known):
            found += tap.alerts(found, asked.alert_days, asked.alert_risk)
        level, advice = find_level(known, asked.interval), _advise(known, pace, breach, tap, asked)

    # A poison outranks anything about nitrate, so its change is the day's.
    urgent = against_poison(others, pace)
    change = urgent or next(iter(advice.changes.planned), None)
    poisoned = any(each.is_poison for each in others)
    if poisoned or any(each.parameter is Parameter.NITRATE for each in others):  # as in a note
        is_raised = known and (advice.regular or 0) > known.usual_dose
        advice = advice._replace(dose=None, regular=None if is_raised else advice.regular)
    again = retests(others, tank, limits, today)
    to_do = [*first_aid(others, urgent, pace), *again]
    to_do += _nitrate_steps(known, pace, advice, urgent, asked)
    said = [*remarks.cycling(tank, others, today), *(remarks.inflated(tank) if known else ())]
    if known and not poisoned:
        said += _nitrate_remarks(known, pace, advice, asked)

    share, dose = change.share if change else None, advice.dose
    status = replace(
        status,
        alerts=tuple(sorted(found, key=lambda alert: alert.rank)),
        steps=tuple(sorted(to_do, key=lambda step: step.day)),
        summary=f"{level.text} {level.trend}" if level else "",
        level=level.brief if level else "",
        remarks=tuple(said),
        nitrate=level.nitrate if level else None,
        nitrate_low=level.low if level else None,
        nitrate_high=level.high if level else None,
        next_test=min([advice.test.day, *(step.day for step in again)]),
        change_on=change.day if change else None,
        change_percent=round(100 * share, 6) if share else None,
        change_litres=part_of(share, tank.settings.volume),
        change_cm=part_of(share, tank.settings.water_height),
        dose_on=dose.day if dose and dose.ppm else None,
        dose_ppm=dose.ppm if dose and dose.ppm else None,
    )
    return Answer(tank, status, pace, standing, level)


def _advise(
    standing: Standing, pace: Pace, breach: Breach | None, tap: DoubtedTap | None, asked: Question
) -> _Advice:
    risk = asked.risk if standing.knows_rate else max(asked.risk, _RISK_ON_A_GUESS)
    raised = raised_dose(standing, risk, asked.lasts)
    dosed = standing.dosed_with(raised) if raised > standing.usual_dose else standing
    planner = Planner(dosed, pace, risk, _lasts(pace, asked))
    changes = planner.changes(breach)
    otherwise = planner._replace(standing=tap.otherwise).changes(breach) if tap else Changes([])
    dose = next_dose(standing, raised, changes, breach, risk, asked.lasts)
    regular = regular_dose(standing, raised, changes)
    test = next_test(standing, pace, changes, dose, regular, breach, otherwise)
    again = tap.retest(changes, otherwise) if tap else old_tap_retest(standing, changes, test.day)
    return _Advice(test, changes, dose, regular, tuple(again))


def _lasts(pace: Pace, asked: Question) -> int:
    return max(asked.lasts, 7) if pace.is_weekly else asked.lasts


def _nitrate_steps(
    standing: Standing | None,
    pace: Pace,
    advice: _Advice,
    urgent: PlannedChange | None,
    asked: Question,
) -> Iterator[Step]:
    """Within a day, in the order in which they are done."""
    yield steps.test_step(advice.test)
    if not urgent:  # a poison's change waits for nothing
        yield from advice.tap_retests
    if standing and advice.changes.planned and not urgent:
        yield steps.change_step(advice.changes, standing, pace, _lasts(pace, asked))
    if standing and advice.dose:
        yield steps.dose_step(advice.dose, standing)
    if standing and advice.regular is not None:
        yield steps.habit_step(advice.regular, standing)


def _nitrate_remarks(
    standing: Standing, pace: Pace, advice: _Advice, asked: Question
) -> Iterator[str]:
    planned = advice.changes.planned
    if not planned:
        yield remarks.no_change(standing, advice.changes)
    if advice.changes.fall_short:
        routines = Routines(standing, pace, asked.risk, asked.interval)
        yield from remarks.obstacles(routines, _lasts(pace, asked))
    yield from remarks.habits(standing)
    if planned or advice.changes.futile:
        yield from remarks.new_water(standing)
