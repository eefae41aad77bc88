"""The regular change that holds a tank's nitrate in the long run, or what else would."""

from math import exp, floor
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.mixture import Marginal
from nitrate_cli.model.actions import Change, Dose, TopUp
from nitrate_cli.model.belief import NITRATE, RATE, TAP, Array
from nitrate_cli.tanks.pace import Pace
from nitrate_cli.tanks.standing import Standing

USUAL_ROUTINES = (3, 7, 14)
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
        if self.pace.why == "marine":
            most *= min(days / 7, 1)
        shares = np.arange(floor(100 * most + 1e-6) + 1) / 100
        tap_share = standing.tank.settings.source if tap_share is None else tap_share
        (mean, _), weights = standing.mixture
        cov = standing.after(standing.mixture, _SETTLING_DAYS).belief.cov
        dosed, topped, replaced = self._habits()

        def spread(rate: Array | float, tap: Array | float) -> Marginal:
            """Of rate × (r + doses) + tap × T, with a row for each pair of factors."""
            a, b = np.reshape(rate, (-1, 1)), np.reshape(tap, (-1, 1))
            rr, rt, tt = (cov[i, j].ravel() for i, j in ((RATE, RATE), (RATE, TAP), (TAP, TAP)))
            means = a * (mean[RATE].ravel() + dosed) + b * mean[TAP].ravel()
            return Marginal(means, a * a * rr + 2 * a * b * rt + b * b * tt, weights.ravel())

        now = standing.mixture.marginal(NITRATE)
        left_alone = Routine(days, 0.0, now.estimate(self.interval).at(()), most)
        rising = float(spread(1, topped * tap_share).chance_above(1e-9)[0])
        if rising <= self.risk:
            return left_alone

        # Changing a share f every Δ weeks settles at a peak of T + rΔ/f. Where habits replace
        # water at the rate h as well, Δ/f becomes (1 − k) / h / (1 − (1 − f) k), for k = e^(−hΔ).
        kept = exp(-replaced * days / 7)
        shares = shares if replaced else shares[1:]
        reach = ((1 - kept) / replaced if replaced else days / 7) / (1 - (1 - shares) * kept)
        peaks = spread(reach, tap_share * (1 + topped * reach))
        enough = np.flatnonzero(peaks.chance_above(standing.limit.high + 1e-9) <= self.risk)
        if not enough.size:
            # Where plants probably keep a tank low, tap water near the limit would only do harm.
            kept_low = rising < 0.5 and now.chance_above(standing.limit.high) <= self.risk
            return left_alone if kept_low else Routine(days, None, None, most)
        peak = Marginal(peaks.means[enough[0]], peaks.variances[enough[0]], peaks.weights)
        return Routine(days, float(shares[enough[0]]), peak.estimate(self.interval).at(()), most)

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
