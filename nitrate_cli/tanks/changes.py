"""When to change water next, how much, and how a high level comes down."""

from bisect import bisect_left
from collections.abc import Sequence
from datetime import date, timedelta
from typing import NamedTuple

from nitrate_cli.inference.mixture import Mixture
from nitrate_cli.model.actions import Change
from nitrate_cli.tanks.breaches import Breach, just_read_inside
from nitrate_cli.tanks.forecast import LOOK_AHEAD_DAYS
from nitrate_cli.tanks.pace import Pace
from nitrate_cli.tanks.safety import MOST_USUALLY
from nitrate_cli.tanks.standing import Schedule, Standing

CLEAR_NEED = 0.2  # the chance of being over the limit that calls for two changes in a week
_LEAST_PERCENT = 10  # a smaller change is not worth fetching the buckets
WORTHWHILE = 0.1  # new water must hold this much less than the tank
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
    blocked: bool = False  # one would help, but no day has room for it
    endless: bool = False  # new water is itself over the limit

    @property
    def fall_short(self) -> bool:
        """The next change, if there can be one, may not keep nitrate inside the limit."""
        return self.endless or any(not change.holds for change in self.planned[:1])

    @property
    def are_daily(self) -> bool:
        return len(self.planned) > 1 and (self.planned[1].day - self.planned[0].day).days == 1

    @property
    def schedule(self) -> Schedule:
        return {change.day: Change(change.share) for change in self.planned}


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
        standing = self.standing
        carried = breach.carried if breach and breach.above else 0
        level = standing.level(standing.mixture)
        found = (
            self._descent(carried) if max(carried, level) > standing.limit.high else self._next()
        )
        futile = not found.planned and standing.refill() > (1 - WORTHWHILE) * level
        return found._replace(futile=futile)

    def sized(self, day: date, before: Mixture, carried: float = 0) -> PlannedChange:
        """The smallest change that holds, or else the largest that is safe."""
        standing, (high, low) = self.standing, self.standing.limit
        level, refill = standing.level(before), standing.refill()
        room = round(100 * self.pace.room(day))
        percents = [*range(_LEAST_PERCENT, room, 5), room]
        if low and level > refill:  # nor may it starve the plants
            deepest = max(100 * (level - low) / (level - refill), percents[0])
            percents = [percent for percent in percents if percent <= deepest]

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
        return standing.refill() < (1 - WORTHWHILE) * level and level > (standing.limit.low or 0)

    def _descent(self, carried: float) -> Changes:
        """Changes as fast as is safe, until both the estimate and the reading stay inside."""
        standing, high = self.standing, self.standing.limit.high
        endless = standing.refills_over_the_limit  # so that daily changes would never end
        day, mixture, last = standing.day, standing.mixture, self.pace.last_change
        planned: list[PlannedChange] = []
        usual_rest = 7 if endless else self._rest(chance=1)
        while len(planned) < _LONGEST_DESCENT:
            rest = usual_rest
            if rest == 1 and not planned:  # the day's most may not be used up
                rest = 0
            days = standing.walk(day, mixture, LOOK_AHEAD_DAYS)
            if not (due := next((each for each in days if self._suits(*each, last, rest)), None)):
                break
            planned.append(change := self.sized(*due, carried))
            day = last = change.day
            mixture = standing.after(due[1], action=Change(change.share))
            carried += change.share * (standing.refill() - carried) if carried else 0
            if max(carried, standing.level(standing.after(mixture, max(rest, 1)))) <= high:
                return Changes(planned, descending=True, inside_on=day)
        blocked = not planned and self.helps(standing.level(standing.mixture))
        return Changes(planned, descending=True, blocked=blocked, endless=endless)

    def _next(self) -> Changes:
        """On the last day that is still safe and suits, or else on the first that suits."""
        standing, last = self.standing, self.pace.last_change
        # A dose by hand is cut sooner than a second change is made in a week.
        undosed = standing.dosed_with(0).ahead(LOOK_AHEAD_DAYS) if standing.by_hand else None
        due, overdue = None, False
        for day, mixture in standing.ahead(LOOK_AHEAD_DAYS):
            chance = standing.chance_above(mixture)
            overdue |= chance > max(self.risk, standing.chance_below(mixture))
            need = standing.chance_above(next(undosed)[1]) if undosed else chance
            if not (overdue and due) and self._suits(day, mixture, last, self._rest(need)):
                due = day, mixture
            if overdue and due:
                return Changes([self.sized(*due)])
        week = (standing.day + timedelta(ahead) for ahead in range(1, 8))
        blocked = overdue and not any(map(self.pace.allows, week))
        return Changes([], blocked=blocked, endless=overdue and standing.refills_over_the_limit)

    def _rest(self, chance: float) -> int:
        """The days to leave between changes. Close ones gain little, so it takes a clear need."""
        if self.pace.is_weekly:
            return 7
        if chance <= CLEAR_NEED:
            return min(7, self.lasts)
        standing, half = self.standing, self.standing.limit.high / 2
        # Close changes hide the rate from the model, so readings must bear out the need.
        if just_read_inside(standing):
            is_low = all(test.face_value <= half for _, test in standing.tank.tests[-2:])
            return min(7 if is_low else 3, self.lasts)
        if chance > 0.5 and (standing.read_high or standing.refill() < half):
            return 1
        return min(3, self.lasts)

    def _suits(self, day: date, mixture: Mixture, last: date | None, rest: int) -> bool:
        pace = self.pace
        if pace.change_day is not None and not pace.is_marine:  # that day is rest enough
            rest = 1
        return (
            (last is None or (day - last).days >= rest)
            and pace.allows(day)
            and self.helps(self.standing.level(mixture))
        )
