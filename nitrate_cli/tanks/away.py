"""What to do before leaving a tank alone, and whether that is enough."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from nitrate_cli.model.actions import Change
from nitrate_cli.model.belief import NITRATE
from nitrate_cli.tanks.answer import Answer
from nitrate_cli.tanks.changes import Planner
from nitrate_cli.tanks.safety import MOST_USUALLY
from nitrate_cli.words import listed


class Away(NamedTuple):
    days: int
    share: float  # to change on the day of leaving
    peak: tuple[float, float, float]
    peak_on: date
    at_risk_from: date | None  # None where that change is enough
    low_from: date | None
    has_room: bool  # whether a change is safe on the day of leaving
    remedy: str  # for where that change is not enough


def plan_away(found: Answer, days: int, risk: float, interval: float) -> Away:
    """The keeper leaves on the starting day. Declared habits go on; doses by hand do not."""
    assert found.standing
    standing, pace, today = replace(found.standing, by_hand=None), found.pace, found.standing.day
    planner, share = Planner(standing, pace, risk, days), 0.0
    rested = not (pace.is_marine and pace.last_change and (today - pace.last_change).days < 7)
    has_room = rested and pace.has_room(today)
    unchanged = standing.extremes(today, standing.mixture, days)
    if (
        any(standing.chance_above(each) > risk for each in unchanged)
        and planner.helps(standing.level(standing.mixture))
        and has_room
    ):
        share = planner.sized(today, standing.mixture).share
    if found.status.is_deadly:  # first aid comes before any trip
        share = (found.status.change_percent or 0) / 100 * (found.status.change_on == today)
    path = list(standing.ahead(days, {today: Change(share)}))
    peak_on, peak = max(path, key=lambda pair: standing.level(pair[1]))
    return Away(
        days,
        share,
        peak.marginal(NITRATE).estimate(interval).at(()),
        peak_on,
        next((day for day, each in path if standing.chance_above(each) > risk), None),
        next((day for day, each in path if standing.chance_below(each) > 0.5), None),
        has_room,
        _remedy(planner),
    )


def _remedy(planner: Planner) -> str:
    """A sitter knows nothing of the tank, so is told how much is safe."""
    standing, pace = planner.standing, planner.pace
    most = min(pace.usual, MOST_USUALLY)
    ways = ["cut the regular dose"] if standing.usual_dose else []
    water = "" if planner.helps(standing.limit.high) else " with RO water"
    when = "once a week" if pace.is_marine else "then"
    ways += ["feed less", f"ask someone to change up to {most:.0%}{water} {when}"]
    text = listed(ways, "or")
    return f"{text[0].upper()}{text[1:]}."
