"""Whether a tank needs its keeper's attention."""

from datetime import date
from typing import NamedTuple

from nitrate_cli.inference.filter import Flag
from nitrate_cli.logbook.entries import Entry
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import Action, Change, Dose, Test, TopUp
from nitrate_cli.tanks.forecast import Forecast, first_day
from nitrate_cli.tanks.standing import STALE_AFTER, Standing


class AtRisk(NamedTuple):
    day: date
    chance: float
    above: bool


class ReadOutside(NamedTuple):
    entry: Entry
    above: bool
    doubted: bool


class Untested(NamedTuple):
    since: date


Trouble = AtRisk | ReadOutside | Untested


def troubles(present: Standing, ahead: Forecast, risk: float) -> list[Trouble]:
    found: list[Trouble] = []
    outside = ahead.p_above + ahead.p_below
    if not present.is_stale and (day := first_day(outside, risk)) is not None:
        above = bool(ahead.p_above[day] >= ahead.p_below[day])
        found.append(AtRisk(ahead.days[day], float(outside[day]), above))

    entry, test = present.tank.tests[-1]
    if (side := _side(test, present.limit)) != 0:
        entries = present.tank.entries
        since = entries[len(entries) - entries[::-1].index(entry) :]
        if not any(_answers(later.action, above=side > 0) for later in since):
            found.append(ReadOutside(entry, side > 0, present.latest_test.flag is Flag.SUSPECT))
    if present.today - entry.when.date() > STALE_AFTER:
        found.append(Untested(entry.when.date()))
    return found


def _side(test: Test, limit: Limit) -> int:
    """+1 for a reading above the limit, −1 for one below it, or else 0."""
    low, high, value = test.reading.low, test.reading.high, test.face_value
    if high == float("inf"):  # ">40" is over a limit of 40; "<80" proves nothing
        return int(value >= limit.high)
    if low == -float("inf"):
        return -int(limit.low is not None and value <= limit.low)
    return (value > limit.high) - (value < (limit.low or 0))


def _answers(action: Action, above: bool) -> bool:
    match action:
        case Change(share):
            return share > 0
        case Dose(amount) | TopUp(amount):
            return amount > 0 and not above
    return False
