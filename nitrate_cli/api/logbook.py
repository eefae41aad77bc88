"""A logbook, and the answers that it gives."""

import os
from collections.abc import Callable, Iterable, Mapping
from datetime import date, datetime, time
from functools import partial
from typing import Unpack

import numpy as np

from nitrate_cli.api import options
from nitrate_cli.api.answers import Answers
from nitrate_cli.api.cores import Outcome, on_every_core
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
from nitrate_cli.tanks.alerts import unread_file, with_forecast_alerts
from nitrate_cli.tanks.answer import Answer, Question
from nitrate_cli.tanks.limits import with_assumed_source
from nitrate_cli.tanks.routines import USUAL_ROUTINES
from nitrate_cli.tanks.status import Kind, Status
from nitrate_cli.words import listed

LASTS_DAYS, MOST_PLAN_DAYS = 7, 365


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
        self._answers = Answers(self.name, self.model)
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
        """Each tank, the most urgent first. A bad row is an alert, and hides nothing else."""
        asked = self._question(as_of, interval, risk)
        contents = self.contents(self.day(as_of))
        tanks = self._tanks(contents, tank)
        found = _each(lambda tank: self._answers.of(tank, asked).status, tanks, once)
        found += [] if tank else self._unowned(contents, asked)
        return Statuses(found, notices_about(tanks, contents))

    def answer(self, as_of: Day | None = None, *, tank: str | None = None) -> list[Answer]:
        """What each `status` stands on: the tank as read, its estimate and its pace."""
        asked = self._question(as_of)
        return [
            self._answers.of(t, asked) for t in self._tanks(self.contents(self.day(as_of)), tank)
        ]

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
        once: bool = False,
    ) -> Results[TankForecast]:
        """The days ahead, with no change but the tank's habits and any that is tried."""
        what_if = WhatIf.checked(change, on, every, dose, self.clock().date())
        asked = self._question(as_of, interval)
        tanks, notices = self._tested(as_of, tank, skip_unread)
        dated = self.day(as_of) is not None
        ahead = _each(lambda t: self._answers.forecast(t, asked, days, what_if, dated), tanks, once)
        return Results(ahead, notices)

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
        once: bool = False,
    ) -> Results[TankAlert]:
        """The tanks in trouble, as `status` judges them but for `days`, `risk` and a what-if."""
        what_if = WhatIf.checked(change, on, every, dose, self.clock().date())
        asked, risk = self._question(as_of, interval), options.share("risk", risk)
        contents, dated = self.contents(self.day(as_of)), self.day(as_of) is not None
        options.count("days", days, 0, options.MOST_DAYS)

        def judged(tank: Tank) -> TankAlert | None:
            answer, ahead = self._answers.of(tank, asked), None
            status = answer.status
            if answer.standing:
                ahead = self._answers.forecast(tank, asked, days, what_if, dated)
            if ahead and answer.level:
                changes = ahead.ahead.changes
                status = with_forecast_alerts(status, ahead.standing, days, risk, changes)
            return TankAlert(tank.name, status, ahead) if status.alerts else None

        found = [TankAlert(None, status, None) for status in self._unowned(contents, asked)]
        found += filter(None, _each(judged, self._tanks(contents, None), once))
        return Results(sorted(found, key=lambda alert: alert.status.rank))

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
        once: bool = False,
    ) -> Results[TankPlan]:
        """The next things to do, as `status` gives them, and the routines that would hold."""
        for name, days in (("every", every), ("away", away)):
            if days is not None:
                options.count(name, days, 1, MOST_PLAN_DAYS)
        asked = self._question(as_of, interval, risk, every or LASTS_DAYS)
        tanks, notices = self._tested(as_of, tank, skip_unread)
        intervals = (every,) if every else USUAL_ROUTINES
        plans = _each(lambda tank: self._answers.plan(tank, asked, intervals, away), tanks, once)
        return Results(plans, notices)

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
            outlook = partial(self._answers.forecast, tank, asked, 0, WhatIf(), dated)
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

    def names(self) -> list[str]:
        """Of its tanks."""
        return list(self._by_name(self.contents(self.day(None))))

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

    def _unowned(self, contents: Contents, asked: Question) -> list[Status]:
        """Unread rows that no tank answers for must still be heard of."""
        owned = {problem for tank in contents.tanks for problem in tank.problems}
        if self.tank or not (stray := [p for p in contents.problems if p not in owned]):
            return []
        return [unread_file(InputError(self.name, stray), Kind.LOGBOOK, asked.now.date())]

    def _by_name(self, contents: Contents) -> dict[str, Tank]:
        """A file with no entry is one tank, never tested. A nameless one has its file's stem."""
        tanks = contents.tanks or ([] if contents.problems else [Tank(None, [], Settings())])
        return {tank.name or self.path.stem: tank for tank in tanks}

    def _tanks(self, contents: Contents, wanted: str | None) -> list[Tank]:
        return list(pick(self._by_name(contents), wanted, self.name).values())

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
            for text in self._answers.of(tank, self._question(as_of)).status.dangers
        ]
        if not tested:
            what = " ".join(["there is no tank test to work from.", *dangers])
            remedy = 'Log one, as in "nitrate add FILE tank 10", or check --tank and --as-of.'
            raise refusal(self.name, what, remedy, code=Code.MISSING)
        names = listed(quoted(tank.name or "") for tank in untested)
        left_out = [f"Left out, with no tank test yet: {names}."] if untested else []
        return tested, [*dangers, *notices_about(tanks, contents), *left_out]


def _each(work: Callable[[Tank], Outcome], tanks: list[Tank], once: bool) -> list[Outcome]:
    """A caller who asks only `once` needs no answer kept, so many tanks may share the cores."""
    return on_every_core(work, tanks) if once else list(map(work, tanks))
