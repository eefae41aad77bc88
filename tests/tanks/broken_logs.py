"""Simulated tanks that follow the basic model, and ones built to break each assumption."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from nitrate_cli.model.parameters import BASIC, Model
from nitrate_cli.tanks.calibration import fit_posterior
from nitrate_cli.tanks.checks import calibrate
from nitrate_cli.tanks.track import scale_of
from tests.building import tank_of
from tests.simulated import DEFAULT_CHART, Keeper, swatch

TRUTH = {"sigma": 2, "q": 0.1, "q_tap": 0.02, "sigma_f": 0.03}
SOUND = Keeper(start=20, rate=6, rho=0, test_days=3, **TRUTH)
COARSE_CHART = ("0", "2", "12", "70", "400")
SWINGING = replace(SOUND, chart=(), share=0.7, change_days=28, tap=1)
FORTNIGHTLY = replace(SOUND, share=0.5, change_days=14, test_days=2)


@dataclass
class Doser:
    """Doses of known size fix the scale, without which no log can tell where boundaries lie."""

    geometric: bool

    def logbook(self, days, seed):
        rng = np.random.default_rng(seed)
        rows = ["date,event,value", "2025-01-01,kit,default", "2025-01-01,source,ro"]
        for offset in range(0, days, 2):
            day, dose = date(2025, 1, 1) + timedelta(offset), rng.uniform(5, 50)
            seen = swatch(DEFAULT_CHART, rng.normal(dose, 0.5), self.geometric)
            rows += [
                f"{day},water change,100%",
                f"{day},dose,{dose:.1f}",
                f"{day},tank test,{seen}",
            ]
        return "\n".join(rows)


# For each check: a keeper on whom it should fire, and one on whom it should not.
_BASIC_CASES = {
    "predictions": (replace(SOUND, sigma=7), SOUND),
    "noise_grows": (replace(SWINGING, sigma=0.5, rho=0.2), SWINGING),
    "arithmetic_boundaries": (Doser(geometric=False), Doser(geometric=True)),
    "rate_drifts": (replace(SOUND, q=3, rate=15), replace(SOUND, q=0)),
    "after_changes": (replace(FORTNIGHTLY, really_changed=0.4), FORTNIGHTLY),
    "gaussian_loss": (
        replace(
            SOUND,
            chart=COARSE_CHART,
            sigma=0.05,
            q=0.001,
            q_tap=0,
            sigma_f=0.002,
            rate=14,
            test_days=1,
        ),
        SOUND,
    ),
}
# The default model expects noise that grows with the level, and learns how much.
USUAL = Keeper(start=20, test_days=3, rho=0.18)
CASES = {
    "basic": _BASIC_CASES,
    "adaptive": _BASIC_CASES
    | {
        "predictions": (replace(USUAL, botched=0.5), USUAL),
        "rate_drifts": (replace(SWINGING, change_days=7, q=3, rate=15), replace(SOUND, q=0)),
        "gaussian_loss": (replace(USUAL, chart=("0", "20", "40"), start=1, rate=0.3, tap=0), USUAL),
    },
}


def calibrated(keeper, seed, model="basic", particles=0):
    tank = tank_of(keeper.logbook(365, seed))
    return calibrate(tank, Model(model), 0.9, np.random.default_rng(seed), particles)


def fires(model, check, keeper, seed):
    return getattr(calibrated(keeper, seed, model, 3000 * (check == "gaussian_loss")), check).fired


def ranges_hold(seed):
    """Draw parameters from the basic model's priors; see which fall in `calibrate`'s ranges."""
    rng = np.random.default_rng([seed, 1])
    truth = {name: float(BASIC[name].quantile(np.array(rng.random()))) for name in TRUTH}
    tank = tank_of(replace(SOUND, **truth).logbook(365, seed))
    fitted = fit_posterior(tank.entries, Model("basic"), scale_of(tank)).fitted(0.9)
    return {each.name: each.low <= truth[each.name] <= each.high for each in fitted}
