"""Tap tests that advice should not rest on: an old one, or a single one as high as the tank.

The model takes the latter to mean that the fish add next to nothing, and that changes are no use.
Tank tests take months to show otherwise.
"""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.rounding import dated, day_name, significant
from nitrate_cli.tanks.alerts import forecast_alerts, limit_name
from nitrate_cli.tanks.changes import WORTHWHILE, Changes
from nitrate_cli.tanks.filtered import run_through
from nitrate_cli.tanks.limits import tap_tests
from nitrate_cli.tanks.standing import Standing, find_standing
from nitrate_cli.tanks.status import Alert, Reason, Step, Urgency

_FAR_BELOW = 0.25  # of the limit: a tank this low has weeks to spare, whatever its tap holds
_TAP_TEST_LASTS = timedelta(weeks=4)


class DoubtedTap(NamedTuple):
    day: date
    ppm: float
    otherwise: Standing  # as if that test had not been made

    def retest(self, *plans: Changes) -> Iterator[Step]:
        """Before the first change that either account calls for."""
        if days := [change.day for plan in plans for change in plan.planned]:
            text = (
                f"Test the tap water again on {day_name(min(days))}, before any change: this "
                f"advice hangs on {self._named}."
            )
            yield Step(min(days), "check the tap", text)

    def alerts(self, told: Iterable[Alert], days: int, risk: float) -> list[Alert]:
        """Where the limit would be near without that test, and nothing `told` says so."""
        subjects = {alert.subject for alert in forecast_alerts(self.otherwise, days, risk)}
        if "nitrate above" not in subjects - {alert.subject for alert in told}:
            return []
        limit = limit_name(self.otherwise.tank, Parameter.NITRATE, self.otherwise.limit.high)
        text = f"If {self._named} was misread, nitrate is nearing {limit}, or past it."
        return [Alert(Reason.FORECAST, Urgency.UNCHECKED, "tap test in doubt", text)]

    @property
    def _named(self) -> str:
        when = dated(self.day, self.otherwise.day)
        return f"one high tap test ({significant(self.ppm)} ppm on {when})"


def old_tap_retest(standing: Standing, changes: Changes, next_test: date) -> Iterator[Step]:
    """A high tank may be the tap's doing, and then more changes would be no cure."""
    taps, is_high = tap_tests(standing.tank), standing.read_high or changes.descending
    if not (taps and standing.tank.settings.source and (is_high or changes.endless)):
        return
    tested, day = taps[-1][0].when.date(), min([next_test, *changes.schedule])
    if day - tested >= _TAP_TEST_LASTS:
        text = (
            f"Test the tap water on {day_name(day)}: it may have changed since "
            f"{dated(tested, standing.day)}."
        )
        yield Step(day, "check the tap", text)


def doubted_tap(standing: Standing) -> DoubtedTap | None:
    tank, high = standing.tank, standing.limit.high
    taps, level = tap_tests(tank), standing.test.face_value
    if not taps or level <= _FAR_BELOW * high:
        return None
    (entry, latest), source = taps[-1], tank.settings.source
    useless = (1 - WORTHWHILE) * min(level, high)
    is_confirmed = any(source * before.high >= useless for _, before in taps[-2:-1])
    if is_confirmed or source * latest.face_value < useless:
        return None
    without = tank._replace(entries=[each for each in tank.entries if each is not entry])
    filtered = run_through(without, standing.filtered.model)
    otherwise = find_standing(without, filtered, standing.start)
    return DoubtedTap(entry.when.date(), latest.face_value, otherwise)
