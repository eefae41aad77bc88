"""Where the state starts, and how `adaptive` finds a tank's level or loses it."""

import numpy as np

from nitrate_cli.model import assumptions as assumed
from nitrate_cli.model import likelihood
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import NITRATE, RATE, TAP, Belief, combine, mean_square, widen
from nitrate_cli.model.dynamics import keep_positive
from nitrate_cli.model.parameters import Bank


def prior(bank: Bank) -> Belief:
    mean = np.array([bank.nitrate, bank.rate, bank.tap])
    sd = np.array([bank.nitrate_sd, bank.rate_sd, bank.tap_sd])
    return Belief(mean[:, None], (np.eye(3)[:, :, None] * sd**2)[:, :, None])


def centre_on(belief: Belief, bank: Bank, test: Test) -> Belief:
    """Forget the tested water. No one Gaussian spans a chart, so put one where the test points."""
    water, step = likelihood.water_of(test), test.scale * bank.scale.step(test.kit)
    variance = (assumed.VAGUE * (test.face_value + step)) ** 2
    belief = widen(combine(belief, water, (0, 0, 0)), water, variance)
    belief.mean[water] = test.face_value
    return belief


def afresh(belief: Belief, bank: Bank, test: Test) -> Belief:
    """The state if this test is all that is known of its water."""
    belief = centre_on(belief, bank, test)
    return keep_positive(likelihood.update(belief, test, likelihood.fit(belief, bank, test)), bank)


def assume_kept(belief: Belief, bank: Bank, tap_tested: bool, tap_share: float) -> Belief:
    """What the first tank test suggests about the tap and the rate.

    A kept tank builds up what its routine takes out, r = w (N − T), and its fish add a little
    even where the kit shows nothing.
    """
    level, faint, routine = mean_square(belief, NITRATE), bank.scale.faint, bank.routine
    if not tap_tested:
        belief = combine(belief, TAP, (assumed.TAP_SHARE, 0, 0))
        belief = widen(belief, TAP, assumed.TAP_SHARE**2 * level + faint**2)
    belief = combine(belief, RATE, np.outer((1, 0, -tap_share), routine))
    belief.mean[RATE] += routine * faint
    return widen(belief, RATE, routine**2 * (assumed.UNSETTLED**2 * level + faint**2))


def jump_to(belief: Belief, bank: Bank, test: Test) -> Belief:
    """The state if the water has suddenly become what this test shows.

    What raised the tank may go on, and hold it there against a usual routine. A fall is most
    often a change that was not logged, so it leaves the rate alone.
    """
    jumped = afresh(belief, bank, test)
    if test.of_tap:
        return jumped
    to_hold = assumed.ROUTINE * np.maximum(jumped.mean[NITRATE] - belief.mean[NITRATE], 0)
    jumped.mean[RATE] += to_hold
    return widen(jumped, RATE, to_hold**2)
