"""The assumed-density filter, run for a whole bank of parameter sets at once."""

import math
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from nitrate_cli.inference.state import WEEK as WEEK
from nitrate_cli.inference.state import Odds, State, Tested
from nitrate_cli.inference.weighing import Weighing, Weighted, weigh
from nitrate_cli.model import start
from nitrate_cli.model.actions import Dated, Test
from nitrate_cli.model.dynamics import act, pass_time
from nitrate_cli.model.habits import allow_for_dosing, keep_producing, log_odds
from nitrate_cli.model.likelihood import Wild
from nitrate_cli.model.parameters import Bank

Entry = TypeVar("Entry", bound=Dated)
# `basic` allows for no botch, but points out a reading that one would explain 100 times better.
_BASIC_WILD, _BASIC_ODDS = Wild(16, offset=1, power=1 / 0.9), 100


class Flag(StrEnum):
    NONE = ""
    SUSPECT = "suspect"  # more likely botched than not
    JUMP = "jump"  # confirms that the water really did jump


class Step(NamedTuple, Generic[Entry]):
    entry: Entry
    before: State  # at the entry's time
    after: State
    chance: float | None = None  # that was given to the reading; a density for a meter
    flag: Flag = Flag.NONE


def run_filter(
    entries: Iterable[Entry], bank: Bank, state: State | None = None
) -> Iterator[Step[Entry]]:
    """To resume a run, give the entries that follow a step, and its `after` as `state`."""
    for entry in entries:
        taken = step(state or State.at_first(bank, entry.when), entry)
        yield taken
        state = taken.after


def step(state: State, entry: Entry) -> Step[Entry]:
    if entry.when > state.now:
        weeks = (entry.when - state.now) / WEEK
        belief = pass_time(state.belief, state.bank, weeks, entry.tap_share)
        state = State(belief, state.odds, entry.when, *state[3:])
    if not isinstance(test := entry.action, Test):
        return Step(entry, state, _after_acting(state, entry))
    weighing = weigh(state, test)
    after = _after_testing(state, test, weighing.after, entry.tap_share)
    return Step(entry, state, after, weighing.chance, _flag(weighing, state.bank, test))


def rate_is_known(entries: Sequence[Dated]) -> bool:
    """Whether the tests say more about the rate than its prior does.

    A slope is as precise as its points are spread in time, by Σ (t − t̄)². One test tells the
    level about as well as the prior tells a week's build-up, so the two are even at one week².
    A reading off the chart does not count, since it may stand for any level.
    """
    weeks = [
        (entry.when - entries[0].when) / WEEK
        for entry in entries
        if isinstance(test := entry.action, Test) and not test.of_tap and test.high < math.inf
    ]
    mean = sum(weeks) / max(len(weeks), 1)
    return sum((week - mean) ** 2 for week in weeks) >= 1


def _after_acting(state: State, entry: Dated) -> State:
    habits = state.habits.after(entry.action, state.weeks)
    belief = act(state.belief, state.bank, entry.action, entry.tap_share)
    belief = allow_for_dosing(belief, state.bank, state.habits.dosing, habits.dosing)
    return state._replace(belief=belief, habits=habits)


def _after_testing(state: State, test: Test, weighed: Weighted, tap_share: float) -> State:
    (belief, evidence), bank, habits = weighed, state.bank, state.habits
    tested = Tested(state.tested(test).times + 1, state.now)
    if test.of_tap:
        odds = Odds.of(evidence, state.odds.log_prior)
        return state._replace(belief=belief, odds=odds, tap=tested)
    if state.knows_nothing_of(test):
        belief = start.assume_kept(belief, bank, state.tap.times > 0, tap_share)
        belief = allow_for_dosing(belief, bank, 0, habits.dosing)
    belief = keep_producing(belief, bank, habits.dosing)
    odds = Odds.of(evidence, log_odds(bank, habits.changed, state.weeks, test.face_value))
    return State(belief, odds, state.now, habits, tested, state.tap, state.began, bank)


def _flag(weighing: Weighing, bank: Bank, test: Test) -> Flag:
    if not bank.adaptive:
        doubted = _BASIC_WILD.chance(test) > _BASIC_ODDS * weighing.chance
        return Flag.SUSPECT if doubted else Flag.NONE
    if weighing.confirms > 1 / 2:
        return Flag.JUMP
    return Flag.SUSPECT if weighing.botched > 1 / 2 else Flag.NONE
