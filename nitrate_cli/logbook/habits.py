"""Changes, top-ups and doses that go on without being logged."""

from datetime import date
from typing import NamedTuple

from nitrate_cli.logbook.events import Event
from nitrate_cli.model.actions import Change, Dose, TopUp


class Rhythm(NamedTuple):
    """Every so many days, or else on certain weekdays (Monday is 0)."""

    days: int = 0
    weekdays: frozenset[int] = frozenset()

    @property
    def times_a_week(self) -> float:
        return 7 / self.days if self.days else len(self.weekdays)


class Habit(NamedTuple):
    event: Event
    action: Change | TopUp | Dose
    amount: str  # of one occurrence, as in "5 ml"
    rhythm: Rhythm
    since: date

    def falls_on(self, day: date) -> bool:
        days, weekdays = self.rhythm
        in_step = (day - self.since).days % days == 0 if days else day.weekday() in weekdays
        return day >= self.since and in_step
