"""How the state moves: with time, and with what the keeper does.

Plants take a share λ of the level each week, so the net rate is r = g − λ N for a production g.
Whatever moves the level by δ therefore moves the state by δ (1, −λ, 0).
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nitrate_cli.model import assumptions as assumed
from nitrate_cli.model.actions import Action, Change, Dose, StockChange, TopUp
from nitrate_cli.model.belief import NITRATE, RATE, TAP, Array, Belief, lowest, transform, widen
from nitrate_cli.model.parameters import Bank

_IDENTITY = _N, _R, _T = np.eye(3)[..., None]  # each picks one component, in every set
# Gauss points, which are exact for a cubic such as Q of `basic`, and follow a decay closely.
_NODES, _NODE_WEIGHTS = np.array(np.polynomial.legendre.leggauss(8))[..., None]


class _Flow(NamedTuple):
    """The laws of motion. Three white noises drive them: of the level, production and the tap."""

    decay: Array  # κ + λ
    pull: Array  # (3, 3, sets): dx/dt = pull · x, and pull² = −decay × pull
    kicks: Array  # (noises, 3, sets): the direction in which each moves the state
    least: Array  # (noises, 1, sets): its variance in a week is least + gain : E[x xᵀ]
    gain: Array  # (noises, 3, 3, sets)


class _Gap(NamedTuple):
    flow: _Flow
    rows: Array  # of F
    spread: Array  # (3, 3, noises, sets): Q, for each noise at unit variance


class _Refill(NamedTuple):
    rows: Array
    doubt: Array  # (2, 2, 3, 3, sets): the covariance of N and r gains doubt : E[x xᵀ]


def pass_time(belief: Belief, bank: Bank, weeks: float, tap_share: float = 1) -> Belief:
    """With no uptake or unlogged changes, F and Q are the textbook's.

    Noise that grows with the state is taken at the state halfway through the gap.
    """
    flow, rows, spread = _gap(bank, weeks, tap_share)
    moved = transform(belief, rows)
    halfway = (belief.mean[:3] + moved.mean[:3]) / 2
    squares = halfway[:, None] * halfway + belief.cov[:3, :3]
    variances = flow.least + np.einsum("nijs,ijhs->nhs", flow.gain, squares)
    moved.cov[:3, :3] += np.einsum("ijns,nhs->ijhs", spread, variances)
    return keep_positive(moved, bank)


def act(belief: Belief, bank: Bank, action: Action, tap_share: float = 1) -> Belief:
    match action:
        case Change(share) | TopUp(share) if share:
            rows, doubt = _refill(bank, action, tap_share)
            moved, mean = transform(belief, rows), belief.mean[:3]
            squares = mean[:, None] * mean + belief.cov[:3, :3]
            moved.cov[:2, :2] += np.einsum("klijs,ijhs->klhs", doubt, squares)
            return moved
        case Dose(ppm):
            mean = belief.mean.copy()
            mean[:3] += ppm * _with_level(bank)[:, None]
            return Belief(mean, belief.cov)
        case StockChange():
            # A net rate near zero can hide a large production. `basic` guesses at it.
            least, uptake = (bank.scale.faint, bank.uptake) if bank.adaptive else (1, 0.1)
            hidden = least + uptake * abs(belief.mean[NITRATE])
            return widen(belief, RATE, (assumed.VAGUE * belief.mean[RATE]) ** 2 + hidden**2)
    return belief


def keep_positive(belief: Belief, bank: Bank) -> Belief:
    """Move a mean below zero to the likeliest state at zero: plants take only what is there."""
    mean, cov = belief
    if not bank.adaptive or lowest(mean[: TAP + 1 : TAP]) >= 0:
        return belief
    direction = cov[NITRATE] / np.maximum(cov[NITRATE, NITRATE], 1e-30)
    mean = mean - np.minimum(mean[NITRATE], 0) * direction
    mean[: TAP + 1 : TAP] = np.maximum(mean[: TAP + 1 : TAP], 0)
    return Belief(mean, cov)


@lru_cache(maxsize=16)
def _flow(bank: Bank, tap_share: float) -> _Flow:
    # dN/dt = r − κ (N − T)
    excess, production = _N - tap_share * _T, _R + bank.uptake * _N
    pull = _with_level(bank)[:, None] * (_R - bank.unlogged * excess)
    level_gain = (
        _square(bank.wander * _N)
        + _square(bank.wander * assumed.FEEDING * production)
        # κ / f changes a week, each of the usual share f
        + bank.unlogged * assumed.ROUTINE * _square(excess)
    )
    return _Flow(
        np.maximum(bank.unlogged + bank.uptake, 1e-100),  # so that no decay is the limit, not 0/0
        pull,
        np.array(np.broadcast_arrays(_with_level(bank), _R, _T)),
        np.array([np.zeros(len(bank)), bank.q, bank.q_tap])[:, None],
        np.array([level_gain, _square(bank.drift * production), _square(bank.tap_drift * _T)]),
    )


# Most gaps are a few whole days, and most changes one of a few sizes.
@lru_cache(maxsize=256)
def _gap(bank: Bank, weeks: float, tap_share: float) -> _Gap:
    flow = _flow(bank, tap_share)
    # The points cover the time that a decay takes to die away. The gap's end stands for the rest.
    half = np.minimum(weeks, len(_NODES) / flow.decay) / 2
    times = np.vstack([half * (_NODES + 1), np.full_like(half, weeks)])
    spans = np.vstack([half * _NODE_WEIGHTS, weeks - 2 * half])
    # F(t) = exp(t pull) = I + reach(t) pull, and Q = ∫ F(t) kick kickᵀ F(t)ᵀ dt
    reach = -np.expm1(-times * flow.decay) / flow.decay
    bent = np.einsum("ijs,njs->nis", flow.pull, flow.kicks)
    echoes = flow.kicks + reach[:, None, None] * bent
    spread = np.einsum("tnis,tnjs->ijns", spans[:, None, None] * echoes, echoes)
    return _Gap(flow, (_IDENTITY + reach[-1] * flow.pull)[:2], spread)


@lru_cache(maxsize=128)
def _refill(bank: Bank, action: Change | TopUp, tap_share: float) -> _Refill:
    # The level moves by f (T − N) in a change, and by f T in a top-up. f is uncertain.
    contrast = tap_share * _T - isinstance(action, Change) * _N
    # Errors add up as variances, so that many small changes are as doubtful as one of their sum.
    size = action.share / assumed.ROUTINE if bank.adaptive else 1
    variance = size * bank.sigma_f**2 + (assumed.FAIR * action.share * action.guessed) ** 2
    moved = _with_level(bank)[:2]
    return _Refill(
        _IDENTITY[:2] + action.share * moved[:, None] * contrast,
        variance * _square(moved)[:, :, None, None] * _square(contrast),
    )


def _with_level(bank: Bank) -> Array:
    return np.asarray(_N - bank.uptake * _R)


def _square(vector: Array) -> Array:
    return np.asarray(vector[:, None] * vector)
