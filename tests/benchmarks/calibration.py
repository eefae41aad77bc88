"""How often `calibrate`'s ranges hold, and its checks fire, on simulated logs of a year.

python -m tests.benchmarks.calibration
"""

from functools import partial
from multiprocessing import Pool

import pandas as pd

from tests.tanks.broken_logs import CASES, fires, ranges_hold

LOGS_FOR_RANGES, LOGS_FOR_CHECKS = 200, {"basic": 40, "adaptive": 10}

if __name__ == "__main__":
    with Pool() as pool:
        held = pd.DataFrame(pool.map(ranges_hold, range(LOGS_FOR_RANGES))).mean()
        print("90% range held:", ", ".join(f"{name} {share:.0%}" for name, share in held.items()))
        for model, cases in CASES.items():
            print(f"{model:24}broken  sound")
            for check, keepers in cases.items():
                fired = [
                    pool.map(partial(fires, model, check, each), range(LOGS_FOR_CHECKS[model]))
                    for each in keepers
                ]
                print(f"{check:24}" + " ".join(f"{sum(each) / len(each):6.0%}" for each in fired))
