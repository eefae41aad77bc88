"""Each of the model's assumptions, tested on the user's own log."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.filter import Step, run_filter
from nitrate_cli.inference.particles import run_particles
from nitrate_cli.inference.weighing import doubts
from nitrate_cli.logbook.entries import Entry, Tank
from nitrate_cli.model.actions import Change, Test
from nitrate_cli.model.belief import NITRATE, Array
from nitrate_cli.model.parameters import BASIC, Bank, Model, Parameter
from nitrate_cli.tanks.calibration import Fitted, Posterior, fit_posterior, reported
from nitrate_cli.tanks.track import bank_for, scale_of

FEWEST_TESTS = 10
SIGNIFICANCE = 0.01
DECISIVE = math.log(20)  # a log Bayes factor
NOTABLE_GAP = 0.2  # sd, at the median
_QUICK_ENTRIES = 500
_ZERO = Parameter("", 0)
_GROWING_NOISE = Parameter("", 0.18, 1.3, most=0.6)  # the rival to `basic`


class Predictions(NamedTuple):
    """Were the chances that the filter gave to each reading honest?"""

    ranks: Array  # the randomised PIT, which is uniform if they were
    bias: float  # standard scores: readings above the prediction,
    overreach: float  # and further from it than promised
    log_score: float
    basic_log_score: float

    @property
    def fired(self) -> bool:
        p_value = math.exp(-(self.bias**2 + self.overreach**2) / 2)  # χ², of two degrees
        return len(self.ranks) >= FEWEST_TESTS and p_value < SIGNIFICANCE


class Rivals(NamedTuple):
    """The log Bayes factor for a claim. None where the log has no bearing on it."""

    support: float | None

    @property
    def fired(self) -> bool:
        return self.support is not None and self.support > DECISIVE

    @property
    def refuted(self) -> bool:
        return self.support is not None and self.support < -DECISIVE


class AfterChanges(NamedTuple):
    """A standard score: do readings run higher than predicted after water changes?"""

    score: float | None

    @property
    def fired(self) -> bool:
        return self.score is not None and math.erfc(abs(self.score) / 2**0.5) < SIGNIFICANCE


class GaussianLoss(NamedTuple):
    """The filter's mean against the particles', in the particles' sd."""

    particles: int
    median: float
    worst: float

    @property
    def fired(self) -> bool:
        return self.median > NOTABLE_GAP


class Calibration(NamedTuple):
    model: Model
    tests: int
    parameters: list[Fitted]
    predictions: Predictions
    noise_grows: Rivals
    arithmetic_boundaries: Rivals
    rate_drifts: Rivals
    after_changes: AfterChanges
    gaussian_loss: GaussianLoss | None


def calibrate(
    tank: Tank, model: Model, interval: float, rng: np.random.Generator, particles: int = 0
) -> Calibration:
    scale = scale_of(tank)
    posterior = fit_posterior(tank.entries, model, scale)
    fitted = posterior.fitted(interval)
    scored = _Scored.of(tank.entries, model.bank(*scale))
    basic = _Scored.of(tank.entries, Model("basic").bank(*scale))
    best = model.bank_of(scale, {each.name: np.array([each.value]) for each in fitted})
    return Calibration(
        model,
        len(tank.tests),
        reported(fitted, model),
        _predictions(scored, basic, rng),
        *_rivals(tank, model, posterior),
        _after_changes(scored, model),
        _gaussian_loss(tank, replace(best, jumps=0), particles, rng) if particles else None,
    )


def quick_checks(
    tank: Tank, model: Model, rng: np.random.Generator
) -> tuple[Predictions, AfterChanges]:
    """The checks that need no fit, on the latest entries. There is no `basic` score to compare."""
    scored = _Scored.of(tank.entries[-_QUICK_ENTRIES:], bank_for(tank, model))
    return _predictions(scored, scored, rng), _after_changes(scored, model)


