import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from nitrate_cli.logbook.kits import METER
from nitrate_cli.model.parameters import BASIC, Model
from nitrate_cli.model.scale import Scale
from nitrate_cli.tanks.calibration import fit_posterior
from nitrate_cli.tanks.checks import quick_checks
from tests.building import tank_of, weekly
from tests.tanks.broken_logs import CASES, SOUND, fires, ranges_hold


def test_the_posterior_and_its_evidence_match_a_dense_grid():
    """With nothing moving, readings are jointly Gaussian, so no filter is needed."""
    values = np.random.default_rng(0).normal(20, 3, 30).round(1)
    still = dict.fromkeys(["q", "q_tap", "sigma_f", "rate", "rate_sd"], 0)
    posterior = fit_posterior(
        tank_of(weekly(*values, kit="meter")).entries, Model("basic", still), Scale(METER, 20)
    )
    sigmas = BASIC["sigma"].quantile((np.arange(2000) + 0.5) / 2000)
    chances = [
        multivariate_normal.pdf(values, [10] * 30, 400 + sigma**2 * np.eye(30)) for sigma in sigmas
    ]
    expected = np.interp([0.5, 0.05, 0.95], np.cumsum(chances) / sum(chances), sigmas)
    (sigma,) = posterior.fitted(0.9)
    assert [sigma.value, sigma.low, sigma.high] == pytest.approx(expected, rel=0.01)
    assert posterior.log_evidence == pytest.approx(np.log(np.mean(chances)), abs=0.01)


def test_ranges_hold_known_parameters():
    assert 0.78 <= np.mean([list(ranges_hold(seed).values()) for seed in range(15)]) < 1


@pytest.mark.parametrize("check", CASES["basic"])
def test_a_check_fires_on_a_broken_assumption_and_not_on_a_sound_one(check):
    broken, sound = (
        [fires("basic", check, keeper, seed) for seed in range(3)]
        for keeper in CASES["basic"][check]
    )
    assert sum(broken) >= 2
    assert not any(sound)


@pytest.mark.parametrize("check", CASES["adaptive"])
def test_so_it_does_for_the_default_model(check):
    assert [fires("adaptive", check, keeper, 0) for keeper in CASES["adaptive"][check]] == [
        True,
        False,
    ]


def test_changes_are_not_blamed_for_ranges_that_are_too_wide():
    for seed in range(6):
        tank = tank_of(replace(SOUND, q=0).logbook(365, seed))
        assert not quick_checks(tank, Model(), np.random.default_rng(0))[1].fired


def test_the_quick_checks_take_a_log_of_one_test():
    found = quick_checks(tank_of(weekly(10)), Model(), np.random.default_rng(0))
    assert not any(check.fired for check in found)


@pytest.mark.parametrize("name", ["adaptive", "basic", "pinned"])
def test_a_parameter_file_from_release_1_still_pins_all_that_it_names(nitrate, write, name):
    path = Path(__file__).parents[1] / "released" / f"{name}.toml"
    saved = tomllib.loads(path.read_text("utf-8"))
    del saved["model"]
    rows = nitrate("calibrate", write(weekly(10, 20)), "--params", path, "--format", "json").json
    assert saved.items() <= {row["parameter"]: row["high"] for row in rows}.items()


@pytest.mark.parametrize("model", ["adaptive", "basic"])
def test_saved_parameters_are_read_back(nitrate, write, tmp_path, model):
    log, saved = write(SOUND.logbook(365, 1)), tmp_path / "tank.toml"
    found = nitrate("calibrate", log, "--model", model, "--save", saved, "--format", "json").json
    assert list(found[0]) == ["parameter", "value", "low", "high"]
    lines = [line.split("#")[0].replace(" ", "") for line in saved.read_text().splitlines()[2:]]
    pins = [f"--set={line}" for line in lines if line]
    by_file, by_hand, unpinned = (
        nitrate("filter", log, "--format", "csv", *options).out
        for options in (["--params", saved], ["--model", model, *pins], ["--model", model])
    )
    assert by_file == by_hand != unpinned


def test_a_short_log_is_called_too_short(nitrate, write):
    said = nitrate("calibrate", write(weekly(10))).said
    # The level alone says something of uptake.
    assert "too short to tell unlogged, rho, drift, wander or sigma" in said
    assert "too few tests" in said


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("sigma = ", "not TOML"),
        ("sigma = -1", "cannot be"),
        ("colour = 1", "no parameter"),
        ("q = 1", "--model basic"),
    ],
)
def test_a_bad_parameter_file_is_refused(nitrate, write, text, cause):
    result = nitrate("filter", write(weekly(10)), "--params", write(text, "tank.toml"))
    assert result.status == 1
    assert cause in result.err
