"""Weighing one reading. It has three accounts: a sound test, a botched one, or a jump in the water.

p(z) = (1 − botched − jump) p(z | belief) + (botched + jump) wild(z)
"""

import math
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.state import WEEK, State
from nitrate_cli.model import assumptions as assumed
from nitrate_cli.model import likelihood, start
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import Array, Belief, collapse
from nitrate_cli.model.dynamics import keep_positive
from nitrate_cli.model.likelihood import Wild, water_of

_HISTORIES, _ACCOUNTS = -2, -3  # axes


class Doubts(NamedTuple):
    """Before a test, the chances that it will not show the water as we knew it."""

    botched: float
    jump: float
    wild: Wild  # what it shows then


class Weighted(NamedTuple):
    belief: Belief
    evidence: Array


class Weighing(NamedTuple):
    after: Weighted
    chance: float  # p(z)
    botched: float = 0  # the chance of that, now that z is known
    confirms: float = 0  # the chance that it soundly shows a jump made at the test before


def doubts(state: State, test: Test) -> Doubts:
    bank, (times, last) = state.bank, state.tested(test)
    level = float(np.vdot(state.odds.weights, state.belief.mean[water_of(test)]))
    wild = Wild(max(level, 0) + bank.scale.faint)
    if state.knows_nothing_of(test):
        return Doubts(0, 1, wild)
    # Even a retest may find a jump, since the test before may have just missed it.
    jump = -math.expm1(-bank.jumps * (1 + (state.now - last) / WEEK))
    # What rests on a guess, or on one test, is as likely to be wrong as this test is.
    if times < 2:
        jump += (1 - jump) * bank.botched
    return Doubts((1 - jump) * bank.botched if times else 0, jump, wild)


def weigh(state: State, test: Test) -> Weighing:
    bank, belief, (evidence, _, weights) = state.bank, state.belief, state.odds
    botched, jump, wild = doubts(state, test)
    if state.knows_nothing_of(test):
        first = Weighted(start.afresh(belief, bank, test), evidence)
        return Weighing(first, wild.chance(test))

    found, any_colour = likelihood.fit(belief, bank, test), wild.chance(test)
    sound = np.exp(found.log_chance) * (1 - botched - jump)
    by_history = np.vecdot(weights, sound).tolist()
    chance = sum(by_history) + (botched + jump) * any_colour

    jumped = _worth_following(jump * any_colour, chance)
    trust: Array | float
    if unsound := (botched + jump) * any_colour - jumped:
        stayed = sound + unsound
        trust, log_stayed = sound / stayed, np.log(stayed)
    else:  # it is believed however far out it lies, where only the log of its chance survives
        trust, log_stayed = 1.0, found.log_chance + math.log1p(-botched - jump)
    updated = likelihood.update(belief, test, found, trust)
    evidence = _faded(evidence, bank.memory)
    accounts = [Weighted(keep_positive(updated, bank), evidence + log_stayed)]
    if jumped:
        accounts.append(Weighted(start.jump_to(belief, bank, test), evidence + math.log(jumped)))

    total = max(chance, 1e-300)
    if test.of_tap:
        return Weighing(_keeping_histories(accounts), chance, botched * any_colour / total)
    after = _as_new_histories(accounts)
    return Weighing(after, chance, botched * any_colour / total, sum(by_history[1:]) / total)


def _worth_following(jumped: float, chance: float) -> float:
    """A negligible jump counts as a botch. It fades out, so that no reading sits on an edge."""
    return max(min(jumped, 2 * jumped - assumed.NEGLIGIBLE * chance), 0)


def _as_new_histories(accounts: list[Weighted]) -> Weighted:
    """A tank test settles whether the one before was a jump, and may raise the question anew."""
    if len(accounts) == 1:
        return _merged(accounts[0], _HISTORIES)
    merged = [_merged(account, _HISTORIES) for account in accounts]
    parts = zip(*((*belief, evidence) for belief, evidence in merged), strict=True)
    mean, cov, evidence = (np.concatenate(part, _HISTORIES) for part in parts)
    return Weighted(Belief(mean, cov), evidence)


def _keeping_histories(accounts: list[Weighted]) -> Weighted:
    """A tap test settles nothing about the tank. A jump in the tap only widens the belief."""
    if len(accounts) == 1:
        return accounts[0]
    parts = zip(*((*belief, evidence) for belief, evidence in accounts), strict=True)
    mean, cov, evidence = (np.stack(part, _ACCOUNTS) for part in parts)
    (mean, cov), evidence = _merged(Weighted(Belief(mean, cov), evidence), _ACCOUNTS)
    return Weighted(Belief(mean.squeeze(_ACCOUNTS), cov.squeeze(_ACCOUNTS)), evidence[0])


def _merged(weighted: Weighted, axis: int) -> Weighted:
    belief, evidence = weighted
    if evidence.shape[axis] == 1:
        return weighted
    total = np.logaddexp.reduce(evidence, axis, keepdims=True)
    return Weighted(collapse(belief, np.exp(evidence - total), axis), total)


def _faded(evidence: Array, memory: float) -> Array:
    """Sets are forgiven a little, but the odds between two histories stand."""
    if len(evidence) == 1:
        return memory * evidence
    return np.asarray(evidence - (1 - memory) * np.logaddexp(*evidence))
