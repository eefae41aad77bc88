"""The answer in words, which every view of a tank leads with."""

from datetime import timedelta

import numpy as np

from nitrate_cli.inference.filter import Flag
from nitrate_cli.inference.mixture import estimates
from nitrate_cli.model.belief import NITRATE, RATE, Array
from nitrate_cli.output.result import Paragraph
from nitrate_cli.rounding import chance, day_name, estimate_and_range
from nitrate_cli.tanks.forecast import (
    LOOK_AHEAD_DAYS,
    NO_CHANGES,
    Schedule,
    days_ahead,
    first_day,
    risks,
)
from nitrate_cli.tanks.standing import STALE_AFTER, Standing


def answer(present: Standing, interval: float, changes: Schedule = NO_CHANGES) -> list[Paragraph]:
    horizon = max([LOOK_AHEAD_DAYS, *((day - present.day).days for day in changes)])
    above, below = risks(present, list(days_ahead(present, horizon, changes)))
    high, low = present.limit
    limit = (
        f"your limit of {high:g} ppm"
        if present.tank.settings.limit
        else f"{high:g} ppm (an assumed limit)"
    )
    crossings = [_crossing(present, above, interval, ("above", "pass"), limit, bool(changes))]
    if low and below.max() >= (1 - interval) / 2:
        floor = f"your lower limit of {low:g} ppm"
        crossings.append(
            _crossing(present, below, interval, ("below", "fall below"), floor, bool(changes))
        )
    return [*standing(present, interval), *map(Paragraph, crossings), *retest(present)]


def standing(present: Standing, interval: float) -> list[Paragraph]:
    nitrate, rate = (each.at(0) for each in estimates([present.mixture], (NITRATE, RATE), interval))
    level, level_range = estimate_and_range(*nitrate)
    verb, day = "was" if present.is_stale else "is", day_name(present.day, year=True)
    lead = f"Nitrate {verb} about {level} ppm on {day} ({interval:.0%} range {level_range})."
    return [Paragraph(lead, "lead"), Paragraph(_trend(*rate))]


def retest(present: Standing) -> list[Paragraph]:
    tested = present.latest_test.entry.when
    if present.start - tested > STALE_AFTER:
        text = f"The last test was on {day_name(tested, year=True)}, "
        text += "so this is mostly a guess. Please test."
        return [Paragraph(text, "warning")]
    step = present.latest_test
    if step.flag is not Flag.SUSPECT:
        return []
    weight = ", so it counts for little until another confirms it" * present.bank.adaptive
    text = (
        f"The latest test ({step.entry.text} on {day_name(step.entry.when)}) is far from what was "
        f"expected{weight}. Please retest."
    )
    return [Paragraph(text, "warning")]


def _trend(rate: float, low: float, high: float) -> str:
    if high < 0:
        value, span = estimate_and_range(-rate, -high, -low)
        return f"It is falling by a net {value} ppm a week ({span})."
    value, span = estimate_and_range(rate, low, high)
    if low > 0:
        return f"It is building up by a net {value} ppm a week ({span})."
    return f"It may be rising or falling: a net {value} ppm a week ({span})."


def _crossing(
    present: Standing,
    chances: Array,
    interval: float,
    words: tuple[str, str],
    limit: str,
    changed: bool,
) -> str:
    side, verb = words
    early, likely, late = (
        first_day(chances, p) for p in ((1 - interval) / 2, 0.5, (1 + interval) / 2)
    )

    def named(day: int) -> str:
        return day_name(present.day + timedelta(day))

    given = "With these changes" if changed else "With no water change"
    horizon = f"for {len(chances) - 1} days"
    if likely == 0:
        back = first_day(1 - chances, 0.5)
        returns = f" {given} it should be back on {named(back)}." if back else ""
        return f"It is probably {side} {limit} already ({chance(chances[0])} chance).{returns}"
    if early is None:
        return f"{given} it is unlikely to {verb} {limit} {horizon}."
    if likely is None:
        possible = f"from {named(early)}" if early else "even now"
        worst = chance(float(np.max(chances)))
        return (
            f"{given} it will probably not {verb} {limit} {horizon}, but it could {possible} "
            f"(a chance of up to {worst})."
        )
    span = f"{named(early) if early else 'now'} to {named(late) if late else 'much later'}"
    return f"{given} it is likely to {verb} {limit} around {named(likely)} ({span})."