class _Scored(NamedTuple):
    """For each tank test after the first, which nothing predicts."""

    below: Array  # the chance of a lower reading
    up_to: Array  # and of one no higher
    log_chance: Array
    changed: Array  # the share of water replaced since the test before

    @classmethod
    def of(cls, entries: list[Entry], bank: Bank) -> "_Scored":
        rows, kept = [], 1.0
        for step in run_filter(entries, bank):
            match step.entry.action:
                case Change(share):
                    kept *= 1 - share
                case Test(of_tap=False) as test:
                    log_chance = math.log(max(step.chance or 0, 1e-300))
                    rows.append((*_rank_bounds(step, test, bank), log_chance, 1 - kept))
                    kept = 1.0
        return cls(*np.reshape(rows[1:], (-1, 4)).T)


def _rank_bounds(step: Step[Entry], test: Test, bank: Bank) -> list[float]:
    seen, (botched, jump, wild) = step.before.mixture.as_seen(bank, test), doubts(step.before, test)
    return [
        (1 - botched - jump) * float(seen.chance_below(edge)) + (botched + jump) * wild.below(edge)
        for edge in (test.low, test.high)
    ]


def _predictions(scored: _Scored, basic: _Scored, rng: np.random.Generator) -> Predictions:
    count = len(scored.below)
    ranks = scored.below + rng.random(count) * (scored.up_to - scored.below)
    if not count:
        return Predictions(ranks, 0, 0, math.nan, math.nan)
    # Neyman's smooth test: the first two Legendre polynomials average zero on uniform ranks.
    centred = 2 * ranks - 1
    bias = math.sqrt(3 * count) * centred.mean()
    overreach = math.sqrt(5 * count) * (1.5 * centred**2 - 0.5).mean()
    return Predictions(ranks, bias, overreach, scored.log_chance.mean(), basic.log_chance.mean())


def _after_changes(scored: _Scored, model: Model) -> AfterChanges:
    if len(scored.changed) < FEWEST_TESTS or scored.changed.std() < 0.03:
        return AfterChanges(None)
    by_rank = _covariance_score(scored.changed, scored.below + scored.up_to - 1)
    if not model.adaptive:
        return AfterChanges(by_rank)
    # Ranks alone blame the changes where the ranges are merely too wide and one swatch keeps
    # coming up. So readings must also miss the predicted swatch, and in the same direction.
    by_side = _covariance_score(scored.changed, 1.0 * (scored.below > 0.5) - (scored.up_to < 0.5))
    return AfterChanges(by_rank if by_side * np.sign(by_rank) > 1 else 0.0)


def _covariance_score(first: Array, second: Array) -> float:
    products = (first - first.mean()) * (second - second.mean())
    return float(products.sum() / max(np.linalg.norm(products), 1e-12))


def _rivals(tank: Tank, model: Model, posterior: Posterior) -> tuple[Rivals, Rivals, Rivals]:
    def gain(entries: list[Entry] = tank.entries, **changed: Parameter) -> float:
        rival = fit_posterior(entries, model, scale_of(tank), changed)
        return rival.log_evidence - posterior.log_evidence

    if model.adaptive:
        noise_grows = -gain(rho=_ZERO, sigma=_noise_at_any_level(tank))
    else:
        noise_grows = gain(rho=_GROWING_NOISE)
    arithmetic = [
        entry._replace(action=Test.of(test.reading, test.kit, test.of_tap, geometric=False))
        if isinstance(test := entry.action, Test)
        else entry
        for entry in tank.entries
    ]
    return (
        Rivals(noise_grows),
        Rivals(gain(arithmetic) if arithmetic != tank.entries else None),
        Rivals(-gain(q=_ZERO, drift=_ZERO)),
    )


def _noise_at_any_level(tank: Tank) -> Parameter:
    """With no ρ, σ alone must cover the noise at the tank's usual level."""
    scale = scale_of(tank)
    floor, share = scale.noise(scale.kit)
    level = float(np.median([test.face_value / test.scale for _, test in tank.tests]))
    return Parameter("", math.hypot(floor, share * level), BASIC["sigma"].spread)


def _gaussian_loss(tank: Tank, bank: Bank, count: int, rng: np.random.Generator) -> GaussianLoss:
    pairs = zip(
        run_filter(tank.entries, bank), run_particles(tank.entries, bank, count, rng), strict=True
    )
    gaps = []
    for step, samples in pairs:
        mean, sd = step.after.mixture.marginal(NITRATE).moments()
        gaps.append(abs(mean - samples.mean()) / max(sd, samples.std(), 1e-9))
    return GaussianLoss(count, float(np.median(gaps)), float(max(gaps)))
