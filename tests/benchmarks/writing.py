"""Time `Logbook.add` on a simulated year's log: python -m tests.benchmarks.writing"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from statistics import median

from nitrate_cli import Logbook

ENTRIES, ROUNDS = 100, 5
WEEK = [(0, "tank test,20,"), (0, "ph,7.2,"), (0, "water change,30%,gravel"), (3, "tank test,10,")]


def a_year():
    start = date.today() - timedelta(weeks=53)
    rows = [f"{start + timedelta(7 * n + day)},{row}\n" for n in range(52) for day, row in WEEK]
    return "date,event,value,note\n" + "".join(rows)


def seconds(threads):
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(threads) as pool:
        (path := Path(folder, "tank.csv")).write_text(a_year())
        log = Logbook(path)
        log.add("kit", "api")
        start, start_cpu = time.perf_counter(), time.process_time()
        list(pool.map(lambda n: log.add("tank test", n, key=str(n)), range(ENTRIES)))
        return time.perf_counter() - start, time.process_time() - start_cpu


if __name__ == "__main__":
    for threads in (1, 40):
        took, cpu = map(median, zip(*(seconds(threads) for _ in range(ROUNDS)), strict=True))
        print(f"{ENTRIES} keyed entries, {threads} at a time: {took:.2f} s ({cpu:.2f} s of CPU)")
