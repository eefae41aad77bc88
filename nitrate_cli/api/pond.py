"""A table of pond measurements, and the answers that it gives."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Unpack

from nitrate_cli.api import options, pond_options
from nitrate_cli.api.editing import Editable, NewEntry
from nitrate_cli.api.options import ALERT_DAYS, ALERT_RISK, INTERVAL, Day
from nitrate_cli.api.pond_options import Levels, Names
from nitrate_cli.api.pond_results import (
    PondAhead,
    PondEstimates,
    PondHours,
    PondImportance,
    for_each,
)
from nitrate_cli.api.results import Each, Results, Statuses
from nitrate_cli.api.source import SourceOptions, Tables
from nitrate_cli.errors import CellError, Code, InputError, Problem, refusal
from nitrate_cli.logbook.events import Event, event_named
from nitrate_cli.logbook.writing.adding import Given
from nitrate_cli.ponds.alerts import needed_bounds, stuck
from nitrate_cli.ponds.ammonia import with_free_ammonia
from nitrate_cli.ponds.choices import FORECAST_DAYS, MOST_DAYS, PondModel, Progress, no_progress
from nitrate_cli.ponds.columns import Columns, find_columns
from nitrate_cli.ponds.filtering import Bookmarks
from nitrate_cli.ponds.forecast import Forecaster
from nitrate_cli.ponds.hours import best_hours
from nitrate_cli.ponds.limits import Bound, limits_in_force
from nitrate_cli.ponds.meanings import one_variable_named
from nitrate_cli.ponds.pond import Pond
from nitrate_cli.ponds.reader import Farm, read_ponds
from nitrate_cli.ponds.status import Question, pond_status
from nitrate_cli.ponds.stuck import without_stuck
from nitrate_cli.tables.names import pick
from nitrate_cli.tables.table import Table
from nitrate_cli.tanks.status import Kind


class PondTable(Editable[Farm]):
    """Takes a path, then the commands' options. Each method takes its own command's."""

    kind = Kind.POND

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        min: Levels | None = None,
        max: Levels | None = None,
        every: timedelta | str | None = None,
        **reading: Unpack[SourceOptions],
    ) -> None:
        super().__init__(path, **reading)
        self._limits = pond_options.bounds(min or {}, max or {})
        self.every = None if every is None else pond_options.duration("every", every)
        self._forecasters: dict[str | None, Forecaster] = {}
        self._bookmarks = Bookmarks()
        self._last_columns: tuple[Table, Columns] | None = None

    def status(
        self,
        as_of: Day | None = None,
        days: int = ALERT_DAYS,
        risk: float | str = ALERT_RISK,
        *,
        tank: str | None = None,
        interval: float | str = INTERVAL,
    ) -> Statuses:
        """Each pond, the most urgent first. A bad row is an alert, and hides nothing else."""
        found = self._judged(as_of, days, risk, tank, (), PondModel.STATE_SPACE, interval, 0)
        return Statuses((each.status for each in found), found.notices)

    def alerts(
        self,
        days: int = ALERT_DAYS,
        as_of: Day | None = None,
        *,
        risk: float | str = ALERT_RISK,
        tank: str | None = None,
        only: Names = (),
        model: str = PondModel.STATE_SPACE,
        interval: float | str = INTERVAL,
        seed: int = 0,
    ) -> Results[PondAhead]:
        """The ponds in trouble, as `status` judges them, each with its forecast."""
        found = self._judged(as_of, days, risk, tank, only, model, interval, seed)
        return Results(sorted((p for p in found if p.status.alerts), key=lambda p: p.status.rank))

    def forecast(
        self,
        days: int | None = None,
        as_of: Day | None = None,
        *,
        risk: float | str = ALERT_RISK,
        tank: str | None = None,
        only: Names = (),
        model: str = PondModel.STATE_SPACE,
        interval: float | str = INTERVAL,
        seed: int = 0,
        skip_unread: bool = False,
    ) -> Results[PondAhead]:
        """Each variable's days ahead. `only` narrows the forecast, but never the alerts."""
        days = options.count("days", FORECAST_DAYS if days is None else days, 1, MOST_DAYS)
        if not skip_unread:
            self.measured(as_of, tank)
            if unmatched := self._bounds(self.contents(self.day(as_of)))[1]:
                raise InputError(self.name, unmatched)
        found = self._judged(as_of, ALERT_DAYS, risk, tank, only, model, interval, seed, days)
        own = [f"{p.name}: {notice}" if p.name else notice for p in found for notice in p.notices]
        return Results(found, found.notices + own)

    def estimate(
        self,
        as_of: Day | None = None,
        *,
        tank: str | None = None,
        interval: float | str = INTERVAL,
        seed: int = 0,
        progress: Progress = no_progress,
    ) -> Results[PondEstimates]:
        """The variables that were not measured, from those that were."""
        from nitrate_cli.ponds.estimate import estimate_gaps

        share, seed = options.share("interval", interval), pond_options.seed(seed)

        def estimate(pond: Pond) -> PondEstimates:
            found = estimate_gaps(pond.averaged(self.every), share, seed, progress)
            return PondEstimates(pond.name, found, share)

        return self._study(as_of, tank, estimate)

    def importance(
        self,
        as_of: Day | None = None,
        *,
        tank: str | None = None,
        seed: int = 0,
        progress: Progress = no_progress,
    ) -> Results[PondImportance]:
        """Which variables forecast which, and which tests could be dropped."""
        from nitrate_cli.ponds.importance import find_importance

        seed = pond_options.seed(seed)

        def weigh(pond: Pond) -> PondImportance:
            found = find_importance(pond.averaged(self.every), seed, progress)
            return PondImportance(pond.name, found)

        return self._study(as_of, tank, weigh)

    def hours(self, as_of: Day | None = None, *, tank: str | None = None) -> Results[PondHours]:
        """The two best hours to measure."""
        return self._study(as_of, tank, lambda pond: PondHours(pond.name, best_hours(pond)))

    def measured(self, as_of: Day | None = None, tank: str | None = None) -> Farm:
        """The ponds that have a reading. A bad row is refused."""
        farm = self.whole(self.day(as_of))
        if ponds := [pond for pond in self._ponds(farm, tank) if not pond.frame.empty]:
            return farm._replace(ponds=ponds)
        remedy = "Add a row for each measurement."
        if later := [p.times[0] for p in self._ponds(self.contents(), tank) if len(p.frame)]:
            remedy = f"Check --as-of: the first is on {min(later):%F}."
        error = refusal(
            self.name, "there is no measurement to work from.", remedy, None, Code.MISSING
        )
        raise InputError(self.name, farm.unread or error.problems)

    def parse(self, tables: Tables, as_of: date | None) -> Farm:
        table, settings = tables
        return read_ponds(table, self.clock().date(), settings, self.tank, as_of, self._columns)

    def variable_columns(self, table: Table) -> dict[int, str]:
        return {own.at: name for name, own in self._columns(table).variables.items()}

    def variable_named(self, name: str, names: Sequence[str]) -> str | None:
        return one_variable_named(name, names)

    def names(self) -> list[str]:
        """Of its ponds. A nameless one has its file's stem."""
        return [pond.name or self.path.stem for pond in self.contents(self.day(None)).ponds]

    def _given(self, entries: Sequence[NewEntry]) -> list[Given]:
        """Later rows follow the first, and dawn can be forecast only from rows with times.

        A closing keeps its time too, to tell which of that day's readings came after it.
        """
        is_first = False
        with suppress(InputError):  # a new file is given a column for them
            is_first = not self.tables().table.rows
        return [
            each._replace(timed=each.timed is not False)
            if is_first or event_named(each.event) is Event.CLOSED
            else each
            for each in super()._given(entries)
        ]

    def _columns(self, table: Table) -> Columns:
        """A write asks twice for each table."""
        if (last := self._last_columns) is None or last[0] is not table:
            last = self._last_columns = table, find_columns(table)
        return last[1]

    def _judged(
        self,
        as_of: Day | None,
        days: int,
        risk: float | str,
        tank: str | None,
        only: Names,
        model: str,
        interval: float | str,
        seed: int,
        days_shown: int | None = None,
    ) -> Results[PondAhead]:
        """The one way to a verdict."""
        day = self.day(as_of)
        asked = Question(
            datetime.combine(day, time.min) if day else self.clock(),
            options.count("days", days, 1, MOST_DAYS),
            options.share("risk", risk),
            options.share("interval", interval),
        )
        fitting = options.choice("model", model, PondModel), pond_options.seed(seed)
        farm, span = self.contents(day), timedelta(days_shown or days)
        (given, unmatched), chosen = self._bounds(farm), pond_options.chosen(self.name, only, farm)

        def judge(pond: Pond) -> PondAhead:
            pond, start = with_free_ammonia(pond), asked.now
            limits = limits_in_force(pond, given, asked.now.date())
            limits = limits._replace(bounds=needed_bounds(pond, limits.bounds))
            outlook, spells = None, stuck(pond, limits.bounds)
            if not pond.frame.empty:
                last = pond.times[-1]
                is_asked_for = day and start - last <= timedelta(MOST_DAYS)
                start = last if pond.is_too_old(start) and not is_asked_for else max(start, last)
                end = start + max(span, timedelta(asked.days))
                sound = without_stuck(pond, spells)
                outlook = self._forecaster(sound, *fitting).outlook(end, self._bookmarks)
            lasting = [spell for spell in spells if not spell.until]
            status = pond_status(pond, outlook, limits, lasting, asked._replace(problems=unmatched))
            ahead = outlook.forecast(start, span, asked.interval, chosen) if outlook else None
            is_late, frozen = start < asked.now, [spell.variable for spell in lasting]
            return PondAhead(
                pond.name,
                status,
                pond,
                limits.bounds,
                ahead,
                asked.interval,
                chosen,
                is_late,
                frozen,
            )

        return Results(map(judge, self._ponds(farm, tank)), farm.notices)

    def _forecaster(self, pond: Pond, model: PondModel, seed: int) -> Forecaster:
        """A pond whose rows are unchanged is not fitted again."""
        wanted = Forecaster(pond, self.every, model, seed)
        with self._lock:
            if not wanted.is_like(self._forecasters.get(pond.name)):
                self._forecasters[pond.name] = wanted
            return self._forecasters[pond.name]

    def _bounds(self, farm: Farm) -> tuple[list[Bound], list[Problem]]:
        """The limits that were given, by column, and the problems of those that fit none."""
        bounds, problems = [], []
        for bound in self._limits:
            try:
                names = pond_options.columns_named(bound.variable, farm)
                bounds += [bound._replace(variable=name) for name in names]
            except CellError as error:
                problems.append(error.at(None, "max" if bound.is_most else "min"))
        return bounds, problems

    def _ponds(self, farm: Farm, tank: str | None) -> Iterable[Pond]:
        if tank is not None and [pond.name for pond in farm.ponds] == [None]:
            return pick({self.path.stem: farm.ponds[0]}, tank, self.name).values()
        return pick({pond.name or "": pond for pond in farm.ponds}, tank, self.name).values()

    def _study(
        self, as_of: Day | None, tank: str | None, work: Callable[[Pond], Each]
    ) -> Results[Each]:
        farm = self.measured(as_of, tank)
        return for_each(farm.ponds, work, farm.notices)
