"""The assumed-density filter, run for a whole bank of parameter sets at once."""

import math
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

from nitrate_cli.inference.state import WEEK as WEEK
from nitrate_cli.inference.state import State, Tested
from nitrate_cli.inference.weighing import Weighing, weigh
from nitrate_cli.model import start
from nitrate_cli.model.actions import Dated, Test
from nitrate_cli.model.dynamics import act, pass_time
from nitrate_cli.model.habits import allow_for_dosing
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
    belief, evidence, now, habits, tank, tap, began, bank = state
    if entry.when > now:
        belief, now = (
            pass_time(belief, bank, (entry.when - now) / WEEK, entry.tap_share),
            entry.when,
        )
        state = State(belief, evidence, now, habits, tank, tap, began, bank)

    action, chance, flag = entry.action, None, Flag.NONE
    if isinstance(action, Test):
        weighing = weigh(state, action)
        (belief, evidence), chance = weighing.after, weighing.chance
        flag = _flag(weighing, bank, action)
        if action.of_tap:
            tap = Tested(tap.times + 1, now, action.face_value)
        else:
            if state.knows_nothing_of(action):
                belief = start.assume_kept(belief, bank, tap.times > 0, entry.tap_share)
                belief = allow_for_dosing(belief, bank, 0, habits.dosing)
            tank = Tested(tank.times + 1, now, action.face_value)
    else:
        habits = habits.after(action, state.weeks)
        belief = act(belief, bank, action, entry.tap_share)
        belief = allow_for_dosing(belief, bank, state.habits.dosing, habits.dosing)
    after = State(belief, evidence, now, habits, tank, tap, began, bank)
    return Step(entry, state, after, chance, flag)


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


def _flag(weighing: Weighing, bank: Bank, test: Test) -> Flag:
    if not bank.adaptive:
        doubted = _BASIC_WILD.chance(test) > _BASIC_ODDS * weighing.chance
        return Flag.SUSPECT if doubted else Flag.NONE
    if weighing.confirms > 1 / 2:
        return Flag.JUMP
    return Flag.SUSPECT if weighing.botched > 1 / 2 else Flag.NONE
