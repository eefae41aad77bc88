"""How the state moves: with time, and with what the keeper does."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import exprel

from nitrate_cli.model.actions import Action, Change, Dose, StockChange, TopUp
from nitrate_cli.model.belief import NITRATE, RATE, TAP, Array, Belief, combine, mean_square, widen
from nitrate_cli.model.parameters import Bank

UNLOGGED_SHARE = 0.4  # the size of one change that nobody wrote down
GUESSED_SHARE_ERROR = 0.4  # of a change of unstated size, as a share of that size
# A net rate near zero can hide a large turnover, so its drift also scales with the level.
TURNOVER = 0.1  # a week
# Plants and bacteria grow to meet their supply, so a net rate fades by about a fifth in a year.
EASING = 0.004  # a week


class _Gap(NamedTuple):
    """What a gap does, whatever the state. Most gaps are a few whole days, so these are cached."""

    weights: Array  # of N, r and T in the new N
    rate_noise: Array  # qΔ, before the part that grows with the state
    drift: Array
    noise_shape: Array  # [[Δ²/3, Δ/2], [Δ/2, 1]]
    wander: Array
    unlogged: Array
    tap_noise: Array
    tap_drift: Array


@lru_cache(maxsize=32)
def _gap(bank: Bank, weeks: float, tap_share: float) -> _Gap:
    # dN = (r − κ (N − T)) dt gives N⁺ = (1 − κ reach) N + reach r + κ reach T
    reach = weeks * exprel(-weeks * bank.unlogged)
    replaced = bank.unlogged * reach
    terms = _Gap(
        np.array([1 - replaced, reach, tap_share * replaced]),
        weeks * bank.q,
        weeks * bank.drift**2,
        np.array([[reach**2 / 3, reach / 2], [reach / 2, np.ones_like(reach)]]),
        reach * bank.wander**2,
        UNLOGGED_SHARE * replaced,
        weeks * bank.q_tap,
        weeks * bank.tap_drift**2,
    )
    return _Gap(*(term[..., None, :] for term in terms))


def pass_time(belief: Belief, bank: Bank, weeks: float, tap_share: float = 1) -> Belief:
    """The exact transition over a gap. With no unlogged changes, F and Q are the textbook's."""
    gap, squares = _gap(bank, weeks, tap_share), np.square(belief.mean)
    rate_noise = gap.rate_noise + gap.drift * (squares[RATE] + TURNOVER**2 * squares[NITRATE])
    level_noise = gap.wander * squares[NITRATE] + gap.unlogged * _contrast(belief, tap_share)

    moved = mean, cov = combine(belief, NITRATE, gap.weights)
    cov[:2, :2] += rate_noise * gap.noise_shape
    cov[NITRATE, NITRATE] += level_noise
    cov[TAP, TAP] += gap.tap_noise + gap.tap_drift * squares[TAP]
    if bank.adaptive:
        eased = math.exp(-EASING * weeks)
        mean[RATE] *= eased
        cov[RATE] *= eased
        cov[:, RATE] *= eased
    return keep_positive(moved, bank)


def act(belief: Belief, bank: Bank, action: Action, tap_share: float = 1) -> Belief:
    match action:
        case Change(share, guessed) if share:
            # N⁺ = (1 − f) N + f T, and the doubt in f adds σ_f² E[(T − N)²]
            doubt = _share_variance(bank, share, guessed) * _contrast(belief, tap_share)
            return widen(
                combine(belief, NITRATE, (1 - share, 0, share * tap_share)), NITRATE, doubt
            )
        case TopUp(share, guessed) if share:
            # N⁺ = N + f T
            doubt = _share_variance(bank, share, guessed) * tap_share**2 * mean_square(belief, TAP)
            return widen(combine(belief, NITRATE, (1, 0, share * tap_share)), NITRATE, doubt)
        case Dose(ppm):
            mean = belief.mean.copy()
            mean[NITRATE] += ppm
            return Belief(mean, belief.cov)
        case StockChange():
            return widen(belief, RATE, (0.5 * belief.mean[RATE]) ** 2 + _rate_scale(belief) ** 2)
    return belief


def keep_positive(belief: Belief, bank: Bank) -> Belief:
    """Move a mean below zero to the likeliest state at zero: plants take only what is there."""
    mean, cov = belief
    if not bank.adaptive or mean[: TAP + 1 : TAP].min() >= 0:
        return belief
    direction = cov[NITRATE] / np.maximum(cov[NITRATE, NITRATE], 1e-12)
    mean = mean - np.minimum(mean[NITRATE], 0) * direction
    mean[[NITRATE, TAP]] = mean[[NITRATE, TAP]].clip(min=0)
    return Belief(mean, cov)


def _rate_scale(belief: Belief) -> Array:
    return np.asarray(1 + TURNOVER * abs(belief.mean[NITRATE]))


def _contrast(belief: Belief, tap_share: float) -> Array:
    """E[(N − T)²], for the refill water's T."""
    mean, cov = belief
    tap = tap_share * mean[TAP]
    spread = cov[NITRATE, NITRATE] + tap_share * (tap_share * cov[TAP, TAP] - 2 * cov[NITRATE, TAP])
    return np.asarray(np.square(mean[NITRATE] - tap) + spread)


def _share_variance(bank: Bank, share: float, guessed: bool) -> Array:
    return np.asarray(bank.sigma_f**2 + (GUESSED_SHARE_ERROR * share * guessed) ** 2)
