"""What each term of the default model is for. Each test fails without its term."""

import numpy as np
import pytest

from nitrate_cli.inference.filter import Flag, run_filter
from nitrate_cli.logbook.kits import parse_kit
from nitrate_cli.model.actions import Change, Dose, StockChange
from nitrate_cli.model.belief import NITRATE, RATE, TAP, Belief
from nitrate_cli.model.dynamics import act, pass_time
from nitrate_cli.model.habits import Habits
from nitrate_cli.model.likelihood import fit, update
from nitrate_cli.model.parameters import Model
from nitrate_cli.model.scale import Scale, meter_level
from tests.building import belief, entry, reading

API = parse_kit("api")
BANK = Model().bank(API)


def tank(value, kit="api"):
    return reading(str(value), kit)


def tap(value):
    return reading(str(value), "api", of_tap=True)


def weeks(*each, first=0):
    """Each week's action, or list of actions."""
    return [
        (7 * week, action)
        for week, actions in enumerate(each, first)
        for action in (actions if isinstance(actions, list) else [actions])
    ]


def last(story, kit=API, tap_share=1, **pinned):
    entries = [entry(day, action, tap_share) for day, action in story]
    return list(run_filter(entries, Model("adaptive", pinned).bank(kit, meter_level(entries))))[-1]


def estimate(story, part=NITRATE, **details):
    """The median and the 90% range."""
    return last(story, **details).after.mixture.marginal(part).estimate(0.9, -np.inf).at(())


def share_of_sets(story, name, **details):
    state = last(story, **details).after
    return (state.mixture.weights * (getattr(state.bank, name) > 0)).sum()


def one_set(**values):
    still = dict.fromkeys(["unlogged", "uptake", "drift", "wander", "tap_drift"], 0)
    return Model().bank_of(Scale(API, 1), {k: np.array([v]) for k, v in (still | values).items()})


def sd_after(state, part, elapsed):
    """From a state that is known exactly, in the sets that pull the level nowhere."""
    exact = Belief(*(np.tile(part, len(BANK)) for part in belief(state, np.zeros((3, 3)))))
    moved = pass_time(exact, BANK, elapsed)
    plain = (BANK.uptake == 0) & (BANK.unlogged == 0)
    return np.median(moved.cov[part, part, 0, plain]) ** 0.5


def test_a_faint_colour_is_easily_misread():
    assert last(weeks(*[tank(0)] * 6, tank(5))).chance > 0.05


def test_a_strong_colour_is_easily_misread_too():
    assert last([(0, tank(40))] * 6 + [(0, tank(20))]).chance > 0.03


def test_a_wide_miss_hints_at_a_higher_level_within_reason():
    bank, test = one_set(sigma=0.1, rho=0.1), tank(140, "meter")
    before = belief([100, 0, 0], np.eye(3))
    up, down = (update(before, t, fit(before, bank, t)).mean[0] for t in (test, tank(60, "meter")))
    assert up - 100 > 1.1 * (100 - down)
    absurd = tank(9000, "meter")
    assert update(before, absurd, fit(before, bank, absurd)).mean[0] < 9000


def test_one_wild_reading_is_taken_for_a_botch():
    story = weeks(*[tank(10)] * 8, tank(160))
    assert last(story).flag is Flag.SUSPECT
    assert estimate(story)[0] < 15


def test_the_range_allows_that_it_was_a_jump():
    assert estimate(weeks(*[tank(10)] * 8, tank(160)))[2] > 113


def test_an_ordinary_reading_opens_no_second_history():
    assert len(last(weeks(*[tank(10)] * 8)).after.mixture.weights) == 1


def test_a_jump_up_brings_a_faster_build_up():
    assert estimate([*weeks(*[tank(10)] * 8), (56, tank(80)), (56, tank(80))], RATE)[0] > 10


def test_a_level_that_returns_after_a_large_change_is_believed():
    story = weeks(*[tank(10)] * 8, [tank(160), Change(0.75)], tank(160))
    assert last(story).flag is Flag.JUMP


def test_a_tap_test_between_two_agreeing_tests_does_not_part_them():
    story = weeks([tap(5), tank(10)], *[tank(10)] * 8, [tank(160), tap(5)])
    assert estimate(story)[0] < 15
    assert last([*story, (64, tank(160))]).flag is Flag.JUMP


