"""Logbooks that release 1.0.0 wrote still open, whole. Each .json is its `filter --model basic`."""

import json
from pathlib import Path

import pytest

RELEASED = Path(__file__).with_name("released")


@pytest.mark.parametrize("name", ["long", "tanks", "wide"])
def test_a_logbook_reads_as_it_did(nitrate, name):
    then = json.loads((RELEASED / f"{name}.json").read_text("utf-8"))
    now = nitrate("filter", RELEASED / f"{name}.csv", "--model", "basic", "--format", "json").json
    for was, row in zip(then, now, strict=True):
        assert row == {
            name: pytest.approx(cell, rel=1e-4, abs=1e-9) if isinstance(cell, float) else cell
            for name, cell in was.items()
        }
