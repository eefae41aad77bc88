"""Doses that are logged by hand, yet regular enough to be expected."""

from datetime import date, timedelta
from itertools import pairwise

from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.habits import Habit, Rhythm
from nitrate_cli.model.actions import Dose

_LOOK_BACK = timedelta(weeks=5)
_RESUMED_WITHIN = timedelta(weeks=12)
_FEWEST_DAYS = 3
_LONGEST_GAP = 16  # days


def usual_dosing(tank: Tank, today: date) -> Habit | None:
    """The habit that the latest doses suggest, from the first day on which none is logged."""
    if any(habit.event is Event.DOSE for habit in tank.habits):
        return None
    dosed: dict[date, float] = {}
    too_early = max(today - _LOOK_BACK, tank.dosing_stopped or date.min)
    for entry in reversed(tank.entries):
        if (day := entry.when.date()) <= too_early:
            break
        if isinstance(entry.action, Dose) and not entry.habitual:
            dosed[day] = dosed.get(day, 0) + entry.action.ppm
    days = sorted(dosed)
    gaps = [(later - earlier).days for earlier, later in pairwise(days)]
    if len(days) < _FEWEST_DAYS or not dosed[days[-1]] or max(gaps) > _LONGEST_GAP:
        return None
    if (today - days[-1]).days > 2 * max(gaps) + 1:  # it has stopped
        return None

    # The median of the latest few follows a new dose, but not a one-off.
    ppm = sorted(dosed[day] for day in days[-_FEWEST_DAYS:])[_FEWEST_DAYS // 2]
    last_week = frozenset(day.weekday() for day in days if (days[-1] - day).days < 7)
    week_before = [day.weekday() for day in days if 7 <= (days[-1] - day).days < 14]
    if week_before and last_week.issuperset(week_before) and max(gaps) <= 7:
        rhythm, since = Rhythm(weekdays=last_week), days[-1] + timedelta(1)
    else:
        every = round(sum(gaps) / len(gaps))
        rhythm, since = Rhythm(days=every), days[-1] + timedelta(every)
    return Habit(Event.DOSE, Dose(ppm), f"{ppm:g} ppm", rhythm, max(since, today))


def stopped_dose(tank: Tank, today: date) -> float:
    """The size of a declared dose that was stopped lately, with none logged since."""
    if not tank.dosing_stopped or today - tank.dosing_stopped > _RESUMED_WITHIN:
        return 0
    for entry in reversed(tank.entries):
        if isinstance(entry.action, Dose):
            return entry.action.ppm * (entry.habitual and entry.when.date() <= tank.dosing_stopped)
    return 0
