"""A log and its settings file at one moment, and the check on every change to them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from nitrate_cli.errors import CellError, Code, InputError, Problem, refusal
from nitrate_cli.logbook.writing.sheet import Place, Sheet
from nitrate_cli.tables.cells import Row
from nitrate_cli.tables.draft import Draft, Redrafted
from nitrate_cli.tables.names import same_name
from nitrate_cli.tables.timeline import DatedRow

LOG, SETTINGS = 0, 1
_ZONES_APART = timedelta(hours=26)  # a time is read in the file's commonest zone


class Spot(NamedTuple):
    file: int  # LOG or SETTINGS
    line: int
    column: int | None = None  # in a wide row


class UpsetError(InputError):
    """A change would alter how the rows are dated, named or ordered."""


@dataclass(frozen=True)
class Snapshot:
    files: tuple[bytes, ...]  # the settings file's are empty where it is missing
    today: date
    sheets: Mapping[int, Sheet]
    problems: Sequence[Problem]
    unnamed: str  # what the tank is called where the file names none
    is_pond: bool
    reread: Callable[[Sequence[bytes]], "Snapshot"]

    @property
    def source(self) -> str:
        return self.sheets[LOG].table.source

    @cached_property
    def names(self) -> list[str]:
        found = [name for sheet in self.sheets.values() for name in sheet.groups if name]
        return list({name.casefold(): name for name in reversed(found)}.values())[::-1]

    @cached_property
    def unread(self) -> dict[Spot, list[Problem]]:
        found: dict[Spot, list[Problem]] = {}
        for problem in self.problems:
            file = LOG if problem.source in (None, self.source) else SETTINGS
            found.setdefault(Spot(file, problem.line or 0), []).append(problem)
        return found

    def draft(self, file: int) -> Draft:
        table = self.sheets[file].table
        assert table.dialect, "a workbook is never changed"
        unread = [spot.line for spot in self.unread if spot.file == file and spot.line]
        starts = [table.header.line, *self.sheets[file].rows, *table.passed_over, *unread]
        return Draft(self.files[file], table.dialect, starts)

    def with_file(self, file: int, data: bytes) -> "Snapshot":
        return self.reread([data if at == file else old for at, old in enumerate(self.files)])

    def revised(
        self,
        file: int,
        draft: Draft,
        inserted: Sequence[Place] = (),
        edited: Mapping[int, Place | None] = {},
    ) -> tuple["Snapshot", Redrafted]:
        """The files with this change, provided that all else in them still reads as it did.

        The places are those that the inserted rows, and the edited ones by line, are meant to have.
        """
        try:
            change = draft.result()
        except CellError as error:
            raise InputError(self.source, [error.at(None)]) from None
        try:
            after = self.with_file(file, change.data)
        except InputError as error:
            raise UpsetError(error.source, error.problems) from None
        meant = dict(zip(change.inserted, inserted, strict=True))
        meant |= {change.kept[line]: place for line, place in edited.items() if place}
        old, new = self.sheets[file], after.sheets[file]
        kept = {line: now for line, now in change.kept.items() if line in old.rows}
        _check_others(old, new, {was: now for was, now in kept.items() if was not in edited})
        _check_order(old, new, kept, change.inserted)
        if problems := self._new_problems(after, file, change, edited):
            is_reordered = any(problem.field == "date_order" for problem in problems)
            raise (UpsetError if is_reordered else InputError)(self.source, problems)
        _check_meant(new, meant)
        return after, change

    def _new_problems(
        self, after: "Snapshot", file: int, change: Redrafted, edited: Mapping[int, object]
    ) -> list[Problem]:
        """They are given at the lines that the file has now."""
        was_at = {now: was for was, now in change.kept.items()}
        found = []
        for spot, problems in after.unread.items():
            line = was_at.get(spot.line, 0) if spot.file == file else spot.line
            is_new = spot.file == file and spot.line in change.inserted
            is_edited = spot.file == file and line in edited
            known = [] if is_new else self.unread.get(Spot(spot.file, line), [])
            if line and known and not is_edited:
                continue
            for problem in problems:
                if any(problem.what == each.what for each in known):
                    continue
                if is_new or is_edited or not line:
                    field = problem.field or ("date" if problem.code is Code.FUTURE else "value")
                    found.append(problem._replace(line=None, source=None, field=field))
                else:
                    what = f"with this change, {problem.what}"
                    found.append(problem._replace(what=what, line=line))
        return found


def _check_others(old: Sheet, new: Sheet, kept: Mapping[int, int]) -> None:
    for was, now in kept.items():
        before, after = old.places.get(was), new.places.get(now)
        if now not in new.rows or not _are_alike(old.rows[was], new.rows[now], old.roles.tank):
            raise _upset(old, was, "this row would be read differently", "Correct the row first.")
        if before and (after is None or after.when != before.when):
            raise _upset(old, was, "this row would lose its date", "Give it a date of its own.")
        if (
            before
            and after
            and before.tank != after.tank
            and not same_name(before.tank, after.tank)
        ):
            raise _upset(old, was, "this row would change its tank", "Name its tank on the row.")
    if new.needs_date_order and not old.needs_date_order:
        remedy = "Write the dates as 2026-03-14."
        raise _upset(old, None, "the dates could be day first or month first", remedy)


def _are_alike(first: Row, second: Row, names: int | None) -> bool:
    """But for the name, which the reader may have filled in."""
    if first.cells == second.cells:
        return True
    width = max(len(first.cells), len(second.cells))
    return all(first.cell(at) == second.cell(at) for at in range(width) if at != names)


def _check_order(old: Sheet, new: Sheet, kept: Mapping[int, int], inserted: list[int]) -> None:
    """Within a day, old rows keep their order, and new ones follow unless times say otherwise."""
    for tank, rows in new.tanks.items():
        if _only_follow(old.tanks.get(tank, []), rows):
            continue
        stayed = [
            now
            for was in old.order(tank)
            if was in kept and old.places[was] == new.places.get(now := kept[was])
        ]
        ranks = {line: at for at, line in enumerate([*stayed, *inserted])}
        for _, group in groupby(new.order(tank), key=lambda line: new.places[line].when.date()):
            day = [line for line in group if line in ranks]
            if all(new.places[line].timed for line in day):
                day = [line for line in day if ranks[line] < len(stayed)]
            if day != sorted(day, key=ranks.__getitem__):
                what = f"the rows of {new.places[day[0]].when.date()} would change their order"
                remedy = "Make the change in an editor, with the rows sorted oldest first."
                raise _upset(old, None, what, remedy)


def _only_follow(old: list[DatedRow], new: list[DatedRow]) -> bool:
    """Whether the rows are as they were; or stand oldest first, with any new ones after them."""
    if new[: len(old)] != old:
        return False
    times, lines = [dated.when for dated in new], [dated.row.line for dated in new]
    return len(new) == len(old) or (times == sorted(times) and lines == sorted(lines))


def _check_meant(new: Sheet, meant: Mapping[int, Place]) -> None:
    for line, place in meant.items():
        found = new.places.get(line)
        if found is None:
            raise _upset(new, None, "the row would not be read", "Check the last line's quotes.")
        if abs(found.when - place.when) > _ZONES_APART:
            raise _upset(new, None, "the date would be misread", "Write all dates as 2026-03-14.")
        if not same_name(found.tank, place.tank):
            raise _upset(
                new, None, "the row would go to another tank", "Name the tank on each row."
            )


def _upset(sheet: Sheet, line: int | None, what: str, remedy: str) -> UpsetError:
    error = refusal(sheet.table.source, f"with this change, {what}.", remedy, line, Code.CONFLICT)
    return UpsetError(error.source, error.problems)
