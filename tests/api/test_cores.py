"""A process of its own has no other thread, and so may fork where there are two cores."""

import subprocess
import sys

import pytest

SCRIPT = """
import sys
from nitrate_cli import InputError, Logbook

log = Logbook(sys.argv[1], as_of="2026-01-20", limit=30)
for ask in (log.status, log.forecast, log.plan, log.alerts):
    shared, alone = (ask(once=once).to_pandas() for once in (True, False))
    assert len(alone) > 1 and shared.equals(alone), ask
try:
    log.forecast(dose="5 ml", once=True)
except InputError as error:
    print(error.problems[0].field, "concurrent.futures.process" in sys.modules)
"""


def test_many_tanks_give_the_same_answers_and_errors_on_every_core(write):
    rows = (
        f"2026-01-{day:02},t{tank},tank test,{5 * 2 ** (tank % 5)}\n"
        for day in (1, 8, 15)
        for tank in range(16)
    )
    path = write("date,tank,event,value\n" + "".join(rows))
    done = subprocess.run([sys.executable, "-c", SCRIPT, path], capture_output=True, text=True)
    field, forked = (done.stdout or done.stderr).split(maxsplit=1)
    assert field == "dose", done.stderr
    if forked.strip() == "False":
        pytest.skip("this computer cannot fork onto a second core")
