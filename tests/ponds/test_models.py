import numpy as np
import pytest
from scipy import stats
from sklearn.ensemble import RandomForestRegressor

from nitrate_cli.ponds.filtering import Bookmarks
from nitrate_cli.ponds.learners import Forest, Learner
from nitrate_cli.ponds.prediction import Predictor, student_quantiles, walk_forward


def predict(days, values, ahead=1):
    return walk_forward(days, values, np.zeros(values.shape[1], bool), 0.9, ahead)


def test_our_forest_is_scikit_learns():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(80, 4))
    target = 2 * inputs[:, 0] + inputs[:, 1] ** 2 + rng.normal(0, 0.3, 80)
    ours, theirs = Forest(600, 0), RandomForestRegressor(600, random_state=0)
    ours.fit(inputs[:50], target[:50])
    theirs.fit(inputs[:50], target[:50])
    assert ours.predict(inputs[50:]) == pytest.approx(theirs.predict(inputs[50:]), abs=0.2)
    assert ours.importances() == pytest.approx(theirs.feature_importances_, abs=0.02)


def test_the_search_stays_in_the_papers_bounds():
    rng = np.random.default_rng(0)
    drawn = [Learner("network").at_random(rng) for _ in range(500)]
    assert {each.lags for each in drawn} == set(range(7))
    assert {len(each.layers) for each in drawn} == set(range(1, 6))
    assert {units for each in drawn for units in each.layers} == set(range(2, 17))
    assert (
        10 <= min(each.trees for each in drawn) < 5000 < max(each.trees for each in drawn) <= 10_000
    )


def cycle(days):
    return 6 + 2 * np.cos(2 * np.pi * (days - 0.7))


@pytest.mark.parametrize("gaps", [(0.02, 0.1), (0.2, 0.8), (1, 1), (7, 7)])
def test_errors_approach_the_noise_and_ranges_hold(gaps):
    rng = np.random.default_rng(1)
    days = np.cumsum(rng.uniform(*gaps, 400))
    values = cycle(days)[:, None] + rng.normal(0, 0.3, (400, 2))
    values[rng.random(values.shape) < 0.1] = np.nan
    median, low, high = predict(days, values)[:, 60:]
    values = values[60:]
    assert np.nanmean(abs(median - values)) < 1.25 * 0.3 * (2 / np.pi) ** 0.5
    assert 0.84 < ((low <= values) & (values <= high)).sum() / np.isfinite(values).sum() < 0.96


def test_a_wild_value_is_ignored_and_a_real_shift_is_followed():
    days = np.arange(120) / 2 + 0.25
    values = cycle(days) + np.random.default_rng(2).normal(0, 0.1, 120) + 20 * (days > 45)
    values[50] = 999
    error = abs(predict(days, values[:, None])[0, :, 0] - values)
    assert error[51:60].max() < 0.5
    assert error[98:].max() < 2


def test_units_do_not_matter():
    days = np.arange(60) / 2
    values = (cycle(days) + np.random.default_rng(3).normal(0, 0.3, 60))[:, None]
    assert predict(days, 1000 * values)[:, 5:] == pytest.approx(
        1000 * predict(days, values)[:, 5:], rel=1e-3
    )


def test_a_constant_column_can_start_to_move():
    values = np.r_[np.zeros(30), np.full(10, 0.25)][:, None]
    assert predict(np.arange(40.0), values)[0, [29, 39], 0] == pytest.approx([0, 0.25], abs=0.03)


def test_students_quantiles_are_scipys():
    chances = np.array([1e-6, 0.05, 0.1, 0.4999, 0.5, 0.8, 0.995])
    assert student_quantiles(chances) == pytest.approx(stats.t.ppf(chances, 4), rel=1e-5, abs=1e-7)


@pytest.mark.parametrize("gap", [1, 1 / 24])
@pytest.mark.parametrize(
    ("steady", "run"), [([0], [2, 3, 4, 5]), ([7, 7.1, 6.9], [6, 5, 4.1, 3.7]), ([3], [2.3] * 3)]
)
def test_a_run_of_moves_is_followed_or_widens_the_range(gap, steady, run):
    values = np.r_[np.resize(steady, 60), run][:, None]
    median, low, high = predict(gap * np.arange(len(values)), values)[:, -1, 0]
    assert 0 <= low <= run[-1] <= high
    assert abs(median - run[-2]) < abs(median - steady[0])


@pytest.mark.parametrize("step", [0.01, 0.25, 5])
def test_no_range_is_narrower_than_the_recording_step(step):
    values = step * np.r_[3, 4, 5, np.full(60, 4)][:, None]
    _, low, high = predict(np.arange(63.0), values)[:, 20:]
    assert (high - low).min() >= step - 1e-9


def sensor(rows, seed):
    """Simulated hourly readings that move smoothly, and are rougher in the afternoon."""
    rng, days = np.random.default_rng(seed), np.arange(rows) / 24
    weather = np.convolve(rng.normal(0, 0.2, rows + 11), np.hanning(12), "valid")
    noise = rng.normal(0, np.where(abs(days % 1 - 0.6) < 0.15, 0.4, 0.03))
    return days, (cycle(days) + weather + noise)[:, None]


@pytest.mark.parametrize("ahead", [1, 24])
def test_a_sensors_ranges_hold_and_know_the_calm_hours(ahead):
    days, values = sensor(700, seed=0)
    _, low, high = predict(days, values, ahead)[:, 200:, 0]
    assert 0.85 < np.mean((low <= values[200:, 0]) & (values[200:, 0] <= high)) < 0.96
    widths = [np.mean((high - low)[(200 + np.arange(500)) % 24 == hour]) for hour in (4, 15)]
    assert widths[0] < widths[1]


def test_a_forecast_is_the_same_whether_walked_to_fitted_afresh_or_continued():
    (days, values), bookmarks = sensor(150, seed=1), Bookmarks()

    def after(rows, bookmarks=None):
        steps = np.full((rows, 1), 1e-6)
        predictor = Predictor(days[:rows], values[:rows], np.array([False]), steps, bookmarks)
        return predictor.after(days[rows : rows + 3]).quantiles(np.array([0.5, 0.05, 0.95]))

    after(140, bookmarks)
    np.testing.assert_array_equal(after(147, bookmarks), after(147))
    assert after(147)[:, 2] == pytest.approx(predict(days, values, 3)[:, 149], abs=1e-4)
