"""Where the state starts, and how `adaptive` finds a tank's scale or loses it."""

from collections.abc import Container

import numpy as np

from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import NITRATE, RATE, TAP, Array, Belief, combine, mean_square, widen
from nitrate_cli.model.likelihood import water_of
from nitrate_cli.model.parameters import HEAVILY_FED, Bank

# A kept tank builds up about what routine changes take out, r ≈ 0.3 (N − T) a week, and its
# fish add a little even where the level is low. Routines differ widely, hence the large sd.
_USUAL_CHANGE, _USUAL_SURPLUS = 0.3, 1.5
_RATE_SD_SHARE = 0.17  # of the level, on top of each set's own `rate_sd`
# Untested tap water is likely to hold less than the tank.
_TAP_SHARE = 0.3
_TAP_SD = (3.0, 0.25)  # ppm, and a share of the level
_RATE_JUMP = 0.15  # a week, for each ppm that the level jumps


def prior(bank: Bank) -> Belief:
    mean = np.array([bank.nitrate, bank.rate, bank.tap])
    sd = np.array([bank.nitrate_sd, bank.rate_sd, bank.tap_sd])
    return Belief(mean[:, None], (np.eye(3)[:, :, None] * sd**2)[:, :, None])


def log_odds(bank: Bank, weekly_share: float = 0) -> Array:
    """Each set's prior, given the share of water that the log has shown changed in a week."""
    # Of keepers who write changes down at all, most write them all down.
    odds = np.where((bank.unlogged > 0) & (weekly_share > 0), 0.3, 1.0)
    if bank.adaptive:  # and those who change twice the usual share mostly have to
        odds[HEAVILY_FED] *= 10 if weekly_share > 2 * _USUAL_CHANGE else 0.02
    return np.log(odds)


def sets_the_scale(bank: Bank, test: Test, tested: Container[int]) -> bool:
    """Whether nothing is known yet of the water that this test is of."""
    return bank.adaptive and NITRATE not in tested and water_of(test) not in tested


def centre_on(belief: Belief, test: Test) -> Belief:
    """Tanks hold from 1 to 200 ppm, which no one Gaussian spans. The first test sets the scale."""
    water = water_of(test)
    vague = (test.face_value / 2 + 2 * test.scale * test.kit.usual_noise[0]) ** 2
    belief = widen(combine(belief, water, (0, 0, 0)), water, vague)
    belief.mean[water] = test.face_value
    return belief


def assume_kept(belief: Belief, bank: Bank, tap_tested: bool, tap_share: float) -> Belief:
    """What the first tank test suggests about the rate and the tap."""
    level = mean_square(belief, NITRATE)
    if not tap_tested:
        belief = combine(belief, TAP, (_TAP_SHARE, 0, 0))
        belief = widen(belief, TAP, _TAP_SD[0] ** 2 + _TAP_SD[1] ** 2 * level)
    belief = combine(belief, RATE, (_USUAL_CHANGE, 0, -_USUAL_CHANGE * tap_share))
    belief.mean[RATE] += _USUAL_SURPLUS
    return widen(belief, RATE, bank.rate_sd**2 + _RATE_SD_SHARE**2 * level)


def jump_to(belief: Belief, test: Test) -> Belief:
    """The state if the water has suddenly become about what this test shows."""
    size = test.face_value - belief.mean[water_of(test)]
    belief = centre_on(belief, test)
    return belief if test.of_tap else widen(belief, RATE, (_RATE_JUMP * size) ** 2)
