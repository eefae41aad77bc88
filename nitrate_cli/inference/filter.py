"""The assumed-density filter, run for a whole bank of parameter sets at once."""

import math
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from nitrate_cli.inference.mixture import Mixture
from nitrate_cli.model import likelihood, start
from nitrate_cli.model.actions import Change, Dated, Test
from nitrate_cli.model.belief import Array, Belief, collapse
from nitrate_cli.model.dynamics import act, keep_positive, pass_time
from nitrate_cli.model.parameters import Bank

Entry = TypeVar("Entry", bound=Dated)
WEEK = timedelta(weeks=1)
MEMORY = 0.993  # of the evidence, kept from one test to the next: keepers and tanks change
_MOST_JUMP_CHANCE = 0.3
_WORTH_A_FORK = 0.3  # the chance, after a test, that it was botched or the water jumped


class Flag(StrEnum):
    NONE = ""
    SUSPECT = "suspect"  # more likely botched than not
    JUMP = "jump"  # confirms that the water really did jump


class State(NamedTuple):
    """After a surprising test there are two histories: the water stayed, or it jumped."""

    belief: Belief
    evidence: Array  # (histories, sets): log weights, less a constant
    log_prior: Array  # (sets,)
    forked_on: int | None = None  # the water that may have jumped

    @property
    def mixture(self) -> Mixture:
        return Mixture(self.belief, _normalised(self.evidence + self.log_prior))


class Step(NamedTuple, Generic[Entry]):
    entry: Entry
    before: State
    after: State
    chance: float | None = None  # that was given to the reading; a density for a meter
    wild_share: float = 0.0  # of that prediction, the part that ignores the water
    flag: Flag = Flag.NONE


def run_filter(
    entries: Sequence[Entry],
    bank: Bank,
    memory: float = MEMORY,
    before_each: Callable[[Belief], Belief] = lambda belief: belief,
) -> Iterator[Step[Entry]]:
    state = State(start.prior(bank), np.zeros((1, len(bank))), start.log_odds(bank))
    last_tested: dict[int, datetime] = {}  # by water
    now, changed = entries[0].when, 0.0
    for entry in entries:
        belief, action = before_each(state.belief), entry.action
        if entry.when > now:
            belief = pass_time(belief, bank, (entry.when - now) / WEEK, entry.tap_share)
        before, now = State(belief, *state[1:]), entry.when
        if not isinstance(action, Test):
            state = State(act(belief, bank, action, entry.tap_share), *state[1:])
            if isinstance(action, Change):
                changed += action.share
                weeks = 1 + (now - entries[0].when) / WEEK
                state = state._replace(log_prior=start.log_odds(bank, changed / weeks))
            yield Step(entry, before, state)
            continue
        water = likelihood.water_of(action)
        if start.sets_the_scale(bank, action, last_tested):
            step = _first_test(entry, action, before, bank, tap_tested=bool(last_tested))
        else:
            weeks = (now - last_tested.get(water, datetime.min)) / WEEK
            jump_chance = min(bank.jumps * (1 + weeks), _MOST_JUMP_CHANCE)
            step = _test(entry, action, before, bank, jump_chance, memory)
        last_tested[water], state = now, step.after
        yield step


def _first_test(
    entry: Entry, test: Test, before: State, bank: Bank, tap_tested: bool
) -> Step[Entry]:
    belief = start.centre_on(before.belief, test)
    belief = keep_positive(
        likelihood.update(belief, test, likelihood.fit(belief, bank, test)), bank
    )
    if not test.of_tap:
        belief = start.assume_kept(belief, bank, tap_tested, entry.tap_share)
    return Step(entry, before, before._replace(belief=belief), likelihood.wild_chance(test), 1.0)


def _test(
    entry: Entry, test: Test, before: State, bank: Bank, jump_chance: float, memory: float
) -> Step[Entry]:
    """Weigh three accounts of a reading: a sound test, a botched one, or a jump in the water."""
    belief, evidence, log_prior, forked_on = before
    found, wild = likelihood.fit(belief, bank, test), likelihood.wild_chance(test)
    wild_share = bank.botched + jump_chance
    sound = found.log_chance + math.log1p(-wild_share)
    either = np.logaddexp(sound, _log(wild_share * wild))
    chance = float(np.vdot(_normalised(evidence + log_prior), np.exp(either)))
    doubt = wild_share * wild / chance if wild_share else 0.0
    forks = jump_chance > 0 and doubt > _WORTH_A_FORK
    if forks and forked_on is not None:
        step = _test(entry, test, _rejoined(before), bank, jump_chance, memory)
        return step._replace(before=before, chance=chance)

    flag = Flag.NONE
    # `basic` allows for no botch, but still points out what `adaptive` would have doubted.
    if (bank.botched * wild > chance / 2) if bank.adaptive else chance < 0.01 * wild:
        flag = Flag.SUSPECT
    evidence = _faded(evidence, memory)
    if forks:
        stayed = np.logaddexp(sound, _log(bank.botched * wild))
        jumped = start.jump_to(belief, test)
        histories = (
            likelihood.update(belief, test, found, np.exp(sound - stayed)),
            likelihood.update(jumped, test, likelihood.fit(jumped, bank, test)),
        )
        belief = Belief(*(np.concatenate(parts, axis=-2) for parts in zip(*histories, strict=True)))
        evidence = np.concatenate([evidence + stayed, evidence + _log(jump_chance * wild)])
        after = State(keep_positive(belief, bank), evidence, log_prior, likelihood.water_of(test))
    else:
        belief = likelihood.update(belief, test, found, np.exp(sound - either))
        after = State(keep_positive(belief, bank), evidence + either, log_prior, forked_on)
        if forked_on == likelihood.water_of(test):
            flag = Flag.JUMP if after.mixture.weights[1].sum() > 0.5 else flag
            after = _rejoined(after)
    return Step(entry, before, after, chance, wild_share, flag)


def _rejoined(state: State) -> State:
    evidence = np.logaddexp(*state.evidence)[None]
    belief = collapse(state.belief, np.exp(state.evidence - evidence), axis=-2)
    return State(belief, evidence, state.log_prior)


def _faded(evidence: Array, memory: float) -> Array:
    """Sets are forgiven a little, but the odds between two histories stand."""
    if len(evidence) == 1:
        return memory * evidence
    return np.asarray(evidence - (1 - memory) * np.logaddexp(*evidence))


def _normalised(log_weights: Array) -> Array:
    weights = np.exp(log_weights - log_weights.max())
    return np.asarray(weights / weights.sum())


def _log(chance: float) -> float:
    return math.log(chance) if chance else -math.inf
