"""The regular change that holds a tank's nitrate in the long run, or what else would."""

from math import floor
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.mixture import Marginal
from nitrate_cli.model.actions import Change, Dose, TopUp
from nitrate_cli.model.belief import NITRATE, Array
from nitrate_cli.tanks.pace import Pace
from nitrate_cli.tanks.standing import Standing

USUAL_ROUTINES = (3, 7, 14)
_LEAST_CLEARING = 1e-7  # a week, so that a tank that nothing clears has a vast peak, not none
_SETTLING_DAYS = 28  # a routine takes weeks to reach its peak, and the rate drifts meanwhile


class Routine(NamedTuple):
    every_days: int
    share: float | None  # None where no safe change is enough
    peak: tuple[float, float, float] | None  # with its low and high
    most: float


class Remedies(NamedTuple):
    """Each of these alone would make a routine that falls short work."""

    more_often: Routine | None
    smaller_dose: float | None  # ppm
    blend: tuple[float, Routine] | None  # the share of RO water


class Routines(NamedTuple):
    standing: Standing
    pace: Pace
    risk: float
    interval: float

    def every(self, days: int, tap_share: float | None = None) -> Routine:
        standing, most = self.standing, self.pace.most(self.standing.day)
        if self.pace.is_marine:
            most *= min(days / 7, 1)
        shares = np.arange(floor(100 * most + 1e-6) + 1) / 100
        tap_share = standing.tank.settings.source if tap_share is None else tap_share
        peaks, now = self._peaks(days, shares, tap_share), standing.mixture.marginal(NITRATE)
        chances = peaks.chance_above(standing.limit.high + 1e-9)
        enough = np.flatnonzero(chances <= self.risk)
        if enough.size and (at := enough[0]):
            peak = Marginal(peaks.means[at], peaks.variances[at], peaks.weights)
            return Routine(days, float(shares[at]), peak.estimate(self.interval).at(()), most)
        # Where plants probably keep a tank low, tap water near the limit would only do harm.
        if enough.size or (chances[0] < 0.5 and now.chance_above(standing.limit.high) <= self.risk):
            return Routine(days, 0.0, now.estimate(self.interval).at(()), most)
        return Routine(days, None, None, most)

    def remedies(self, days: int) -> Remedies:
        standing = self.standing
        sooner = () if self.pace.is_weekly and days <= 7 else range(min(days - 1, 7), 1, -1)
        routines = (self.every(each) for each in sooner if each == 7 or not self.pace.is_weekly)
        doses = (standing.usual_dose * tenths / 10 for tenths in range(9, -1, -1))
        blends = (
            (tenths / 10, self.every(days, 1 - tenths / 10))
            for tenths in range(1, 11)
            if 1 - tenths / 10 < standing.tank.settings.source - 1e-9
        )
        return Remedies(
            next((each for each in routines if each.share is not None), None),
            next((ppm for ppm in doses if standing.usual_dose and self._holds(ppm, days)), None),
            next((blend for blend in blends if blend[1].share is not None), None),
        )

    def _peaks(self, days: int, shares: Array, tap_share: float) -> Marginal:
        """The level that changing each share f every Δ weeks settles at, just before a change.

        With a production g = r + λN, that is T + gΔ/f. Where plants and habits also clear nitrate
        at a rate κ, a share k = e^(−κΔ) outlasts the gap, and Δ/f is (1 − k) / κ / (1 − k + fk).
        """
        standing, (dosed, topped, replaced) = self.standing, self._habits()
        uptake, f = standing.bank.uptake, shares[:, None]
        clearing = np.maximum(uptake + replaced, _LEAST_CLEARING)
        kept = np.exp(-clearing * days / 7)
        settled = 1 - kept + f * kept
        reach = (1 - kept) / clearing / settled
        of_tap = tap_share * ((replaced + topped) * reach + f * kept / settled)
        factors = np.array([uptake * reach, reach, of_tap])  # of N, r and T

        (mean, _), weights = standing.mixture
        cov = standing.after(standing.mixture, _SETTLING_DAYS).belief.cov
        means = np.einsum("ifs,ihs->fhs", factors, mean) + dosed * reach[:, None]
        variances = np.einsum("ifs,ijhs,jfs->fhs", factors, cov, factors)
        rows = len(shares), -1
        return Marginal(means.reshape(rows), variances.reshape(rows), weights.ravel())

    def _holds(self, dose: float, days: int) -> bool:
        dosed = self._replace(standing=self.standing.dosed_with(dose))
        return dosed.every(days).share is not None

    def _habits(self) -> tuple[float, float, float]:
        """In a week: the ppm dosed, the share topped up, and the rate of replacing water."""
        dosed = topped = replaced = 0.0
        for habit in self.standing.all_habits:
            times = habit.rhythm.times_a_week
            match habit.action:
                case Dose(ppm):
                    dosed += times * ppm
                case TopUp(share):
                    topped += times * share
                case Change(share):
                    # This rate has the same long-run peak as the habit's separate changes.
                    replaced += times * share
        return dosed, topped, replaced
