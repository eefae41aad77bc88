"""A logbook, and the answers that it gives."""

import os
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from functools import partial
from typing import Unpack

import numpy as np

from nitrate_cli.api import options
from nitrate_cli.api.cores import on_every_core
from nitrate_cli.api.editing import Editable
from nitrate_cli.api.models import chosen_model
from nitrate_cli.api.options import ALERT_DAYS, ALERT_RISK, INTERVAL, RISK, Day
from nitrate_cli.api.results import Results, Statuses
from nitrate_cli.api.source import SourceOptions, Tables
from nitrate_cli.api.tank_results import (
    TankAlert,
    TankCalibration,
    TankForecast,
    TankPlan,
    TankTrack,
)
from nitrate_cli.api.what_if import WhatIf
from nitrate_cli.errors import Code, InputError, quoted, refusal
from nitrate_cli.logbook.entries import Contents, Tank
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.kind import marks_a_logbook
from nitrate_cli.logbook.notices import notices_about
from nitrate_cli.logbook.reader import LogOptions, parse_logbook
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.logbook.values import parse_value
from nitrate_cli.tables.names import pick
from nitrate_cli.tanks import remarks
from nitrate_cli.tanks.alerts import unread_file, with_forecast_alerts
from nitrate_cli.tanks.answer import Answer, Question, answer
from nitrate_cli.tanks.away import plan_away
from nitrate_cli.tanks.forecast import forecast
from nitrate_cli.tanks.level import find_level
from nitrate_cli.tanks.limits import with_assumed_source
from nitrate_cli.tanks.routines import USUAL_ROUTINES, Routine, Routines
from nitrate_cli.tanks.safety import UNTESTED_AFTER
from nitrate_cli.tanks.standing import find_standing, run_through, so_far
from nitrate_cli.tanks.status import Kind, Status
from nitrate_cli.words import listed

FORECAST_DAYS, LASTS_DAYS, MOST_PLAN_DAYS = 14, 7, 365


