"""A tank's log, run through the filter up to today."""

from bisect import bisect_left
from collections import deque
from datetime import date, timedelta
from typing import NamedTuple

from nitrate_cli.inference.filter import Step, rate_is_known, run_filter
from nitrate_cli.logbook.entries import Entry, Tank
from nitrate_cli.logbook.events import Event
from nitrate_cli.model.parameters import Bank, Model
from nitrate_cli.tanks.track import bank_for

RECENT, RECENT_ENTRIES = timedelta(weeks=8), 25  # what views show of the past
_MOST_STEPS_KEPT = 200
# A tank test has no say left once all of these have followed it. The filter's memory leaves it
# under 0.1% after so many more, but a tank needs time to change, and only tap tests replace what
# the old tank tests told of the tap.
_LATER_TESTS, _LATER_TAP_TESTS, _LATER_TIME = 1000, 12, timedelta(days=365)
_RETIRED_AT_ONCE = 100  # tests, so that only one new test in so many starts the run afresh


class Filtered(NamedTuple):
    """What is kept of a run of the filter: enough to draw its end, and to resume it."""

    entries: list[Entry]
    followed: list[Entry]  # those of them that the filter was given
    model: Model
    bank: Bank
    recent: list[Step[Entry]]
    latest_test: Step[Entry]
    knows_rate: bool  # better than its prior did


def so_far(tank: Tank, today: date) -> Tank:
    """What is dated ahead has not happened yet, unless a test shows that our clock is behind."""
    if not tank.entries or tank.last_day <= today:
        return tank
    last = max([today, *(entry.when.date() for entry, _ in tank.tests[-1:])])
    return tank._replace(entries=[entry for entry in tank.entries if entry.when.date() <= last])


def run_through(tank: Tank, model: Model, earlier: Filtered | None = None) -> Filtered:
    """Filter a tank that has a test. An earlier run is resumed if entries were only added."""
    bank, entries = bank_for(tank, model), tank.entries
    # A pinned parameter may say that nothing drifts, and then no test is too old to tell.
    followed = _still_telling(entries) if model.adaptive and not model.pinned else entries
    recent: deque[Step[Entry]] = deque(maxlen=_MOST_STEPS_KEPT)
    done, state = 0, None
    if earlier and earlier.bank is bank and followed[: len(earlier.followed)] == earlier.followed:
        recent += earlier.recent
        done, state, latest_test = len(earlier.followed), recent[-1].after, earlier.latest_test
    for step in run_filter(followed[done:], bank, state):
        recent.append(step)
        if step.entry.event is Event.TANK_TEST:
            latest_test = step
    while len(recent) > RECENT_ENTRIES and recent[1].entry.when < entries[-1].when - RECENT:
        recent.popleft()
    knows_rate = "rate" in model.pinned or rate_is_known(entries)
    return Filtered(entries, followed, model, bank, list(recent), latest_test, knows_rate)


def _still_telling(entries: list[Entry]) -> list[Entry]:
    """All but the tank tests that the filter would have forgotten by the end."""
    tests, taps = (
        [at for at, entry in enumerate(entries) if entry.event is event]
        for event in (Event.TANK_TEST, Event.TAP_TEST)
    )
    if len(tests) < _LATER_TESTS or len(taps) < _LATER_TAP_TESTS:
        return entries
    long_ago = entries[tests[-1]].when - _LATER_TIME
    retired = min(
        len(tests) - _LATER_TESTS,
        bisect_left(tests, taps[-_LATER_TAP_TESTS]),
        bisect_left(tests, long_ago, key=lambda at: entries[at].when),
    )
    first = tests[retired - retired % _RETIRED_AT_ONCE]
    return [e for e in entries[:first] if e.event is not Event.TANK_TEST] + entries[first:]
