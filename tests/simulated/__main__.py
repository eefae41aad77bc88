"""Write the files in sample_logs/."""

from datetime import timedelta
from pathlib import Path

import numpy as np

from tests.simulated import DEFAULT_CHART, LAST_DAY, Keeper, pond_table


def planted_sample():
    first = LAST_DAY - timedelta(112)
    settings = {"kit": "default", "water height": "40 cm", "volume": "120 L", "limit": "15"}
    lines = ["date,event,value,note", *(f"{first},{k},{v}," for k, v in settings.items())]
    keeper = Keeper(DEFAULT_CHART, start=4, rate=1.5, tap=3, share=0.25, sigma=0.7, q=0.02)
    for day, event, value, _ in keeper.events(112, seed=4):
        if event == "water change":
            lines.append(f"{day},{event},{0.4 * int(value[:-1]):g} cm,level drop")
        else:
            lines.append(f"{day},{event},{value},")
    return "\n".join([*lines, ""])


def community_sample():
    rng, days = np.random.default_rng(0), {}
    for day, event, value, _ in Keeper(start=20, rate=8, share=0.25).events(126, seed=7):
        days.setdefault(day, {})[event] = value
    lines = ["Date,pH,Nitrite,Nitrate (ppm),Tap nitrate,Water change,Notes"]
    for day, row in days.items():
        others = [f"{rng.choice([7.2, 7.4, 7.6])}", "0"] if "tank test" in row else ["", ""]
        ours = [row.get(event, "") for event in ("tank test", "tap test", "water change")]
        lines.append(",".join([f"{day:%d/%m/%Y}", *others, *ours, ""]))
    return "\n".join([*lines, ""])


def fish_room_sample():
    first = LAST_DAY - timedelta(84)
    tanks = {
        "goldfish": Keeper(start=45, rate=19, tap=10, share=0.35, test_days=6, q=0.4),
        "shrimp": Keeper(start=10, rate=0.6, tap=10, share=0.15, change_days=14, q=0.005),
        "cichlids": Keeper(start=20, rate=8, tap=10, share=0.4, test_days=6),
    }
    rows = [
        (day, name, event, value)
        for seed, (name, keeper) in enumerate(tanks.items())
        for day, event, value, _ in keeper.events(84, seed)
        if event != "tap test"
    ]
    settings = [("", "kit", "api"), ("", "limit", "40"), ("shrimp", "limit", "20")]
    settings += [("goldfish", "volume", "55 gal"), ("", "tap test", "10")]
    rows = [(first, *setting) for setting in settings] + sorted(rows, key=lambda row: row[0])
    return "\n".join(["date,tank,event,value", *(",".join(map(str, row)) for row in rows), ""])


SAMPLES = {
    "planted.csv": planted_sample,
    "community.csv": community_sample,
    "fish-room.csv": fish_room_sample,
    "pond.csv": lambda: pond_table(70, seed=1, gaps=0.12),
    "pond-two-days.csv": lambda: pond_table(16, seed=2, hours=range(0, 24, 3)),
}

if __name__ == "__main__":
    for name, make in SAMPLES.items():
        (Path(__file__).parents[2] / "sample_logs" / name).write_text(make(), encoding="utf-8")
