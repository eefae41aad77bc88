from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nitrate_cli.inference.filter import Flag, run_filter
from nitrate_cli.inference.particles import run_particles
from nitrate_cli.inference.smoother import smooth
from nitrate_cli.logbook.kits import METER
from nitrate_cli.model.actions import Change, Dose, StockChange, TopUp
from nitrate_cli.model.parameters import Model
from nitrate_cli.model.scale import Scale
from nitrate_cli.tanks.track import follow
from tests.building import basic_bank, entry, reading, tank_of, weekly
from tests.simulated import Keeper

ADAPTIVE = Model("adaptive")

actions = st.one_of(
    st.builds(
        reading,
        st.sampled_from(["0", "<0.5", "5", "7", "10-20", "160+", "200", "40 x4", "9000"]),
        st.sampled_from(["default", "api", "meter", "red-sea-pro", "hanna", "api as N"]),
        st.booleans(),
    ),
    st.builds(Change, st.sampled_from([0, 0.01, 0.3, 1.0]), st.booleans()),
    st.builds(TopUp, st.floats(0, 1)),
    st.builds(Dose, st.floats(0, 100)),
    st.just(StockChange()),
)
gaps = st.sampled_from([0, 0.001, 1, 7, 400])
banks = st.sampled_from(
    [
        ADAPTIVE.bank(METER),
        Model("adaptive", {"botched": 0, "jumps": 0}).bank(METER),
        basic_bank(),
        basic_bank(q=0, q_tap=0, sigma_f=0, nitrate_sd=0, rate_sd=0, tap_sd=0),
    ]
)


@given(st.lists(st.tuples(gaps, actions), min_size=1, max_size=25), banks)
def test_covariances_stay_symmetric_positive_and_finite(story, bank):
    days = np.cumsum([gap for gap, _ in story])
    entries = [entry(float(day), action) for day, (_, action) in zip(days, story, strict=True)]
    for step in run_filter(entries, bank):
        (mean, cov), weights = step.after.mixture
        cov = np.moveaxis(cov, (0, 1), (-2, -1))
        assert np.isfinite(mean).all()
        assert abs(cov - cov.swapaxes(-1, -2)).max() <= 1e-7 * max(cov.max(), 1)
        assert np.linalg.eigvalsh(cov).min() >= -1e-7 * max(cov.max(), 1)
        assert weights.sum() == pytest.approx(1)
    means, covs = smooth(entries, bank)
    assert np.isfinite(means).all()
    assert np.linalg.eigvalsh(covs).min() >= -1e-6 * max(covs.max(), 1)


def test_a_bank_equals_its_sets_run_one_by_one():
    entries, sigmas = tank_of(Keeper().logbook(90, seed=1)).entries, np.array([0.5, 2, 6])
    together = list(
        run_filter(
            entries, replace(Model("basic").bank_of(Scale(METER, 10), {"sigma": sigmas}), memory=1)
        )
    )
    for at, sigma in enumerate(sigmas):
        alone = list(run_filter(entries, basic_bank(sigma=sigma)))
        log_chance = sum(np.log(step.chance) for step in alone if step.chance)
        assert together[-1].after.odds.evidence[0, at] == pytest.approx(log_chance)
        assert together[-1].after.belief.mean[:, 0, at] == pytest.approx(
            alone[-1].after.belief.mean[:, 0, 0]
        )


def track_of(*readings, smoothed=False, **details):
    return follow(tank_of(weekly(*readings, **details)), ADAPTIVE, 0.9, smoothed)


@pytest.mark.parametrize(("usual", "botched"), [(10, 80), (10, 160), (80, 0), (40, 5)])
def test_a_botched_test_is_flagged_and_given_little_weight(usual, botched):
    track = track_of(*[usual] * 10, botched, usual)
    assert track.flags[-2:] == [Flag.SUSPECT, Flag.NONE]
    assert track.nitrate.value[-2:] == pytest.approx([track.nitrate.value[-3]] * 2, rel=0.25)


@pytest.mark.parametrize(("old", "new"), [(10, 80), (80, 10), (0, 40)])
def test_a_real_jump_is_followed_within_three_tests(old, new):
    track = track_of(*[old] * 10, new, new, new)
    assert track.flags[-3:] == [Flag.SUSPECT, Flag.JUMP, Flag.NONE]
    assert abs(track.nitrate.value[-2] - new) < abs(old - new) / 4
    assert track.nitrate.value[-1] == pytest.approx(new, rel=0.3)


def test_hindsight_puts_a_jump_where_it_happened():
    track = track_of(*[10] * 10, 80, 80, 80, smoothed=True)
    assert track.flags[-3:] == [Flag.JUMP, Flag.NONE, Flag.NONE]
    assert track.nitrate.value[9] < 15 < 55 < track.nitrate.value[10]


@pytest.mark.parametrize(("label", "low", "high"), [(0, 0, 2.5), (10, 7, 14), (80, 57, 113)])
def test_a_single_reading_lands_in_its_swatch(label, low, high):
    track = track_of(label)
    assert low <= track.nitrate.value[0] <= high
    assert track.nitrate.high[0] - track.nitrate.low[0] > (high - low) / 2


def test_nothing_shown_is_negative():
    track = track_of(20, 10, 5, *[0] * 20)
    assert min(track.nitrate.low.min(), track.tap.low.min(), np.nanmin(track.expected)) == 0
    assert track.nitrate.high[-1] < 4


def test_a_first_tap_test_is_believed_however_odd():
    track = track_of(5, 5, 5, extra="2026-06-01,tap test,80\n")
    assert track.tap.value[-1] > 50


def test_no_row_depends_on_a_later_one():
    text = Keeper().logbook(200, seed=3)
    whole = follow(tank_of(text), ADAPTIVE, 0.9)
    part = follow(tank_of(text, as_of=date(2026, 9, 1)), ADAPTIVE, 0.9)
    rows = len(part.entries)
    assert 10 < rows < len(whole.entries)
    assert np.array(part.nitrate) == pytest.approx(np.array(whole.nitrate)[:, :rows])


@pytest.mark.parametrize("logs_changes", [True, False])
def test_ranges_hold_the_simulated_truth(logs_changes):
    keeper, held = Keeper(start=50, rate=15), []
    for seed in range(12):
        lines = keeper.logbook(250, seed).splitlines()
        tank = tank_of("\n".join(line for line in lines if logs_changes or "change" not in line))
        truth = [
            n
            for _, event, _, n in keeper.events(250, seed)
            if logs_changes or "change" not in event
        ]
        _, _, low, high = follow(tank, ADAPTIVE, 0.9).nitrate
        held += list((low <= truth) & (truth <= high))
    assert 0.8 < np.mean(held) < 0.99


def test_a_heavily_fed_and_changed_tank_is_learned_in_two_months():
    tank = tank_of(Keeper(start=20, rate=30, share=0.5, change_days=2).logbook(60, seed=0))
    _, low, high = follow(tank, ADAPTIVE, 0.9).rate.at(-1)
    assert 15 < low < 30 < high


def test_particles_agree_with_the_filter_where_it_is_exact():
    entries = tank_of(Keeper(chart=()).logbook(60, seed=2)).entries
    bank = basic_bank(sigma=4, sigma_f=0, q=1)
    clouds = run_particles(entries, bank, 20_000, np.random.default_rng(0))
    for step, samples in zip(run_filter(entries, bank), clouds, strict=True):
        mean, sd = step.after.mixture.marginal(0).moments()
        assert samples.mean() == pytest.approx(mean, abs=0.12 * sd)
        assert samples.std() == pytest.approx(sd, rel=0.1)
