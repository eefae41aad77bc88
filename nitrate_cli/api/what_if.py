"""The changes and the dose that a forecast is asked to try."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import NamedTuple

from nitrate_cli.api import options
from nitrate_cli.errors import Code, OptionError
from nitrate_cli.logbook.amounts import parse_amount
from nitrate_cli.logbook.events import Event
from nitrate_cli.model.actions import Change
from nitrate_cli.tanks.forecast import LOOK_AHEAD_DAYS
from nitrate_cli.tanks.standing import Schedule, Standing


class WhatIf(NamedTuple):
    change: str | None = None
    on: tuple[date, ...] = ()
    every: int | None = None
    dose: str | None = None

    @classmethod
    def checked(
        cls,
        change: str | float | None,
        on: options.Day | Iterable[options.Day],
        every: int | None,
        dose: str | float | None,
        today: date,
    ) -> "WhatIf":
        days = [on] if isinstance(on, date | str) else list(on)
        if (change is None) == bool(days or every):
            what = "a change needs its days, and days need their change."
            remedy = "Give --change together with --on DATE or --every DAYS."
            raise OptionError("change", what, remedy, Code.MISSING)
        return cls(
            None if change is None else str(change),
            tuple(options.day("on", day, today) for day in days),
            None if every is None else options.count("every", every, 1, options.MOST_DAYS),
            None if dose is None else str(dose),
        )

    def days_needed(self, start: date) -> int:
        """How far a forecast must run to show each dated change and a week after it."""
        return min(max(((day - start).days + 7 for day in self.on), default=0), options.MOST_DAYS)

    def dosed(self, standing: Standing) -> Standing:
        if self.dose is None:
            return standing
        return standing.dosed_with(options.parsed("dose", standing.tank.dose_ppm, self.dose))

    def schedule(self, standing: Standing, days: int) -> Schedule:
        if self.change is None:
            return {}
        start, dates = standing.day, list(self.on)
        for day in dates:
            if not 0 <= (day - start).days <= days:
                what = f"{day} is not in the {days} days from the start, {start}."
                raise OptionError("on", what, "Give a day among those.", Code.OUT_OF_RANGE)
        if self.every:
            first = (max(dates, default=start) - start).days + self.every
            last = max(days, LOOK_AHEAD_DAYS)
            dates += [start + timedelta(day) for day in range(first, last + 1, self.every)]

        def sized(text: str) -> Change:
            if amount := parse_amount(text, Event.WATER_CHANGE):
                return Change(standing.tank.settings.share_of(amount, Event.WATER_CHANGE))
            return standing.tank.usual_change

        return dict.fromkeys(dates, options.parsed("change", sized, self.change))
