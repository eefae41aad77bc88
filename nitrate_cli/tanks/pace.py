"""How much of a tank's water may be changed in a day, and on which days."""

from collections.abc import Iterator, Mapping
from datetime import date
from itertools import groupby
from math import floor
from typing import NamedTuple

from nitrate_cli.logbook.entries import Entry, Tank
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import Change
from nitrate_cli.tanks import safety
from nitrate_cli.tanks.breaches import share_kept
from nitrate_cli.tanks.limits import bound_of, readings_of, side_of, water_of
from nitrate_cli.tanks.standing import DAY

TRICKLE = 0.05  # a smaller change is not "the week's change", nor worth asking for


class Pace(NamedTuple):
    tank: Tank
    today: date
    usual: float  # the most in a day, but for what the keeper is used to
    why: str  # "acid", "stated", "marine", "neglected" or ""
    is_marine: bool
    lately: list[tuple[Entry, Change]]

    @property
    def is_weekly(self) -> bool:
        """A reef needs no haste, and a keeper with a change day has no other."""
        return self.is_marine or self.change_day is not None

    @property
    def change_day(self) -> int | None:
        return self.tank.settings.change_day

    @property
    def last_change(self) -> date | None:
        days = [e.when.date() for e, c in self.lately if not e.habitual and c.share >= TRICKLE]
        return max(days, default=None)

    def most(self, day: date) -> float:
        if self.why in ("acid", "stated"):
            return self.usual
        practised = sorted(
            change.share
            for entry, change in self.lately
            if not change.guessed and day - entry.when.date() < safety.PRACTICE_COUNTS_FOR
        )
        lapsed = self.why == "neglected" and _is_neglected(self.tank, self.today + DAY)
        return max([self.usual, *([] if lapsed else practised[-2:-1])])

    def room(self, day: date) -> float:
        """What is left of the day's most after its logged changes and habits, in whole percent."""
        # A change that is dated ahead may be today's, from another time zone.
        changes = [
            change
            for entry, change in self.lately
            if entry.when.date() == day or (entry.when.date() > day and not entry.habitual)
        ]
        if day > self.today:
            due = (habit.action for habit in self.tank.habits if habit.falls_on(day))
            changes += [action for action in due if isinstance(action, Change)]
        left = self.most(day) - sum(change.share for change in changes)
        return max(floor(100 * left + 1e-6), 0) / 100

    def has_room(self, day: date) -> bool:
        return self.room(day) >= max(min(TRICKLE, self.most(day) / 2), 0.01)

    def allows(self, day: date) -> bool:
        """Whether a change for nitrate's sake may fall on this day."""
        return self.change_day in (None, day.weekday()) and self.has_room(day)


class _Spell(NamedTuple):
    """A run of readings above a limit, in a tank that had been neglected."""

    parameter: Parameter
    doubled: bool  # it reached twice the limit
    ended: date | None


def find_pace(tank: Tank, limits: Mapping[Parameter, Limit], today: date) -> Pace:
    lately = [
        (entry, entry.action)
        for entry in tank.entries
        if isinstance(entry.action, Change)
        if today - entry.when.date() < safety.PRACTICE_COUNTS_FOR
    ]
    marine = water_of(tank) is safety.Water.MARINE
    return Pace(tank, today, *_usual_most(tank, limits, today, marine), marine, lately)


def _usual_most(
    tank: Tank, limits: Mapping[Parameter, Limit], today: date, marine: bool
) -> tuple[float, str]:
    stated, spells = tank.settings.largest_change, list(_neglected_spells(tank, limits))
    acid = any(
        (reading.value or 0) < below or (reading.value == below and reading.bound < 0)
        for parameter, below in safety.ACID_BELOW.items()
        for reading in readings_of(tank, parameter)[-1:]
    )
    # Water that still tests acid a month after the level came down is soft by nature.
    tested = [m.when.date() for m in tank.measurements if m.parameter in safety.ACID_BELOW]
    if acid and any(not s.ended or tested[-1] - s.ended < safety.NEGLECTED_FOR for s in spells):
        return min(safety.MOST_IN_ACID, stated or 1), "acid"
    if stated:
        return stated, "stated"
    if acid and _is_neglected(tank, today):  # not yet over a limit, but as easily shocked
        return safety.MOST_IN_ACID, "acid"
    if marine:
        return safety.MOST_GENTLY, "marine"
    if any(s.parameter is Parameter.NITRATE and s.doubled and not s.ended for s in spells):
        return safety.MOST_GENTLY, "neglected"
    return safety.MOST_USUALLY, ""


def _neglected_spells(tank: Tank, limits: Mapping[Parameter, Limit]) -> Iterator[_Spell]:
    """For each parameter, its latest run of readings past the limit, if that followed neglect."""
    for parameter, limit in limits.items():
        if parameter is Parameter.NITRATE:
            readings = [(entry.when, test.face_value, bound_of(test)) for entry, test in tank.tests]
        else:
            readings = [(m.when, m.value or 0, m.bound) for m in readings_of(tank, parameter)]
        ended = None
        for past, group in groupby(
            reversed(readings), key=lambda r: side_of(r[1], limit, r[2]) > 0
        ):
            run = list(group)
            if past:
                if _is_neglected(tank, run[-1][0].date()):
                    yield _Spell(parameter, max(r[1] for r in run) >= 2 * limit.high, ended)
                break
            ended = run[-1][0].date()


def _is_neglected(tank: Tank, day: date) -> bool:
    changed = 1 - share_kept(tank, day - safety.NEGLECTED_FOR, day - DAY)
    return changed < safety.NEGLECTED_BELOW - 1e-9
