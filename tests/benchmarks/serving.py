"""Time `nitrate serve` and `report` against whole commands on the same files.

python -m tests.benchmarks.serving [--only WORD] [--repeats N]

Inputs are simulated. A request's time is the median of its repeats, a command's is the best of
its own, and each ratio is within one run. Peak memory is read from /proc, so it needs Linux.
"""

import argparse
import compileall
import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta
from http.client import HTTPConnection
from itertools import count, cycle
from pathlib import Path
from statistics import median
from threading import Barrier
from urllib.parse import urlencode, urlsplit

from tests.serving import BEARER, serving
from tests.simulated import DEFAULT_CHART, Keeper, pond_table

ROOT = Path(__file__).parents[2]
NITRATE = [sys.executable, "-m", "nitrate_cli"]
KALMAN = Path(__file__).with_name("kalman_script.py")
YESTERDAY = date.today() - timedelta(1)
KEEPER = Keeper(DEFAULT_CHART, test_days=5, q=0.01)
AT_ONCE = 100


def ask(address, path, entry=None, form=None):
    """On a connection of its own. A form's reply is followed to its page."""
    kind = "application/json" if entry else "application/x-www-form-urlencoded"
    body = json.dumps(entry) if entry else form and urlencode(form)
    with closing(HTTPConnection(urlsplit(address).netloc)) as connection:
        connection.request("POST" if body else "GET", path, body, BEARER | {"Content-Type": kind})
        reply = connection.getresponse()
        text = reply.read()
    assert reply.status < 400, text
    return ask(address, reply.headers["Location"][1:]) if reply.status == 303 else text


def seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def command(words, repeats):
    def run():
        subprocess.run(words, capture_output=True, check=True)

    first = seconds(run)
    return min([first, *(seconds(run) for _ in range(min(repeats - 1, int(10 / first))))])


def all_at_once(request):
    start = Barrier(AT_ONCE + 1)

    def send():
        start.wait()
        request()

    with ThreadPoolExecutor(AT_ONCE) as pool:
        sent = [pool.submit(send) for _ in range(AT_ONCE)]
        return seconds(lambda: [start.wait(), *(each.result() for each in sent)])


def show(name, took, reference, most=None):
    ratio = took / reference
    verdict = "" if most is None else f"{'meets' if ratio <= most else 'MISSES'} {most}"
    print(f"{1000 * took:7.0f} ms {ratio:6.3f} {verdict:12} {name} (of {reference:.2f} s)")


def show_memory(name, process, most):
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
    megabytes = peak / 1000
    verdict = f"{'meets' if megabytes < most else 'MISSES'} {most}"
    print(f"{megabytes:7.0f} MB        {verdict:12} {name}: peak memory")


def year(path, repeats):
    path.write_text(KEEPER.logbook(364, 11, YESTERDAY))
    status, readings = command([*NITRATE, "status", path], repeats), cycle(["15", "5", "15", "30"])
    with serving(path) as (process, address):

        def add():
            ask(address, "/api/entries", {"event": "tank test", "value": next(readings)})

        def read():
            ask(address, "/api/status")

        def page():
            ask(address, "/")

        page()
        for name, timed, most in (
            ("the tank's page", lambda: seconds(page), None),
            ("an entry with its new status", lambda: seconds(add), 0.1),
            (f"{AT_ONCE} reads at once", lambda: all_at_once(read), 1),
            (f"{AT_ONCE} pages at once", lambda: all_at_once(page), None),
        ):
            show(f"year: {name} / status", median(timed() for _ in range(repeats)), status, most)
        show(f"year: {AT_ONCE} entries at once / status", all_at_once(add), status, 4)
        show_memory("year", process, 96)


def pond(path, repeats, rows=70, hours=(7, 16)):
    path.write_text(pond_table(rows, 15, hours, YESTERDAY - timedelta(repeats)))
    forecast, days = command([*NITRATE, "pond", "forecast", path], repeats), count(repeats, -1)
    names = path.read_text().partition("\n")[0].split(",")[1:]
    values = path.read_text().splitlines()[-1].split(",")[1:]
    with serving(path) as (process, address):

        def add_a_row():
            when, cells = (
                f"{date.today() - timedelta(next(days))} 07:00",
                zip(names, values, strict=True),
            )
            ask(address, "/api/entries", [{"event": n, "value": v, "date": when} for n, v in cells])
            ask(address, "/api/forecast")

        ask(address, "/")
        took = median(seconds(add_a_row) for _ in range(repeats))
        show(
            f"pond of {rows} rows: a row with its new forecast / pond forecast",
            took,
            forecast,
            0.25,
        )
        show_memory(f"pond of {rows} rows", process, 128)


def sensor(path, repeats):
    pond(path, repeats, 2400, range(24))


def shop(path, repeats):
    logs = (KEEPER.logbook(364, 100 + tank, YESTERDAY).splitlines()[1:] for tank in range(200))
    rows = (f"{row},t{tank}\n" for tank, log in enumerate(logs) for row in log)
    path.write_text("date,event,value,tank\n" + "".join(rows))
    status, tanks = command([*NITRATE, "status", path], repeats), count()
    with serving(path) as (_, address):

        def log_and_look():
            ask(address, f"/log?tank=t{next(tanks)}", form={"event": "tank test", "pick": "15"})

        def look_after_an_entry():
            tank = f"t{next(tanks)}"
            with path.open("a") as file:
                file.write(f"{date.today()},tank test,15,{tank}\n")
            ask(address, f"/tank?tank={tank}")

        ask(address, "/")
        for name, work, most in (
            ("an entry by a form, then that tank's page", log_and_look, 0.15),
            ("one tank's page, after an entry by another program", look_after_an_entry, 0.15),
            ("the day's work", lambda: ask(address, "/"), None),
        ):
            took = median(seconds(work) for _ in range(repeats))
            show(f"200 tanks: {name} / status", took, status, most)


def report(path, repeats):
    path.write_text(KEEPER.logbook(364, 11, YESTERDAY))
    took = command([*NITRATE, "report", path, "--output", path.with_suffix(".html")], repeats)
    show(
        "year: report / Kalman script", took, command([sys.executable, KALMAN, path], repeats), 0.6
    )


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--only", default="")
    parser.add_argument("--repeats", type=int, default=7)
    options = parser.parse_args()
    compileall.compile_dir(ROOT / "nitrate_cli", quiet=1)  # as an installed copy is
    with tempfile.TemporaryDirectory() as folder:
        for case in (year, pond, sensor, shop, report):
            if options.only in case.__name__:
                case(Path(folder, f"{case.__name__}.csv"), options.repeats)


if __name__ == "__main__":
    main()
