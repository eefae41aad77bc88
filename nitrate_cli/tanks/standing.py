"""Where a tank stands on the day that a forecast or a plan starts."""

from collections import deque
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from nitrate_cli.inference.filter import WEEK, Step, run_filter
from nitrate_cli.inference.mixture import Mixture
from nitrate_cli.logbook.entries import Entry, Tank
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.actions import Action
from nitrate_cli.model.dynamics import act, pass_time
from nitrate_cli.model.parameters import Bank, Model

STALE_AFTER = timedelta(weeks=8)
ASSUMED_LIMIT = Limit(40)
_STEPS_KEPT = 200


class Standing(NamedTuple):
    tank: Tank
    bank: Bank  # for the days ahead, in which no water is changed unless we say so
    mixture: Mixture
    start: datetime
    today: date  # later than the start only where the logbook has gone quiet
    recent: list[Step[Entry]]
    latest_test: Step[Entry]

    @property
    def day(self) -> date:
        return self.start.date()

    @property
    def is_stale(self) -> bool:
        return self.day < self.today

    @property
    def limit(self) -> Limit:
        return self.tank.settings.limit or ASSUMED_LIMIT

    def after(self, mixture: Mixture, days: float = 0, action: Action | None = None) -> Mixture:
        """Let some days pass, then act."""
        belief = pass_time(mixture.belief, self.bank, days / 7) if days else mixture.belief
        if action is not None:
            belief = act(belief, self.bank, action, self.tank.settings.source)
        return Mixture(belief, mixture.weights)


def find_standing(tank: Tank, model: Model, as_of: date | None = None) -> Standing:
    bank = model.bank(tank.first_kit)
    recent: deque[Step[Entry]] = deque(maxlen=_STEPS_KEPT)
    for step in run_filter(tank.entries, bank):
        recent.append(step)
        if step.entry.event is Event.TANK_TEST:
            latest_test = step

    last = tank.entries[-1]
    today = as_of or date.today()
    if as_of is None and today - tank.last_day > STALE_AFTER:
        start = last.when
    elif as_of is None and last.timed:
        start = max(last.when, datetime.now().replace(second=0, microsecond=0))
    else:
        start = max(last.when, datetime.combine(today, time.min))
    belief, weights = recent[-1].after.mixture
    belief = pass_time(belief, bank, (start - last.when) / WEEK, tank.settings.source)
    ahead = replace(bank, unlogged=0 * bank.unlogged)
    return Standing(tank, ahead, Mixture(belief, weights), start, today, list(recent), latest_test)
