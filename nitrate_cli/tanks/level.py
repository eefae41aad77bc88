"""As much as the log supports of a tank's nitrate, in numbers and in words."""

from typing import NamedTuple

from nitrate_cli.inference.mixture import estimates
from nitrate_cli.model.belief import NITRATE, RATE
from nitrate_cli.rounding import day_name, estimate_and_range, significant
from nitrate_cli.tanks.limits import bound_of
from nitrate_cli.tanks.standing import Standing


class Level(NamedTuple):
    nitrate: float
    low: float
    high: float | None  # None off the chart, where `nitrate` is only what it is at least
    rate: tuple[float, float, float] | None  # None while it is only the prior
    brief: str
    text: str
    trend: str


def find_level(standing: Standing, interval: float, verb: str = "is") -> Level:
    nitrate, rate = (
        each.at(0) for each in estimates([standing.mixture], (NITRATE, RATE), interval)
    )
    (value, low, high), test = nitrate, standing.test
    day = day_name(standing.day, year=True)
    subject = "If that test is right, nitrate" if standing.taken_on_trust else "Nitrate"
    if standing.is_off_chart:
        top = significant(test.face_value, 4)
        amount = f"over {top} ppm" if bound_of(test) else f"about {top} ppm or more"
        text = f"{subject} {verb} {amount} on {day}: the test cannot show how much more."
        trend = "How fast it builds up is not known yet."
        return Level(test.face_value, min(low, test.face_value), None, None, f"{top}+", text, trend)

    level, span = estimate_and_range(*nitrate)
    text = f"{subject} {verb} about {level} ppm on {day} ({interval:.0%} range {span})."
    known = rate if standing.knows_rate else None
    brief = level + "?" * standing.taken_on_trust
    return Level(value, low, high, known, brief, text, _trend(known, standing))


def _trend(rate: tuple[float, float, float] | None, standing: Standing) -> str:
    if rate is None:
        return "How fast it builds up is not known yet."
    subject = "Apart from doses, it" if standing.dosing else "It"
    value, low, high = rate
    if high < 0:
        pace, span = estimate_and_range(-value, -high, -low)
        return f"{subject} is falling by a net {pace} ppm a week ({span})."
    pace, span = estimate_and_range(value, low, high)
    if low > 0:
        return f"{subject} is building up by a net {pace} ppm a week ({span})."
    return f"{subject} may be rising or falling: a net {pace} ppm a week ({span})."
