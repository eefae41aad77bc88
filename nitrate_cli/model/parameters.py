"""The models' parameters, what is believed of each before any log, and banks of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from nitrate_cli.model import assumptions as assumed
from nitrate_cli.model import normal
from nitrate_cli.model.belief import Array
from nitrate_cli.model.kit import Kit
from nitrate_cli.model.scale import Scale


class Parameter(NamedTuple):
    meaning: str
    usual: float
    spread: float = 1  # the prior is log-normal: one sd multiplies the value by this
    absent: float = 0  # the prior chance that it is exactly zero
    least: float = 0
    most: float = 1e6

    def quantile(self, chance: Array) -> Array:
        present = ((chance - self.absent) / (1 - self.absent)).clip(1e-9, 1 - 1e-9)
        value = (self.usual * self.spread ** normal.quantile(present)).clip(self.least, self.most)
        return np.where(chance < self.absent, 0, value)


# `basic` runs on the usual values alone. Its spreads are for `calibrate`.
BASIC = {
    "sigma": Parameter("reading noise, ppm", 2, 3, least=0.001),
    "q": Parameter("drift of the rate, (ppm/week)² a week", 0.1, 12),
    "q_tap": Parameter("drift of the tap, ppm² a week", 0.02, 12),
    "sigma_f": Parameter("error in a change's share", 0.03, 2.5, most=0.5),
    "nitrate": Parameter("nitrate at the first entry, ppm", 10),
    "nitrate_sd": Parameter("its sd", 20),
    "rate": Parameter("net rate at the first entry, ppm/week", 2, least=-1e6),
    "rate_sd": Parameter("its sd", 5),
    "tap": Parameter("tap nitrate at the first entry, ppm", 5),
    "tap_sd": Parameter("its sd", 10),
}
_FAIR, _WIDE = 1 + assumed.FAIR, assumed.WIDE
ADAPTIVE = {
    "unlogged": Parameter(
        "share changed unlogged, a week", assumed.UNLOGGED, _WIDE, assumed.ABSENT, most=20
    ),
    "rho": Parameter("reading noise, share of level", assumed.RHO, _FAIR, most=0.6),
    "drift": Parameter("drift of the rate, share a √week", assumed.DRIFT, _FAIR, most=5),
    "wander": Parameter("wander of the level, share a √week", assumed.WANDER, _WIDE, most=5),
    "sigma": Parameter("reading noise near zero, ppm", assumed.SIGMA, _FAIR, least=1e-9),
    "uptake": Parameter(
        "share of level taken up, a week", assumed.UPTAKE, _WIDE**2, assumed.ABSENT, most=20
    ),
    "sigma_f": Parameter("error in a change's share", assumed.SIGMA_F, most=0.5),
    "tap_drift": Parameter("drift of the tap, share a √week", assumed.TAP_DRIFT, most=5),
    "botched": Parameter("share of tests that are botched", assumed.BOTCHED, most=0.5),
    "jumps": Parameter("chance of a sudden jump, a week", assumed.JUMPS, most=0.3),
}
MODELS = {"adaptive": ADAPTIVE, "basic": BASIC}
# This only starts the rate off, so it is neither reported nor pinned.
_ROUTINE = Parameter("share changed a week, as the log began", assumed.ROUTINE, _WIDE)


@dataclass(frozen=True, slots=True, eq=False)
class Bank:
    """Parameter sets side by side: each array has a value for every set.

    `basic` is the case of one set, with zero for all that only `adaptive` has.
    """

    q: Array
    q_tap: Array
    sigma: Array
    sigma_f: Array
    nitrate: Array
    nitrate_sd: Array
    rate: Array
    rate_sd: Array
    tap: Array
    tap_sd: Array
    rho: Array
    drift: Array
    tap_drift: Array
    wander: Array
    unlogged: Array
    uptake: Array
    routine: Array
    botched: float
    jumps: float
    scale: Scale
    adaptive: bool
    memory: float

    def __len__(self) -> int:
        return len(self.sigma)

    def ahead(self) -> "Bank":
        """For the days to come, in which no water is changed unless we say so."""
        return _without_unlogged(self)


class Model(NamedTuple):
    """A model, and the parameters that the user has pinned."""

    name: str = "adaptive"
    pinned: Mapping[str, float] = {}

    @property
    def adaptive(self) -> bool:
        return self.name == "adaptive"

    def priors(self, scale: Scale) -> dict[str, Parameter]:
        priors = dict(MODELS[self.name])
        if self.adaptive:
            priors = {"routine": _ROUTINE} | priors
            spread = _FAIR if scale.kit.labels or scale.kit.meter_noise else _WIDE
            for name, usual in zip(("sigma", "rho"), scale.noise(scale.kit), strict=True):
                priors[name] = priors[name]._replace(usual=usual, spread=spread)
        return priors | {
            name: Parameter(priors[name].meaning, value) for name, value in self.pinned.items()
        }

    def bank(self, kit: Kit, meter_level: float = assumed.FINEST_METER) -> Bank:
        """The bank that every estimate runs on, for a log whose first tank test was with `kit`."""
        return _usual_bank(self.name, tuple(self.pinned.items()), Scale(kit, meter_level))

    def bank_of(self, scale: Scale, values: Mapping[str, Array]) -> Bank:
        """A bank with these values, and the usual one for every other parameter."""
        given: dict[str, Array | float] = {
            **dict.fromkeys([*BASIC, *ADAPTIVE, "routine"], 0.0),
            **_before_any_test(scale.middle),
            **{name: prior.usual for name, prior in self.priors(scale).items()},
            **values,
        }
        botched, jumps = float(given.pop("botched")), float(given.pop("jumps"))
        size = max(map(len, values.values()), default=1)
        arrays = {name: np.full(size, value, float) for name, value in given.items()}
        return Bank(
            **arrays,
            botched=botched,
            jumps=jumps,
            scale=scale,
            adaptive=self.adaptive,
            memory=assumed.MEMORY,
        )


# Tanks with the same kit share a bank, and with it the transitions that are cached by bank.
@lru_cache(maxsize=32)
def _usual_bank(name: str, pinned: tuple[tuple[str, float], ...], scale: Scale) -> Bank:
    model = Model(name, dict(pinned))
    learned = learnable(model.priors(scale)) if model.adaptive else {}
    points = even_points(assumed.SETS, len(learned))
    return model.bank_of(
        scale, {name: learned[name].quantile(at) for name, at in zip(learned, points, strict=True)}
    )


@lru_cache(maxsize=32)
def _without_unlogged(bank: Bank) -> Bank:
    return replace(bank, unlogged=np.zeros(len(bank)))


def _before_any_test(level: float) -> dict[str, float]:
    """Anywhere on the chart. The first tank test replaces all of this."""
    tap = assumed.TAP_SHARE * level
    spreads = {
        "nitrate_sd": _WIDE * level,
        "rate_sd": assumed.ROUTINE * level,
        "tap_sd": _WIDE * tap,
    }
    return {"nitrate": level, "tap": tap} | spreads


def learnable(priors: Mapping[str, Parameter]) -> dict[str, Parameter]:
    return {name: prior for name, prior in priors.items() if prior.spread != 1}


@cache
def even_points(count: int, dimensions: int) -> Array:
    """Points that fill the unit cube evenly, shaped (dimensions, count).

    A Hammersley set, ranked so that each axis has exactly one point in each of `count` strata.
    """
    index = np.arange(count)
    axes = [index.astype(float)]
    for base in (2, 3, 5, 7, 11, 13)[: max(dimensions - 1, 0)]:
        places = base ** np.arange(16)[:, None]
        axes.append((index // places % base / places).sum(axis=0))
    ranks = np.argsort(np.argsort(axes, axis=1), axis=1)
    return (ranks[:dimensions] + 0.5) / count
