"""What the keeper has been doing, and what that says about a rate that no test has shown yet."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nitrate_cli.model import assumptions as assumed
from nitrate_cli.model.actions import Action, Change, Dose
from nitrate_cli.model.belief import NITRATE, RATE, Array, Belief, lowest, widen
from nitrate_cli.model.parameters import Bank


class Habits(NamedTuple):
    """Totals since the log began."""

    changed: float = 0  # in tanks of water, at the mean level between changes
    dosed: float = 0  # ppm
    dosing: float = 0  # ppm a week: the most that the doses have averaged

    def after(self, action: Action, weeks: float) -> "Habits":
        match action:
            case Change(share):
                # A change is made at the peak, so it takes out more than its share of the mean.
                return Habits(self.changed + share / (1 - share / 2), self.dosed, self.dosing)
            case Dose(ppm):
                weekly = (self.dosed + ppm) / (weeks + assumed.SETTLING)
                return Habits(self.changed, self.dosed + ppm, max(self.dosing, weekly))
        return self


def log_odds(bank: Bank, changed: float, weeks: float, level: float) -> Array:
    """Each set's prior, for a tank at `level` that has had so much water changed in `weeks`."""
    if not bank.adaptive:
        return np.zeros((1, len(bank)))
    span = weeks + assumed.SETTLING
    logged = changed / span
    weekly = logged + assumed.ROUTINE * assumed.SETTLING / span + bank.unlogged * (weeks / span)
    miss = np.log(bank.routine / weekly)
    odds = (
        # The more changes a keeper writes down, the less likely it is that there are others.
        np.sign(bank.unlogged) * (-logged / assumed.UNLOGGED)
        # A set's routine should be near the one that is seen. Routines change, so tails are long.
        - np.log1p(miss * miss / (2 * assumed.FAIR**2))
        + _log_odds_of_uptake(bank, level)
    )
    return np.asarray(odds[None])


@lru_cache(maxsize=64)  # a chart has few levels
def _log_odds_of_uptake(bank: Bank, level: float) -> Array:
    """Plants can use only so much, which is a small share of a high level."""
    return np.asarray(-2 * np.log1p(bank.uptake * (level / (assumed.UPTAKE * bank.scale.middle))))


def allow_for_dosing(belief: Belief, bank: Bank, was: float, now: float) -> Belief:
    """A keeper doses what plants use up: anything from none of it to all."""
    if not bank.adaptive or now <= was:
        return belief
    mean = belief.mean.copy()
    mean[RATE] -= (now - was) / 2
    return widen(Belief(mean, belief.cov), RATE, assumed.VAGUE**2 * (now**2 - was**2))


def keep_producing(belief: Belief, bank: Bank, dosing: float) -> Belief:
    """Move a production far below zero to the likeliest state in which it is not.

    Fish remove no nitrate, so a production below zero stands for plants that take a steady amount.
    They can use what is dosed, and about what a usual routine takes from a middling tank. A tank
    that seems to lose more than that more likely had its tap read too high.
    """
    mean, cov = belief
    least = -dosing - assumed.ROUTINE * bank.scale.middle
    production = mean[RATE] + bank.uptake * mean[NITRATE]
    if not bank.adaptive or lowest(production) >= least:
        return belief
    row = cov[RATE] + bank.uptake * cov[NITRATE]
    variance = np.maximum(row[RATE] + bank.uptake * row[NITRATE], 1e-30)
    return Belief(mean + row / variance * np.maximum(least - production, 0), cov)
