"""A simulated pond's table."""

from datetime import datetime, timedelta

import numpy as np

from tests.simulated.tanks import LAST_DAY


def pond_table(rows, seed, hours=(7, 16), last_day=LAST_DAY, gaps=0.0):
    """A warm fish pond. Sunshine drives the day's rise in temperature, oxygen and pH."""
    rng = np.random.default_rng(seed)
    days = -(-rows // len(hours))
    lines = ["date,Air (°C),Water (°C),Oxygen (mg/L),pH,Ammonium (mg/L),Ammonia (mg/L)"]
    warmth = algae = waste = 0.0
    for offset in range(days):
        warmth, algae, waste = (
            0.92 * level + rng.normal(0, 0.4) for level in (warmth, algae, waste)
        )
        sun, day = rng.uniform(0.7, 1.2), last_day - timedelta(days - 1 - offset)
        for hour in hours:
            wave = sun * np.cos(2 * np.pi * (hour - 16) / 24)
            ph = 7.5 + 0.1 * algae + 0.45 * wave + rng.normal(0, 0.06)
            ammonium = 1.6 * np.exp(0.3 * waste - 0.15 * wave + rng.normal(0, 0.05))
            oxygen = 6.5 + 0.5 * algae - 0.3 * waste + 2.3 * wave
            cells = [
                f"{27 + 1.5 * warmth + 4.5 * wave + rng.normal(0, 0.8):.0f}",
                f"{26 + warmth + 1.1 * wave + rng.normal(0, 0.2):.1f}",
                f"{max(oxygen + rng.normal(0, 0.3), 0.2):.1f}",
                f"{ph:.2f}",
                f"{ammonium:.2f}",
                f"{ammonium * 10 ** (ph - 9.2):.3f}" if rng.random() >= gaps else "",
            ]
            moment = datetime.combine(day, datetime.min.time()) + timedelta(hours=hour)
            lines.append(",".join([f"{moment:%Y-%m-%d %H:%M}", *cells]))
    return "\n".join([*lines[: rows + 1], ""])
