"""Changes, top-ups and doses that go on without being logged."""

import re
from datetime import date
from typing import NamedTuple

from nitrate_cli.errors import CellError, quoted
from nitrate_cli.logbook.amounts import Amount
from nitrate_cli.logbook.doses import Portion
from nitrate_cli.logbook.events import Event
from nitrate_cli.model.actions import Change, Dose, TopUp
from nitrate_cli.tables.cells import words_of

_WEEKDAYS = ("mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays")
_STOPS = ("stop", "stopped")
_HABIT = re.compile(
    r"(?P<amount>.*?)[\s,]*(?:\b(?:every|each)\b|(?:\ba\b|\bper\b|/)(?=\s*(?:day|week)$)"
    r"|\b(?=(?:daily|weekly|fortnightly)$))\s*(?P<rhythm>.*)",
    re.IGNORECASE,
)
_PERIOD = r"(?:(?P<count>\d{1,3}|other) ?)?(?P<period>day|daily|week|fortnight)(?:s|ly)?"
_DAYS_IN = {"day": 1, "daily": 1, "week": 7, "fortnight": 14}


class Rhythm(NamedTuple):
    """Every so many days, or else on certain weekdays (Monday is 0)."""

    days: int = 0
    weekdays: frozenset[int] = frozenset()

    @property
    def times_a_week(self) -> float:
        return 7 / self.days if self.days else len(self.weekdays)


class Routine(NamedTuple):
    """A habit as written. One with no rhythm stops the last."""

    amount: Amount | Portion | float | None = None
    rhythm: Rhythm | None = None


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


def split_habit(text: str) -> tuple[str, Rhythm | None] | None:
    """The amount's text and the rhythm, which `stop` lacks. None for what is no habit."""
    if text.lower() in _STOPS:
        return "", None
    match = _HABIT.fullmatch(text) if len(text) < 120 else None
    return (match["amount"], _parse_rhythm(match["rhythm"])) if match else None


def parse_weekday(text: str) -> int:
    day = _weekday(text.lower().removeprefix("every ").rstrip("."))
    if day is None:
        raise CellError(f"the day {quoted(text)} is not a weekday.", "Write it as in sunday.")
    return day


def _parse_rhythm(text: str) -> Rhythm:
    words = [word for word in words_of(text) if word != "and"]
    if match := re.fullmatch(_PERIOD, " ".join(words)):
        count = 2 if match["count"] == "other" else int(match["count"] or 1)
        if count:
            return Rhythm(days=count * _DAYS_IN[match["period"]])
    weekdays = [day for day in map(_weekday, words) if day is not None]
    if words and len(weekdays) == len(words) and not re.search("[-–]", text):
        return Rhythm(weekdays=frozenset(weekdays))
    raise CellError(
        f"the rhythm {quoted(f'every {text}')} cannot be read.",
        'Write "every day", "every 7 days", or each weekday, as in "every mon wed fri".',
    )


def _weekday(word: str) -> int | None:
    days = (day for day, name in enumerate(_WEEKDAYS) if len(word) > 1 and name.startswith(word))
    return next(days, None)
