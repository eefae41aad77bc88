"""Each tank's answer, and the forecast and the plan that stand on it."""

from collections.abc import Iterable
from threading import RLock

from nitrate_cli.api import options
from nitrate_cli.api.tank_results import TankForecast, TankPlan
from nitrate_cli.api.what_if import WhatIf
from nitrate_cli.logbook.entries import Tank
from nitrate_cli.model.parameters import Model
from nitrate_cli.tanks import remarks
from nitrate_cli.tanks.answer import Answer, Question, answer
from nitrate_cli.tanks.away import plan_away
from nitrate_cli.tanks.filtered import run_through, so_far
from nitrate_cli.tanks.forecast import forecast
from nitrate_cli.tanks.level import find_level
from nitrate_cli.tanks.routines import Routine, Routines
from nitrate_cli.tanks.safety import UNTESTED_AFTER
from nitrate_cli.tanks.standing import find_standing

FORECAST_DAYS = 14


class Answers:
    def __init__(self, source: str, model: Model) -> None:
        self._source, self._model = source, model
        self._latest: dict[str | None, tuple[Question, Answer]] = {}
        self._lock = RLock()

    def of(self, tank: Tank, asked: Question) -> Answer:
        """Each tank's latest answer is kept, to give again or to resume its filter from."""
        with self._lock:
            then, earlier = self._latest.get(tank.name, (None, None))
            if earlier is None or then != asked or earlier.tank != tank:
                resumed = earlier.standing.filtered if earlier and earlier.standing else None
                past = so_far(tank, asked.now.date())
                filtered = run_through(past, self._model, resumed) if past.tests else None
                earlier = answer(self._source, tank, filtered, asked)
                self._latest[tank.name] = asked, earlier
            return earlier

    def forecast(
        self, tank: Tank, asked: Question, days: int | None, what_if: WhatIf, dated: bool
    ) -> TankForecast:
        found = self.of(tank, asked)
        assert found.standing
        standing, verb = found.standing, "is"
        if not dated and standing.day - tank.last_day > UNTESTED_AFTER:  # the log has gone quiet
            standing, verb = find_standing(tank, standing.filtered, tank.entries[-1].when), "was"
        if days is None:
            days = max(FORECAST_DAYS, what_if.days_needed(standing.day))
        options.count("days", days, 0, options.MOST_DAYS)
        level = found.level or find_level(standing, asked.interval, verb)
        standing, changes = what_if.dosed(standing), what_if.schedule(standing, days)
        rows = ahead = forecast(standing, days, asked.interval, changes)
        if standing.taken_on_trust:
            doubting = find_standing(tank, standing.filtered, standing.start, trusting=False)
            rows = forecast(what_if.dosed(doubting), days, asked.interval, changes).covering(ahead)
        return TankForecast(tank.name, found, standing, level, ahead, rows, asked.interval)

    def plan(
        self, tank: Tank, asked: Question, intervals: Iterable[int], away: int | None
    ) -> TankPlan:
        found = self.of(tank, asked)
        said, trip = list(found.status.remarks), None
        rows = [Routine(days, None, None, 0) for days in intervals]
        if found.standing and found.level:
            routines = Routines(found.standing, found.pace, asked.risk, asked.interval)
            rows = [routines.every(days) for days in intervals]
            said = list(dict.fromkeys([*said, *remarks.obstacles(routines, asked.lasts)]))
            if away:
                trip = plan_away(found, away, asked.risk, asked.interval)
        return TankPlan(tank.name, found, rows, trip, said, asked.risk, asked.interval)
