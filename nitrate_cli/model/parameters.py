"""The models' parameters, what is believed of each before any log, and banks of them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from nitrate_cli.model.belief import Array
from nitrate_cli.model.kit import Kit

BANK_SIZE = 64


class Parameter(NamedTuple):
    meaning: str
    usual: float
    spread: float = 1  # the prior is log-normal: one sd multiplies the value by this
    absent: float = 0  # the prior chance that it is exactly zero
    least: float = 0
    most: float = 1e6

    def quantile(self, chance: Array) -> Array:
        present = ((chance - self.absent) / (1 - self.absent)).clip(1e-9, 1 - 1e-9)
        value = (self.usual * self.spread ** ndtri(present)).clip(self.least, self.most)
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
ADAPTIVE = {
    "unlogged": Parameter("share changed unlogged, a week", 0.16, 1.7, absent=0.5, most=20),
    "rho": Parameter("reading noise, share of level", 0.18, 1.3, most=0.6),
    "drift": Parameter("drift of the rate, share a √week", 0.055, 1.5, most=5),
    "wander": Parameter("wander of the level, share a √week", 0.035, 2.0, most=5),
    "sigma": Parameter("reading noise near zero, ppm", 1, 1.6, least=0.001),
    "sigma_f": Parameter("error in a change's share", 0.03, most=0.5),
    "tap_drift": Parameter("drift of the tap, share a √week", 0.05, most=5),
    "botched": Parameter("share of tests that are botched", 0.03, most=0.5),
    "jumps": Parameter("chance of a sudden jump, a week", 0.003, most=0.3),
}
MODELS = {"adaptive": ADAPTIVE, "basic": BASIC}
# What `adaptive` takes as given: least drifts, and a vague state until the first test.
_ADAPTIVE_BASE = {
    "q": 0.006, "q_tap": 0.002, "nitrate": 20, "nitrate_sd": 30, "rate": 0, "rate_sd": 1.5,
    "tap": 5, "tap_sd": 10,
}  # fmt: skip


# A few tanks are fed and changed so heavily that their level says little about their rate.
HEAVILY_FED, _HEAVY_RATE_SD = slice(5, None, 11), 15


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
    botched: float
    jumps: float
    kit: Kit | None  # whose noise `sigma` and `rho` are; None where all kits are alike
    adaptive: bool

    def __len__(self) -> int:
        return len(self.sigma)


class Model(NamedTuple):
    """A model, and the parameters that the user has pinned."""

    name: str = "adaptive"
    pinned: Mapping[str, float] = {}

    @property
    def adaptive(self) -> bool:
        return self.name == "adaptive"

    def priors(self, kit: Kit) -> dict[str, Parameter]:
        """For a log whose first tank test was made with `kit`."""
        priors = dict(MODELS[self.name])
        if self.adaptive:
            for name, usual in zip(("sigma", "rho"), kit.usual_noise, strict=True):
                priors[name] = priors[name]._replace(usual=usual)
        return priors | {
            name: Parameter(priors[name].meaning, value) for name, value in self.pinned.items()
        }

    def bank(self, kit: Kit) -> Bank:
        """The bank that every estimate runs on."""
        learned = learnable(self.priors(kit)) if self.adaptive else {}
        points = even_points(BANK_SIZE, len(learned))
        values = {
            name: learned[name].quantile(at) for name, at in zip(learned, points, strict=True)
        }
        return self.bank_of(kit, values)

    def bank_of(self, kit: Kit, values: Mapping[str, Array]) -> Bank:
        """A bank with these values, and the usual one for every other parameter."""
        given: dict[str, Array | float] = {
            **dict.fromkeys(ADAPTIVE, 0.0),
            **_ADAPTIVE_BASE,
            **{name: prior.usual for name, prior in self.priors(kit).items()},
            **values,
        }
        botched, jumps = float(given.pop("botched")), float(given.pop("jumps"))
        size = max(map(len, values.values()), default=1)
        arrays = {name: np.full(size, value, float) for name, value in given.items()}
        if self.adaptive:
            arrays["rate_sd"][HEAVILY_FED] = _HEAVY_RATE_SD
        own_kit = kit if self.adaptive else None
        return Bank(**arrays, botched=botched, jumps=jumps, kit=own_kit, adaptive=self.adaptive)


def learnable(priors: Mapping[str, Parameter]) -> dict[str, Parameter]:
    return {name: prior for name, prior in priors.items() if prior.spread != 1}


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
