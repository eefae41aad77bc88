"""The water changes that `forecast` is asked to try."""

from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from nitrate_cli.cli.options import parsed

if TYPE_CHECKING:
    from nitrate_cli.tanks.forecast import Schedule
    from nitrate_cli.tanks.standing import Standing

WHAT_IF = "What if"
MOST_DAYS = 1000


class WhatIf(NamedTuple):
    change: Annotated[
        str | None,
        typer.Option(
            metavar="AMOUNT", help='As in 30%, "9 cm" or "40 L".', rich_help_panel=WHAT_IF
        ),
    ] = None
    on: Annotated[
        list[datetime] | None,
        typer.Option(
            formats=["%Y-%m-%d"],
            metavar="DATE",
            help="Change on this date. Repeatable.",
            rich_help_panel=WHAT_IF,
        ),
    ] = None
    every: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=MOST_DAYS,
            metavar="DAYS",
            help="Change this often, counting from the start or the last --on.",
            rich_help_panel=WHAT_IF,
        ),
    ] = None

    def check(self) -> None:
        if (self.change is None) == bool(self.on or self.every):
            raise typer.BadParameter("give --change together with --on DATE or --every DAYS.")

    def days_needed(self, present: "Standing") -> int:
        """How far a forecast must run to show each dated change and a week after it."""
        return max(((day.date() - present.day).days + 7 for day in self.on or ()), default=0)

    def schedule(self, present: "Standing", days: int) -> "Schedule":
        from nitrate_cli.logbook.amounts import parse_amount
        from nitrate_cli.logbook.events import Event
        from nitrate_cli.model.actions import Change
        from nitrate_cli.tanks.forecast import LOOK_AHEAD_DAYS

        if self.change is None:
            return {}
        dates = [day.date() for day in self.on or ()]
        for day in dates:
            if not 0 <= (day - present.day).days <= days:
                raise typer.BadParameter(
                    f"{day} is not in the {days} days from the start, {present.day}.",
                    param_hint="--on",
                )
        if self.every:
            first = (max(dates, default=present.day) - present.day).days + self.every
            dates += [
                present.day + timedelta(day)
                for day in range(first, max(days, LOOK_AHEAD_DAYS) + 1, self.every)
            ]

        def sized(text: str) -> Change:
            if amount := parse_amount(text, Event.WATER_CHANGE):
                return Change(present.tank.settings.share_of(amount, Event.WATER_CHANGE))
            return present.tank.usual_change

        return dict.fromkeys(dates, parsed(sized, self.change, "--change"))