def test_a_first_test_is_no_surer_than_the_second():
    story = [(0, tank(5)), (0, tank(80))]
    assert last(story).flag is Flag.NONE
    assert last(story).after.mixture.marginal(NITRATE).chance_above(40) > 0.4


def test_a_first_tap_test_overrules_the_guess():
    assert estimate(weeks(tank(5), tank(5), [tank(5), tap(80)]), TAP)[1] > 20


def test_a_tap_that_has_changed_is_believed_the_second_time():
    story = weeks(*[[tap(5), tank(40)]] * 5, tap(40), tap(40))
    assert estimate(story[:-1], TAP)[0] < 15
    assert estimate(story, TAP)[0] > 25


def test_an_untested_tap_is_guessed_from_the_tank():
    value, low, high = estimate([(0, tank(80))], TAP)
    assert low < 10 < value < 40 < high


def test_an_old_tap_test_says_less():
    assert 3 < sd_after([0, 0, 20], TAP, 52) < 10


def test_a_rate_drifts_in_proportion():
    assert 2.5 < sd_after([0, 10, 0], RATE, 52) < 6


def test_a_still_level_wanders():
    assert 1 < sd_after([40, 0, 0], NITRATE, 52) < 8


def test_meals_differ_from_day_to_day():
    assert 0.2 < sd_after([0, 7, 0], NITRATE, 1 / 7) < 0.5


def test_a_first_test_suggests_the_rate_that_a_usual_routine_would_hold():
    value, low, high = estimate([(0, tap(0)), (0, tank(40))], RATE)
    assert 2 < low < 10 < value < 20 < high


def test_a_tank_at_zero_may_still_build_up():
    value, low, high = estimate([(0, tap(0)), (0, tank(0))], RATE)
    assert low < 0 < 0.5 < value < 2 < high


def test_a_tank_at_its_taps_level_may_be_rising_or_falling():
    _, low, high = estimate([(0, tap(80))] * 30 + [(0, tank(80))], RATE, uptake=0, rho=0.01)
    assert low < -14
    assert high > 18


def test_a_tank_that_is_changed_more_builds_up_faster_with_no_step_between():
    def rate(share):
        story = [(0, tank(40)), *((day, Change(share)) for day in (1, 3))]
        return last([*story, (3.01, tank(">0"))], uptake=0).after.mixture

    means = [rate(share).marginal(RATE).moments()[0] for share in np.arange(0.05, 0.7, 0.05)]
    assert means[-1] > 1.4 * means[0]
    assert (abs(np.diff(np.log(means))) < 0.1).all()


def test_one_early_change_is_not_taken_for_a_daily_routine():
    alone = estimate([(0, tank(20)), (0, tank(20))], RATE, uptake=0)[0]
    changed = estimate([(0, Change(0.3)), (0, tank(20)), (0, tank(20))], RATE, uptake=0)[0]
    assert changed == pytest.approx(alone, rel=0.3)


def test_a_saw_tooth_with_no_logged_change_is_put_down_to_unlogged_ones():
    story = weeks(*map(tank, [20, 40, 40, 80, 20, 40, 80, 80, 20, 40] * 3))
    assert share_of_sets(story, "unlogged") > 0.9
    assert estimate(story, RATE)[0] > 5


def test_a_keeper_who_logs_changes_is_trusted_to_log_them_all():
    logged = [*weeks(*[Change(0.5)] * 8), (56, tank(20))]
    assert share_of_sets(logged, "unlogged") < 0.25


def test_plants_bring_a_level_back_down_after_a_change():
    story = weeks([tap(20), tank(5)], *[[tank(5), Change(0.5)]] * 10)
    state = last(story).after
    ahead = state.mixture._replace(belief=pass_time(state.belief, BANK.ahead(), 8))
    assert abs(state.mixture.marginal(RATE).quantile(0.5)) > 3
    assert abs(ahead.marginal(RATE).quantile(0.5)) < 3
    assert state.mixture.weights[0] @ BANK.uptake > 0.3


def test_plants_are_not_counted_on_at_a_high_level():
    assert share_of_sets([(0, tank(160))], "uptake") < share_of_sets([(0, tank(5))], "uptake") / 2


def test_a_level_that_plants_hold_low_leaves_room_for_a_rate_that_swings():
    story = weeks([tap(0), tank(5)], *map(tank, [5, 10, 5, 0] * 8))
    _, low, high = estimate(story, RATE)
    assert high - low > 20


