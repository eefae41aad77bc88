"""How the state moves: with time, and with what the keeper does.

Plants take a share λ of the level each week, so the net rate is r = g − λ N for a production g.
Whatever moves the level by δ therefore moves the state by δ (1, −λ, 0).
"""

from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from nitrate_cli.model import assumptions as assumed
from nitrate_cli.model.actions import Action, Change, Dose, StockChange, TopUp
from nitrate_cli.model.belief import NITRATE, RATE, TAP, Array, Belief, lowest, widen
from nitrate_cli.model.motion import IDENTITY, Motion
from nitrate_cli.model.parameters import Bank

_N, _R, _T = IDENTITY  # each picks one component, in every set
# Gauss points, which are exact for a cubic such as Q of `basic`, and follow a decay closely.
_POINTS, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_NODES, _NODE_WEIGHTS = (_POINTS[:, None] + 1) / 2, _WEIGHTS / 2  # from 0 to 1


class _Flow(NamedTuple):
    """The laws of motion. F(t) = I + reach(t) pull, and the noise is a quadratic in that reach."""

    decay: Array  # κ + λ
    pull: Array  # (3, 3, sets): dx/dt = pull · x, and pull² = −decay × pull
    least: Array  # (powers of reach, 3, 3, sets): a week's noise is least + gain : E[x xᵀ]
    gain: Array  # (powers of reach, 3, 3, 3, 3, sets)


def pass_time(belief: Belief, bank: Bank, weeks: float, tap_share: float = 1) -> Belief:
    """With no uptake or unlogged changes, F and Q are the textbook's."""
    return keep_positive(_gap(bank, weeks, tap_share).move(belief), bank)


def act(belief: Belief, bank: Bank, action: Action, tap_share: float = 1) -> Belief:
    match action:
        case Change(share) | TopUp(share) if share:
            return _refill(bank, action, tap_share).move(belief)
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
    # Three white noises, of the level, production and the tap, each kick the state one way.
    kicks = np.array(np.broadcast_arrays(_with_level(bank), _R, _T))
    least = np.array([np.zeros(len(bank)), bank.q, bank.q_tap])
    gain = np.array([level_gain, _square(bank.drift * production), _square(bank.tap_drift * _T)])
    # What is left of a kick after a time is F kick = kick + reach bent. These make up its square.
    bent = np.einsum("ijs,njs->nis", pull, kicks)
    outer = partial(np.einsum, "nis,njs->nijs")
    echoes = [outer(kicks, kicks), outer(kicks, bent) + outer(bent, kicks), outer(bent, bent)]
    return _Flow(
        np.maximum(bank.unlogged + bank.uptake, 1e-100),  # so that no decay is the limit, not 0/0
        pull,
        np.einsum("pnijs,ns->pijs", echoes, least),
        np.einsum("pnijs,nkls->pijkls", echoes, gain),
    )


# Most gaps are a few whole days, and most changes one of a few sizes.
@lru_cache(maxsize=64)
def _gap(bank: Bank, weeks: float, tap_share: float) -> Motion:
    """Noise that grows with the state is taken at the state halfway through the gap."""
    flow = _flow(bank, tap_share)
    reach, integrals = _reach(flow.decay, weeks)
    gain = np.einsum("ps,pijkls->ijkls", integrals, flow.gain)
    least = np.einsum("ps,pijs->ijs", integrals, flow.least)
    return Motion.of(IDENTITY + reach * flow.pull, gain, least, noise_at=1 / 2)


def _reach(decay: Array, weeks: float) -> tuple[Array, Array]:
    """reach(t) = (1 − exp(−t decay)) / decay at the gap's end, and ∫ of its powers 0, 1 and 2.

    The closed forms lose all their digits as the decay nears zero, so Gauss points cover the time
    that it takes to die away, and the gap's end stands for the rest.
    """
    covered, fall = np.minimum(weeks, len(_NODES) / decay), -decay
    within, end = np.expm1(_NODES * (covered * fall)) / fall, np.expm1(weeks * fall) / fall
    rest = weeks - covered
    once = covered * _NODE_WEIGHTS.dot(within) + rest * end
    twice = covered * _NODE_WEIGHTS.dot(within * within) + rest * end * end
    return end, np.array([covered + rest, once, twice])


@lru_cache(maxsize=32)
def _refill(bank: Bank, action: Change | TopUp, tap_share: float) -> Motion:
    # The level moves by f (T − N) in a change, and by f T in a top-up. f is uncertain.
    contrast = tap_share * _T - isinstance(action, Change) * _N
    # Errors add up as variances, so that many small changes are as doubtful as one of their sum.
    size = action.share / assumed.ROUTINE if bank.adaptive else 1
    variance = size * bank.sigma_f**2 + (assumed.FAIR * action.share * action.guessed) ** 2
    moved = _with_level(bank)
    matrix = IDENTITY + action.share * moved[:, None] * contrast
    gain = (variance * _square(moved))[:, :, None, None] * _square(contrast)
    return Motion.of(matrix, gain, np.zeros_like(matrix), noise_at=0)


def _with_level(bank: Bank) -> Array:
    return np.asarray(_N - bank.uptake * _R)


def _square(vector: Array) -> Array:
    return np.asarray(vector[:, None] * vector)
