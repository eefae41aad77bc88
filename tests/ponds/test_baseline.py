import io
import os
import signal
import subprocess
import sys
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from tests.simulated import Keeper, pond_table

QUICK = ["--trees", "5", "--format", "csv"]


def frame(result):
    assert result.status == 0, result.err
    return pd.read_csv(io.StringIO(result.out))


@pytest.mark.parametrize("options", [[], ["--search", "2"], ["--task", "estimate"]])
def test_walking_forward_nothing_sees_a_later_row(nitrate, write, options):
    lines = pond_table(32, seed=0, gaps=0.2).splitlines()
    spoiled = lines[:28] + [line[:17] + "-9,9,9,9,9,9" for line in lines[28:]]
    clean, other = (
        frame(
            nitrate(
                "baseline-ml",
                write("\n".join(rows)),
                "--predictions",
                "--target",
                "oxy",
                *QUICK,
                *options,
            )
        )
        for rows in (lines, spoiled)
    )
    early = clean.date < lines[28][:16]
    assert early.sum() == 7 * 6
    pd.testing.assert_frame_equal(clean[early], other[early])


def test_scores_match_scikit_learn_on_the_same_rows(nitrate, write):
    text = pond_table(34, seed=1, gaps=0.2)
    path, truth = write(text), pd.read_csv(io.StringIO(text))["Ammonia (mg/L)"]
    arguments = ["baseline-ml", path, "--target", "ammonia", *QUICK]
    scores, rows = frame(nitrate(*arguments)), frame(nitrate(*arguments, "--predictions"))
    assert list(scores.model) == ["forest", "linear", "network", "last", "yesterday", "state-space"]
    for score in scores.itertuples():
        own = rows[rows.model == score.model]
        assert list(own.observed) == list(truth[20:].dropna())
        rmse = metrics.root_mean_squared_error(own.observed, own.predicted)
        expected = [
            metrics.mean_absolute_error(own.observed, own.predicted),
            rmse,
            rmse / np.ptp(truth.dropna()),
            metrics.r2_score(own.observed, own.predicted),
        ]
        assert [score.mae, score.rmse, score.nrmse, score.r2] == pytest.approx(expected, rel=1e-3)


def test_the_naive_rules(nitrate, write):
    text = pond_table(30, seed=2)
    truth = pd.read_csv(io.StringIO(text))["pH"]
    result = nitrate(
        "baseline-ml",
        write(text),
        "--target",
        "pH",
        "--models",
        "last,yesterday",
        "--predictions",
        *QUICK,
    )
    assert result.numbers("predicted") == [*truth.shift(1)[20:], *truth.shift(2)[20:]]


def test_the_view_ends_with_the_winner_and_its_margin(nitrate, samples):
    out = nitrate("baseline-ml", samples / "pond.csv", "--models", "last,state-space").out
    ending = " ".join(out.split("\n\n")[-1].split())
    assert ending.startswith("state-space won")
    assert "more than noise" in ending


def test_on_a_logbook_the_filter_is_scored_on_the_same_readings(nitrate, write):
    path = write(Keeper().logbook(150, seed=3))
    rows = frame(nitrate("baseline-ml", path, "--predictions", *QUICK))
    tests = frame(nitrate("filter", path, "--format", "csv")).query("event == 'tank test'")
    assert list(rows[rows.model == "filter"].predicted) == list(tests.expected[20:])
    assert set(rows.groupby("model").size()) == {len(tests) - 20}


def test_too_few_rows_are_counted(nitrate, write):
    assert "needs at least 15 rows" in nitrate("baseline-ml", write(pond_table(9, seed=0))).err


def test_the_papers_oxygen_errors_are_reproduced(nitrate, shared):
    options = [
        "--protocol",
        "paper",
        "--lags",
        "2",
        "--target",
        "oxigeno",
        "--models",
        "forest,linear",
    ]
    result = nitrate(
        "baseline-ml", shared / "ponds/zambrano-on-site.xlsx", *options, "--format", "csv"
    )
    assert result.numbers("mae") == pytest.approx([0.82, 0.90], abs=0.08)


@pytest.mark.parametrize("ahead", [2, 3])
def test_looking_further_ahead_nothing_sees_the_rows_between(nitrate, write, ahead):
    lines = pond_table(28, seed=0).splitlines()
    hidden = [line[:17] + "9,9,9,9,9,9" for line in lines[-ahead:-1]]
    options = ["--predictions", "--target", "oxy", "--ahead", ahead, *QUICK]
    clean, spoiled = (
        frame(nitrate("baseline-ml", write("\n".join(rows)), *options)).groupby("model").last()
        for rows in (lines, [*lines[:-ahead], *hidden, lines[-1]])
    )
    pd.testing.assert_frame_equal(clean, spoiled)
    oxygen = [float(line.split(",")[3]) for line in lines[1:]]
    assert clean.predicted["last"] == oxygen[-1 - ahead]
    assert clean.predicted["yesterday"] == oxygen[-1 - ahead - ahead % 2]


def test_on_a_logbook_looking_ahead_hides_the_tests_between(nitrate, write):
    def last_predictions(between):
        levels = [10, 20] * 8 + [between, 20]
        rows = [f"{date(2026, 1, 5) + timedelta(weeks=n)},{ppm}" for n, ppm in enumerate(levels)]
        path = write("\n".join(["date,nitrate", *rows]))
        found = frame(nitrate("baseline-ml", path, "--predictions", "--ahead", 2, *QUICK))
        return found.groupby("model").predicted.last().to_dict()

    assert last_predictions(10) == last_predictions(80)


def test_forecasts_are_drawn_beside_what_happened(nitrate, samples, tmp_path):
    options = ["--target", "oxygen", "--models", "last,state-space", "--plot", tmp_path / "a.svg"]
    assert nitrate("baseline-ml", samples / "pond.csv", *options).status == 0
    assert "state-space (MAE" in (tmp_path / "a.svg").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="it signals a process group")
def test_ctrl_c_stops_cleanly(samples):
    program = (
        "from nitrate_cli.cli import main, pond_options\n"
        "pond_options._QUIET_SECONDS = 0\n"
        "main.main()"
    )
    command = [sys.executable, "-c", program, "baseline-ml", samples / "pond.csv", "--trees", "20"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True)
    assert process.stderr.readline().startswith(b"Fitted")
    os.killpg(process.pid, signal.SIGINT)
    assert b"Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
