"""When to change water next, how much, and how a high level comes down."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import count, islice
from typing import NamedTuple

from nitrate_cli.inference.mixture import Mixture
from nitrate_cli.model.actions import Change
from nitrate_cli.tanks.breaches import Breach
from nitrate_cli.tanks.forecast import LOOK_AHEAD_DAYS
from nitrate_cli.tanks.limits import is_tap_tested
from nitrate_cli.tanks.pace import Pace
from nitrate_cli.tanks.safety import MOST_USUALLY
from nitrate_cli.tanks.standing import DAY, Standing

REST_DAYS = 3  # between changes, unless a high level is being brought down
_LEAST_PERCENT = 10  # a smaller change is not worth fetching the buckets
_WORTHWHILE = 0.1  # new water must hold this much less than the tank
_LONGEST_DESCENT = 16  # changes; beyond that, retests will have told more than the model can
_POISON_LASTS = timedelta(weeks=2)  # an older reading calls for a retest before anything else


class PlannedChange(NamedTuple):
    day: date
    share: float
    before: Mixture | None = None  # None where it is made for a poison
    holds: bool = False  # whether nitrate then stays inside the limit for as long as was asked


class Changes(NamedTuple):
    planned: list[PlannedChange]  # the next one; or, for a high level, those that bring it down
    descending: bool = False
    inside_on: date | None = None  # when a descent gets there
    futile: bool = False  # one would be due, but new water holds as much nitrate as the tank


def against_poison(breaches: Sequence[Breach], pace: Pace) -> PlannedChange | None:
    """About half, on the first day with room for it. Neither a reef nor a change day waits."""
    today = pace.today
    if not any(
        each.is_poison and today - each.day <= _POISON_LASTS and each.carried > each.edge
        for each in breaches
    ):
        return None
    days = (today + timedelta(ahead) for ahead in range(LOOK_AHEAD_DAYS))
    day = next(filter(pace.has_room, days), None)
    return PlannedChange(day, min(pace.room(day), MOST_USUALLY)) if day else None


class Planner(NamedTuple):
    standing: Standing
    pace: Pace
    risk: float
    lasts: int  # days that a change should hold for

    def changes(self, breach: Breach | None) -> Changes:
        standing, high = self.standing, self.standing.limit.high
        carried = breach.carried if breach and breach.above else 0
        descending = max(carried, standing.level(standing.mixture)) > high
        planned, inside_on = [], None
        for change, highest in islice(self._each_change(carried), _LONGEST_DESCENT):
            planned.append(change)
            if not descending or highest <= high:
                inside_on = change.day if descending else None
                break
        futile = not planned and standing.refill() > (1 - _WORTHWHILE) * standing.level(
            standing.mixture
        )
        return Changes(planned, descending, inside_on, futile)

    def sized(self, day: date, before: Mixture, carried: float = 0) -> PlannedChange:
        """The smallest change that holds, or else the largest that is safe."""
        standing, (high, low) = self.standing, self.standing.limit
        level, refill = standing.level(before), standing.refill()
        room = round(100 * self.pace.room(day))
        percents = [*range(_LEAST_PERCENT, room, 5), room]
        if low and level > refill:  # nor may it starve the plants
            percents = [p for p in percents if level + p / 100 * (refill - level) >= low] or [
                percents[0]
            ]

        def holds(percent: int) -> bool:
            after = standing.after(before, action=Change(percent / 100))
            return carried + percent / 100 * (refill - carried) <= max(high, refill) and all(
                standing.chance_above(each) <= self.risk
                for each in standing.extremes(day, after, self.lasts)
            )

        enough = bisect_left(percents, True, key=holds)
        share = percents[min(enough, len(percents) - 1)] / 100
        return PlannedChange(day, share, before, enough < len(percents))

    def helps(self, level: float) -> bool:
        standing = self.standing
        return standing.refill() < (1 - _WORTHWHILE) * level and level > (standing.limit.low or 0)

    def _each_change(self, carried: float) -> Iterator[tuple[PlannedChange, float]]:
        """Changes in turn, each with the higher of the reading and the level up to the next."""
        standing = self.standing
        day, mixture, last = standing.day, standing.mixture, self.pace.last_change
        for made in count():
            due = self._due(day, mixture, last, carried, may_top_up=not made)
            if due is None:
                return
            change = self.sized(*due, carried)
            day = last = change.day
            mixture = standing.after(due[1], action=Change(change.share))
            carried += change.share * (standing.refill() - carried) if carried else 0
            rested = standing.after(mixture, 7 if self.pace.is_weekly else 1)
            yield change, max(carried, standing.level(rested))

    def _due(
        self, start: date, mixture: Mixture, last: date | None, carried: float, may_top_up: bool
    ) -> tuple[date, Mixture] | None:
        """The last day that is still safe and suits, or else the first that suits."""
        standing, pace, high = self.standing, self.pace, self.standing.limit.high
        # Daily changes would never end where new water is itself over the limit.
        patient = pace.is_weekly or (standing.refill() >= high and is_tap_tested(standing.tank))
        safe_day, overdue = None, carried > high
        for day, state in standing.walk(start, mixture, LOOK_AHEAD_DAYS):
            chance = standing.chance_above(state)
            overdue |= chance > max(self.risk, standing.chance_below(state))
            if overdue and safe_day:
                return safe_day
            hurried = carried > high or chance > 0.5
            rest = 7 if patient else int(not may_top_up) if hurried else min(REST_DAYS, self.lasts)
            if pace.change_day is not None:
                rest = 1 if pace.why != "marine" else rest
            if (
                (last is None or day >= last + rest * DAY)
                and pace.change_day in (None, day.weekday())
                and pace.has_room(day)
                and self.helps(standing.level(state))
            ):
                if overdue:
                    return day, state
                safe_day = day, state
        return None
