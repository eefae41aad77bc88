"""Where a tank stands on a day, and how it goes on from there."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from math import inf

from nitrate_cli.inference.filter import WEEK, Flag, run_filter
from nitrate_cli.inference.mixture import Mixture
from nitrate_cli.logbook.entries import Entry, Tank
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.habits import Habit
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import Action, Change, Dose, Test
from nitrate_cli.model.belief import NITRATE, TAP
from nitrate_cli.model.dynamics import act, pass_time
from nitrate_cli.model.parameters import Bank
from nitrate_cli.tanks.dosing import usual_dosing
from nitrate_cli.tanks.filtered import Filtered
from nitrate_cli.tanks.limits import bound_of, is_tap_tested, limits_of, side_of

DAY = timedelta(days=1)
Schedule = Mapping[date, Change]
NO_CHANGES: Schedule = {}


@dataclass(frozen=True)
class Standing:
    tank: Tank
    filtered: Filtered
    bank: Bank  # for the days ahead, in which no water is changed unless we say so
    mixture: Mixture
    start: datetime
    limit: Limit
    habits: tuple[Habit, ...]  # that are declared
    by_hand: Habit | None  # regular doses that the keeper logs, and is expected to go on with
    taken_on_trust: bool  # the latest test is doubted but high, so this is the tank if it is right

    @property
    def day(self) -> date:
        return self.start.date()

    @property
    def tested(self) -> Entry:
        return self.filtered.latest_test.entry

    @property
    def test(self) -> Test:
        assert isinstance(self.tested.action, Test)
        return self.tested.action

    @property
    def is_doubted(self) -> bool:
        return self.filtered.latest_test.flag is Flag.SUSPECT

    @property
    def read_high(self) -> bool:
        return _is_high(self.test, self.limit)

    @property
    def refills_over_the_limit(self) -> bool:
        return self.refill() >= self.limit.high and is_tap_tested(self.tank)

    @property
    def is_off_chart(self) -> bool:
        """The last test has no upper end, and nothing else tells how high the level is."""
        test = self.test
        untold = test.reading.low >= test.kit.most or not self.knows_rate
        return test.high == inf and untold and self.level(self.mixture) > test.face_value

    @property
    def knows_rate(self) -> bool:
        return self.filtered.knows_rate

    @property
    def all_habits(self) -> tuple[Habit, ...]:
        return (*self.habits, self.by_hand) if self.by_hand else self.habits

    @property
    def dosing(self) -> Habit | None:
        return next((habit for habit in self.all_habits if habit.event is Event.DOSE), None)

    @property
    def usual_dose(self) -> float:
        dose = self.dosing and self.dosing.action
        return dose.ppm if isinstance(dose, Dose) else 0

    def dosed_with(self, ppm: float) -> "Standing":
        """With this in place of the usual dose; or, where there is none, dosed once."""
        if self.by_hand:
            return replace(self, by_hand=self.by_hand._replace(action=Dose(ppm), amount=""))
        if self.dosing is None:
            return replace(self, mixture=self.after(self.mixture, action=Dose(ppm)))
        habits = (h._replace(action=Dose(ppm)) if h is self.dosing else h for h in self.habits)
        return replace(self, habits=tuple(habits))

    def level(self, mixture: Mixture) -> float:
        return max(float(mixture.marginal(NITRATE).moments()[0]), 0)

    def refill(self) -> float:
        """The nitrate in new water."""
        return self.tank.settings.source * max(float(self.mixture.marginal(TAP).moments()[0]), 0)

    def chance_above(self, mixture: Mixture) -> float:
        return float(mixture.marginal(NITRATE).chance_above(self.limit.high))

    def chance_below(self, mixture: Mixture) -> float:
        low = self.limit.low
        return float(mixture.marginal(NITRATE).chance_below(low)) if low else 0

    def after(self, mixture: Mixture, days: float = 0, action: Action | None = None) -> Mixture:
        """Let some days pass, without any habit, then act."""
        belief = pass_time(mixture.belief, self.bank, days / 7) if days else mixture.belief
        if action is not None:
            belief = act(belief, self.bank, action, self.tank.settings.source)
        return Mixture(belief, mixture.weights)

    def walk(
        self, day: date, mixture: Mixture, days: int, changes: Schedule = NO_CHANGES
    ) -> Iterator[tuple[date, Mixture]]:
        """That day and so many more, each after its habits and its change."""
        for passed in range(days + 1):
            if passed:
                if day == self.day and self.by_hand and self.by_hand.falls_on(day):
                    mixture = self.after(mixture, action=self.by_hand.action)  # still to be logged
                day, mixture = day + DAY, self.after(mixture, 1)
                for habit in self.all_habits:
                    if habit.falls_on(day):
                        mixture = self.after(mixture, action=habit.action)
            if day in changes:
                mixture = self.after(mixture, action=changes[day])
            yield day, mixture

    def ahead(self, days: int, changes: Schedule = NO_CHANGES) -> Iterator[tuple[date, Mixture]]:
        return self.walk(self.day, self.mixture, days, changes)

    def extremes(self, day: date, mixture: Mixture, days: int) -> list[Mixture]:
        """States among which the highest and the lowest of the next days lie."""
        if self.all_habits:
            return [each for _, each in self.walk(day, mixture, days)]
        return [mixture, self.after(mixture, days)]


def find_standing(tank: Tank, filtered: Filtered, now: datetime, trusting: bool = True) -> Standing:
    """As of `now`, or of the last entry if that is later."""
    tank = tank._replace(entries=filtered.entries)
    last, bank, step = tank.entries[-1], filtered.bank, filtered.latest_test
    start = max(last.when, now if last.timed else datetime.combine(now, datetime.min.time()))
    limit, test = limits_of(tank, start.date())[Parameter.NITRATE], step.entry.action
    assert isinstance(test, Test)
    on_trust = step.flag is Flag.SUSPECT and _is_high(test, limit)
    on_trust, state = on_trust and trusting, filtered.recent[-1].after
    if on_trust:  # as if a second test had confirmed it
        again = [step.entry, *entries_since(tank, step.entry)]
        state = deque(run_filter(again, bank, step.after), maxlen=1)[0].after
    belief, weights = state.mixture
    belief = pass_time(belief, bank, (start - last.when) / WEEK, tank.settings.source)
    ahead = bank.ahead()
    by_hand = usual_dosing(tank, start.date())
    mixture = Mixture(belief, weights)
    return Standing(
        tank, filtered, ahead, mixture, start, limit, tuple(tank.habits), by_hand, on_trust
    )


def _is_high(test: Test, limit: Limit) -> bool:
    return side_of(test.face_value, limit, bound_of(test)) > 0


def entries_since(tank: Tank, entry: Entry) -> list[Entry]:
    back = next(at for at, other in enumerate(reversed(tank.entries)) if other == entry)
    return tank.entries[len(tank.entries) - back :]