class Logbook(Editable[Contents]):
    """Takes a path, then the commands' options. Each method takes its own command's."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        kit: str | None = None,
        limit: float | str | None = None,
        volume: str | None = None,
        water_height: str | None = None,
        source: str | None = None,
        change_first: bool = False,
        model: str | None = None,
        set: Mapping[str, float | str] | None = None,
        params: str | os.PathLike[str] | None = None,
        **reading: Unpack[SourceOptions],
    ) -> None:
        super().__init__(path, **reading)
        given = {
            Event.KIT: kit,
            Event.LIMIT: limit,
            Event.VOLUME: volume,
            Event.WATER_HEIGHT: water_height,
            Event.SOURCE: source,
        }
        self.overrides = {event: str(text) for event, text in given.items() if text is not None}
        self.change_first = change_first
        self.model = chosen_model(model, set or {}, params)
        self._answers: dict[str | None, tuple[Question, Answer]] = {}
        self._log_options(None)  # a bad option is refused before any file is read

    def status(
        self,
        as_of: Day | None = None,
        *,
        tank: str | None = None,
        risk: float | str = RISK,
        interval: float | str = INTERVAL,
        once: bool = False,
    ) -> Statuses:
        """Each tank, the most urgent first. A bad row is an alert, and hides nothing else.

        A caller who asks only `once` needs no answer kept, so many tanks may share the cores.
        """
        asked = self._question(as_of, interval, risk)
        contents = self.contents(self.day(as_of))
        tanks = self._tanks(contents, tank)

        def status_of(tank: Tank) -> Status:
            return self._answer(tank, asked).status

        found = on_every_core(status_of, tanks) if once else list(map(status_of, tanks))
        owned = {problem for each in contents.tanks for problem in each.problems}
        if not (tank or self.tank) and (stray := [p for p in contents.problems if p not in owned]):
            found.append(unread_file(InputError(self.name, stray), Kind.LOGBOOK, asked.now.date()))
        return Statuses(found, notices_about(tanks, contents))

    def answer(self, as_of: Day | None = None, *, tank: str | None = None) -> list[Answer]:
        """What each `status` stands on: the tank as read, its estimate and its pace."""
        asked = self._question(as_of)
        return [self._answer(t, asked) for t in self._tanks(self.contents(self.day(as_of)), tank)]

    def forecast(
        self,
        days: int | None = None,
        as_of: Day | None = None,
        *,
        tank: str | None = None,
        change: str | None = None,
        on: Day | Iterable[Day] = (),
        every: int | None = None,
        dose: str | float | None = None,
        interval: float | str = INTERVAL,
        skip_unread: bool = False,
    ) -> Results[TankForecast]:
        """The days ahead, with no change but the tank's habits and any that is tried."""
        what_if = WhatIf.checked(change, on, every, dose, self.clock().date())
        asked = self._question(as_of, interval)
        tanks, notices = self._tested(as_of, tank, skip_unread)
        dated = self.day(as_of) is not None
        return Results((self._forecast(t, asked, days, what_if, dated) for t in tanks), notices)

    def alerts(
        self,
        days: int = ALERT_DAYS,
        as_of: Day | None = None,
        *,
        risk: float | str = ALERT_RISK,
        change: str | None = None,
        on: Day | Iterable[Day] = (),
        every: int | None = None,
        dose: str | float | None = None,
        interval: float | str = INTERVAL,
    ) -> Results[TankAlert]:
        """The tanks in trouble, as `status` judges them but for `days`, `risk` and a what-if."""
        what_if = WhatIf.checked(change, on, every, dose, self.clock().date())
        asked, risk = self._question(as_of, interval), options.share("risk", risk)
        tanks = self._tanks(self.contents(self.day(as_of)), None)
        by_status = {id(self._answer(each, asked).status): each for each in tanks}
        found = []
        for status in self.status(as_of, interval=interval):
            tank, ahead = by_status.get(id(status)), None
            if tank and tank.tests:
                ahead = self._forecast(tank, asked, days, what_if, self.day(as_of) is not None)
                if ahead.answer.level:
                    changes = ahead.ahead.changes
                    status = with_forecast_alerts(status, ahead.standing, days, risk, changes)
            found.append(TankAlert(tank.name if tank else None, status, ahead))
        return Results(sorted((a for a in found if a.status.alerts), key=lambda a: a.status.rank))

    def plan(
        self,
        as_of: Day | None = None,
        *,
        tank: str | None = None,
        every: int | None = None,
        away: int | None = None,
        risk: float | str = RISK,
        interval: float | str = INTERVAL,
        skip_unread: bool = False,
    ) -> Results[TankPlan]:
        """The next things to do, as `status` gives them, and the routines that would hold."""
        for name, days in (("every", every), ("away", away)):
            if days is not None:
                options.count(name, days, 1, MOST_PLAN_DAYS)
        asked = self._question(as_of, interval, risk, every or LASTS_DAYS)
        tanks, notices = self._tested(as_of, tank, skip_unread)
        intervals = (every,) if every else USUAL_ROUTINES
        return Results((self._plan(each, asked, intervals, away) for each in tanks), notices)

    def filter(
        self,
        as_of: Day | None = None,
        *,
        tank: str | None = None,
        smooth: bool = False,
        interval: float | str = INTERVAL,
        skip_unread: bool = False,
    ) -> Results[TankTrack]:
        """The estimate after each entry."""
        asked, dated = self._question(as_of, interval), self.day(as_of) is not None
        tanks, notices = self._tested(as_of, tank, skip_unread)

        def track(tank: Tank) -> TankTrack:
            outlook = partial(self._forecast, tank, asked, 0, WhatIf(), dated)
            return TankTrack(tank.name, tank, self.model, asked.interval, smooth, outlook)

        return Results(map(track, tanks), notices)

    def calibrate(
        self,
        as_of: Day | None = None,
        *,
        tank: str | None = None,
        particles: int | None = None,
        seed: int = 0,
        interval: float | str = INTERVAL,
        skip_unread: bool = False,
    ) -> Results[TankCalibration]:
        """The parameters that each tank's log supports, and checks of the model on it."""
        from nitrate_cli.tanks import checks  # it loads scipy, which nothing else here needs

        interval = options.share("interval", interval)
        options.count("seed", seed, 0, options.MOST_SEED)
        count = 0 if particles is None else options.count("particles", particles, 100, 1_000_000)
        tanks, notices = self._tested(as_of, tank, skip_unread)

        def calibrated(tank: Tank) -> TankCalibration:
            rng = np.random.default_rng(seed)
            found = checks.calibrate(tank, self.model, interval, rng, count)
            return TankCalibration(tank.name, tank, found, interval)

        return Results(map(calibrated, tanks), notices)

    def tested(self, as_of: Day | None = None) -> Contents:
        """The tanks that have a nitrate test. A bad row is refused."""
        return Contents(self.name, *self._tested(as_of, None, skip_unread=False))

    def wants(self, header: str) -> bool:
        return marks_a_logbook(header)

    def parse(self, tables: Tables, as_of: date | None) -> Contents:
        contents = parse_logbook(tables.table, self._log_options(as_of), tables.settings)
        return contents._replace(tanks=[with_assumed_source(tank) for tank in contents.tanks])

    def _log_options(self, as_of: date | None) -> LogOptions:
        overrides = {
            event: options.parsed(event.name.lower(), partial(parse_value, event), text)
            for event, text in self.overrides.items()
        }
        return LogOptions(self.clock().date(), self.tank, self.change_first, overrides, as_of)

    def _question(
        self,
        as_of: Day | None,
        interval: float | str = INTERVAL,
        risk: float | str = RISK,
        lasts: int = LASTS_DAYS,
    ) -> Question:
        day = self.day(as_of)
        now = datetime.combine(day, time.min) if day else self.clock()
        interval, risk = options.share("interval", interval), options.share("risk", risk)
        hour = now.replace(minute=0, second=0, microsecond=0)  # an answer keeps for that long
        return Question(hour, interval, risk, lasts, ALERT_DAYS, ALERT_RISK)

    def _tanks(self, contents: Contents, wanted: str | None) -> list[Tank]:
        """A file with no entry is one tank, never tested. A nameless one has its file's stem."""
        tanks = contents.tanks or ([] if contents.problems else [Tank(None, [], Settings())])
        by_name = {tank.name or self.path.stem: tank for tank in tanks}
        return list(pick(by_name, wanted, self.name).values())

    def _tested(
        self, as_of: Day | None, wanted: str | None, skip_unread: bool
    ) -> tuple[list[Tank], list[str]]:
        """Tanks with no test yet are left out, so that a new tank never silences the others."""
        contents = (self.contents if skip_unread else self.whole)(self.day(as_of))
        tanks = self._tanks(contents, wanted)
        tested, untested = [t for t in tanks if t.tests], [t for t in tanks if not t.tests]
        dangers = [
            f"{tank.name}: {text}" if tank.name else text
            for tank in untested
            for text in self._answer(tank, self._question(as_of)).status.dangers
        ]
        if not tested:
            what = " ".join([*dangers, "There is no tank test to work from."])
            remedy = 'Log one, as in "nitrate add FILE tank 10", or check --tank and --as-of.'
            raise refusal(self.name, what[0].lower() + what[1:], remedy, code=Code.MISSING)
        names = listed(quoted(tank.name or "") for tank in untested)
        left_out = [f"Left out, with no tank test yet: {names}."] if untested else []
        return tested, [*dangers, *notices_about(tanks, contents), *left_out]

    def _answer(self, tank: Tank, asked: Question) -> Answer:
        """Each tank's latest answer is kept, to give again or to resume its filter from."""
        with self._lock:
            then, earlier = self._answers.get(tank.name, (None, None))
            if earlier is None or then != asked or earlier.tank != tank:
                resumed = earlier.standing.filtered if earlier and earlier.standing else None
                past = so_far(tank, asked.now.date())
                filtered = run_through(past, self.model, resumed) if past.tests else None
                earlier = answer(self.name, tank, filtered, asked)
                self._answers[tank.name] = asked, earlier
            return earlier

    def _forecast(
        self, tank: Tank, asked: Question, days: int | None, what_if: WhatIf, dated: bool
    ) -> TankForecast:
        found = self._answer(tank, asked)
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

    def _plan(
        self, tank: Tank, asked: Question, intervals: Iterable[int], away: int | None
    ) -> TankPlan:
        found = self._answer(tank, asked)
        said, trip = list(found.status.remarks), None
        rows = [Routine(days, None, None, 0) for days in intervals]
        if found.standing and found.level:
            routines = Routines(found.standing, found.pace, asked.risk, asked.interval)
            rows = [routines.every(days) for days in intervals]
            said = list(dict.fromkeys([*said, *remarks.obstacles(routines, asked.lasts)]))
            if away:
                trip = plan_away(found, away, asked.risk, asked.interval)
        return TankPlan(tank.name, found, rows, trip, said, asked.risk, asked.interval)
