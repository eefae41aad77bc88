from collections import deque
from datetime import datetime, timedelta

import numpy as np
import pytest

from nitrate_cli.inference.filter import run_filter
from nitrate_cli.inference.mixture import estimates
from nitrate_cli.model.parameters import Model
from nitrate_cli.tanks.filtered import run_through
from nitrate_cli.tanks.track import bank_for
from tests.building import tank_of
from tests.simulated import Keeper

LONG = tank_of(Keeper(test_days=1, q=0).logbook(1310, seed=5))


def numbers(step):
    return np.array([each.at(0) for each in estimates([step.after.mixture], (0, 1, 2), 0.9)])


def test_the_oldest_tests_are_left_out_and_not_missed():
    filtered = run_through(LONG, Model())
    assert len(filtered.followed) == len(LONG.entries) - 300
    whole = deque(run_filter(LONG.entries, bank_for(LONG, Model())), maxlen=1)[0]
    assert numbers(filtered.recent[-1]) == pytest.approx(numbers(whole), abs=0.005)
    assert filtered.recent[-1].after.habits == whole.after.habits


@pytest.mark.parametrize("added", [2, 40])  # the larger number retires more tests
def test_a_resumed_run_equals_a_fresh_one(added):
    earlier = run_through(LONG._replace(entries=LONG.entries[:-added]), Model())
    resumed, fresh = run_through(LONG, Model(), earlier), run_through(LONG, Model())
    assert np.array_equal(numbers(resumed.recent[-1]), numbers(fresh.recent[-1]))


@pytest.mark.parametrize("model", [Model("basic"), Model(pinned={"drift": 0})])
def test_every_test_counts_where_the_model_may_forget_nothing(model):
    assert run_through(LONG, model).followed == LONG.entries


def test_every_test_counts_where_the_tap_has_not_been_tested_since():
    kept = [e for at, e in enumerate(LONG.entries) if e.event != "tap test" or at < 400]
    assert run_through(LONG._replace(entries=kept), Model()).followed == kept


def test_the_last_year_counts_however_often_a_meter_is_read():
    hours = (datetime(2026, 1, 1) + timedelta(hours=hour) for hour in range(1200))
    rows = "".join(f"{when},tank test,20\n{when},tap test,5\n" for when in hours)
    tank = tank_of(f"date,event,value\n2026-01-01 00:00:00,kit,meter\n{rows}")
    assert run_through(tank, Model()).followed == tank.entries