def test_a_tap_read_above_the_tank_does_not_make_fish_remove_nitrate():
    story = weeks([tap(160), tank(80)], *[[tank(80), Change(0.7)]] * 8, tank(80))
    assert estimate(story, RATE, uptake=0)[0] > -7.01


def test_plants_may_use_all_of_a_heavy_dose():
    story = [(day, action) for day in range(60) for action in (tank(20), Dose(4))]
    assert estimate(story, RATE, uptake=0, unlogged=0)[0] < -20


def test_hungry_plants_leave_the_same_doubt_after_any_long_gap():
    """dN = −λ N dt + noise settles at the noise's variance over 2λ."""
    bank, level = one_set(uptake=16, wander=0.01), belief([5, 0, 0], np.zeros((3, 3)))
    noise = 0.01**2 * (5**2 + (8 * 16 * 5) ** 2)
    for gap in (1, 8, 100):
        assert pass_time(level, bank, gap).cov[0, 0].item() == pytest.approx(noise / 32, rel=1e-3)


def test_plants_take_only_what_is_there():
    falling = belief([1, -7, 0], [[1, 0.5, 0], [0.5, 4, 0], [0, 0, 1]])
    nitrate, rate, _ = pass_time(falling, one_set(), 1).mean.ravel()
    assert nitrate == pytest.approx(0)
    assert -7 < rate <= 0


def test_regular_doses_are_expected_to_be_used_up_in_part():
    doses = [(day, Dose(3)) for day in range(14)]
    before, after = (
        last(story, uptake=0).after.mixture.marginal(RATE).moments()
        for story in ([(14, tank(10))], [*doses, (14, tank(10))])
    )
    assert after[0] < before[0] - 3
    assert after[1] > 1.5 * before[1]


def test_a_keeper_who_mends_their_ways_is_forgiven():
    sloppy = weeks(*map(tank, [20, 40, 40, 80, 20, 40, 80, 80, 20, 40] * 30))
    steady = [(2100 + day, tank(40)) for day in range(0, 900, 3)]
    assert share_of_sets(sloppy + steady, "unlogged") < 0.5


def test_small_changes_carry_small_errors():
    def variance(share):
        return act(belief([40, 0, 0], np.zeros((3, 3))), one_set(), Change(share)).cov[0, 0].item()

    assert 1 < variance(0.3) < 2
    assert 30 * variance(0.01) == pytest.approx(variance(0.3))


def test_new_fish_may_change_even_a_rate_of_zero():
    exact = belief([20, 0, 0], np.zeros((3, 3)))
    bare, planted = (act(exact, one_set(uptake=u), StockChange()).cov[1, 1] for u in (0, 0.5))
    assert 1 < bare < planted / 4


def test_a_meter_may_be_off_by_a_little_at_zero():
    meter = parse_kit("meter")
    story = [(0, tank(20, "meter")), (0, Change(1.0))]
    story += [(0, tank(value, "meter")) for value in [0, 0.6] * 6]
    assert last(story, kit=meter, tap_share=0, sigma_f=0).flag is Flag.NONE


def test_a_meter_that_has_shown_only_zero_is_believed():
    assert 0 < estimate(weeks(*[tank(0, "meter")] * 5), kit=parse_kit("meter"))[2] < 0.01


def test_a_routine_is_counted_at_the_mean_level_of_its_saw_tooth():
    """Half changed weekly with r = 10 swings from 10 to 20 over the refill: r = w × 15."""
    assert Habits().after(Change(0.5), weeks=1).changed * 15 == pytest.approx(10)


def test_a_jump_up_may_have_been_a_single_event():
    story = [*weeks(*[tank(10)] * 8), (56, tank(80)), (56, tank(80))]
    assert estimate(story, RATE)[1] < 0


def test_a_jump_may_fall_between_two_tests_on_one_day():
    assert estimate([*weeks(*[tank(10)] * 8), (49, tank(160))])[2] > 40


def test_a_tank_known_to_be_at_zero_says_little_of_its_rate_or_its_tap():
    story = [(0, tank(0.001, "meter"))]  # on a scale that the API kit set
    assert estimate(story, TAP)[2] > 3
    assert estimate(story, RATE, tap_share=0)[1] < 0
