import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

from nitrate_cli.logbook.kits import METER
from nitrate_cli.model.actions import Change, Dose, StockChange, TopUp
from nitrate_cli.model.belief import Belief
from nitrate_cli.model.dynamics import act, pass_time
from nitrate_cli.model.parameters import Model
from nitrate_cli.model.scale import Scale
from tests.building import COV, MEAN, basic_bank, belief, plain


@pytest.mark.parametrize(
    ("action", "tap_share", "expected"),
    [
        (Change(0.25), 1, 8.25),
        (Change(0.25), 0, 7.5),
        (Change(0.25), 0.5, 7.875),
        (Change(1.0), 1, 3),
        (Change(0.0), 1, 10),
        (TopUp(0.1), 1, 10.3),
        (TopUp(0.1), 0, 10),
        (Dose(5), 1, 15),
        (StockChange(), 1, 10),
    ],
)
def test_an_action_on_10_ppm_with_a_tap_of_3(action, tap_share, expected):
    mean, _ = plain(act(belief([10, 1, 3]), basic_bank(), action, tap_share))
    assert_allclose(mean, [expected, 1, 3])


def test_a_gap_follows_the_textbook_matrices():
    weeks, q, q_tap = 1.7, 0.4, 0.09
    transition = np.array([[1, weeks, 0], [0, 1, 0], [0, 0, 1]])
    noise = np.diag([0, 0, q_tap * weeks])
    noise[:2, :2] = q * np.array([[weeks**3 / 3, weeks**2 / 2], [weeks**2 / 2, weeks]])
    mean, cov = plain(pass_time(belief(), basic_bank(q=q, q_tap=q_tap), weeks))
    assert_allclose(mean, transition @ MEAN)
    assert_allclose(cov, transition @ COV @ transition.T + noise)


def test_two_half_steps_equal_one_whole_step():
    bank = basic_bank(q=0.7, q_tap=0.2)
    whole, halves = (
        pass_time(belief(), bank, 3),
        pass_time(pass_time(belief(), bank, 1.5), bank, 1.5),
    )
    assert_allclose(halves.mean, whole.mean)
    assert_allclose(halves.cov, whole.cov)


def test_unlogged_changes_pull_the_mean_as_the_differential_equation_does():
    bank = Model("adaptive").bank_of(
        Scale(METER, 10), {"unlogged": np.array([0.3]), "uptake": np.zeros(1)}
    )
    solved = solve_ivp(
        lambda _, n: MEAN[1] - 0.3 * (n - MEAN[2]), (0, 5), MEAN[:1], rtol=1e-10, atol=1e-12
    )
    assert plain(pass_time(belief(), bank, 5))[0][0] == pytest.approx(solved.y[0, -1])


@pytest.mark.parametrize("action", [Change(0.3), TopUp(0.3)])
def test_the_moments_of_a_refill_match_monte_carlo(action):
    rng = np.random.default_rng(0)
    state = rng.multivariate_normal(MEAN, COV, 2_000_000)
    share = rng.normal(0.3, 0.2, len(state))
    state[:, 0] += share * (0.8 * state[:, 2] - isinstance(action, Change) * state[:, 0])
    mean, cov = plain(act(belief(), basic_bank(sigma_f=0.2), action, tap_share=0.8))
    assert_allclose(mean, state.mean(axis=0), atol=0.01)
    assert_allclose(cov, np.cov(state.T), atol=0.03)


def test_a_guessed_size_and_a_stock_change_add_doubt():
    bank = basic_bank()
    stated, guessed = (plain(act(belief(), bank, Change(0.3, g)))[1] for g in (False, True))
    assert guessed[0, 0] > stated[0, 0]
    assert plain(act(belief(), bank, StockChange()))[1][1, 1] > COV[1, 1] + 1


def pulled_bank():
    values = {"unlogged": 0.3, "uptake": 0.4, "q": 0.7, "q_tap": 0.2}
    values |= dict.fromkeys(["drift", "wander", "tap_drift"], 0)
    return Model().bank_of(Scale(METER, 10), {k: np.array([v]) for k, v in values.items()})


def test_uptake_and_unlogged_changes_follow_the_moment_equations():
    """In terms of production g, with the rate's and the tap's drift as the only noise."""
    bank, weeks, tap_share = pulled_bank(), 8, 0.5
    pull = np.array([[-0.7, 1, 0.3 * tap_share], [0, 0, 0], [0, 0, 0]])
    to_net = np.array([[1, 0, 0], [-0.4, 1, 0], [0, 0, 1]])

    def slopes(_, moments):
        mean, cov = moments[:3], moments[3:].reshape(3, 3)
        return np.append(pull @ mean, pull @ cov + cov @ pull.T + np.diag([0, 0.7, 0.2]))

    # With the tank at its refill's level, an unlogged change adds no doubt of its own.
    start = np.array([2, 0.4 * 2, 4])
    end = solve_ivp(slopes, (0, weeks), np.append(start, np.zeros(9)), rtol=1e-10, atol=1e-12).y
    mean, cov = plain(pass_time(belief(to_net @ start, np.zeros((3, 3))), bank, weeks, tap_share))
    assert_allclose(mean, to_net @ end[:3, -1], atol=1e-8)
    assert_allclose(cov, to_net @ end[3:, -1].reshape(3, 3) @ to_net.T, rtol=1e-5, atol=1e-8)


def test_one_long_gap_is_much_like_many_short_ones():
    bank = Model().bank(METER, 10)
    daily = start = Belief(*(np.tile(part, len(bank)) for part in belief()))
    for _ in range(56):
        daily = pass_time(daily, bank, 1 / 7)
    whole = pass_time(start, bank, 8)
    assert_allclose(whole.mean, daily.mean, atol=1e-9)
    assert_allclose(np.median(whole.cov[0, 0] / daily.cov[0, 0]), 1, rtol=0.1)
    assert_allclose(whole.cov[0, 0] ** 0.5, daily.cov[0, 0] ** 0.5, rtol=0.3)


@pytest.mark.parametrize("action", [Change(0.3), TopUp(0.3), Dose(5)])
def test_an_action_leaves_production_as_it_was(action):
    mean, _ = plain(act(belief(), pulled_bank(), action))
    assert mean[1] + 0.4 * mean[0] == pytest.approx(MEAN[1] + 0.4 * MEAN[0])
