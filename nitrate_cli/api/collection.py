"""Several files as one collection of tanks and ponds."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from nitrate_cli.api.editing import Edit, NewEntry
from nitrate_cli.api.kinds import PathLike, logs_among, open_source
from nitrate_cli.api.logbook import Logbook
from nitrate_cli.api.memo import Found, Memo
from nitrate_cli.api.options import INTERVAL, RISK, day
from nitrate_cli.api.previewing import is_empty
from nitrate_cli.api.results import Statuses
from nitrate_cli.api.source import STANDARD_INPUT
from nitrate_cli.errors import Code, InputError, OptionError, Problem, quoted, refusal
from nitrate_cli.logbook.writing.listing import Logged
from nitrate_cli.tables.names import same_name
from nitrate_cli.tanks.alerts import unread_file
from nitrate_cli.tanks.status import Kind, Status
from nitrate_cli.words import listed

if TYPE_CHECKING:
    from nitrate_cli.api.pond import PondTable

Log: TypeAlias = "Logbook | PondTable"
_START_BYTES = 4096
_RECENT_ENTRIES = 500  # which are searched first, since a sensor's table may hold 100,000


class Place(NamedTuple):
    """One tank or pond."""

    source: Log
    tank: str

    @property
    def file(self) -> str:
        return self.source.name

    def status(self) -> Status:
        return self.source.status(tank=self.tank)[0]


class Collection:
    """It reaches only the files that it was given, whatever name it is asked for."""

    def __init__(
        self,
        paths: Iterable[PathLike],
        kind: str | None = None,
        clock: Callable[[], datetime] = datetime.now,
        **options: Any,
    ) -> None:
        self.paths = {STANDARD_INPUT if str(p) == "-" else str(p): p for p in logs_among(paths)}
        self.kind, self.clock, self._options = kind, clock, {**options, "clock": clock}
        self._opened: dict[str, tuple[bytes | None, Log]] = {}
        self._memos = {file: Memo() for file in self.paths}
        self._lock = RLock()

    @property
    def today(self) -> date:
        now, as_of = self.clock().date(), self._options.get("as_of")
        return day("as_of", as_of, now) if as_of else now

    def files(self, wanted: str | None = None) -> list[str]:
        """All of them, or the one that is meant by its path or its bare name."""
        if not wanted:
            return list(self.paths)
        named = [file for file, path in self.paths.items() if wanted in (path.name, path.stem)]
        if found := [wanted] if wanted in self.paths else named:
            return found
        what, remedy = f"{quoted(wanted)} is not among the files.", _pick(self.paths)
        raise refusal("file", what, remedy, code=Code.UNKNOWN, field="file")

    def source(self, file: str | None = None) -> Log:
        """A file's kind is guessed again only if its header changes, so entries cannot sway it."""
        file, *others = files = self.files(file)
        if others:
            what, remedy = "several files could be meant.", _pick(files)
            raise refusal("file", what, remedy, code=Code.AMBIGUOUS, field="file")
        header = self._first_line(file)
        with self._lock:
            if file not in self._opened or self._opened[file][0] != header:
                source = open_source(self.paths[file], self.kind, **self._options)
                self._opened[file] = header, source
            return self._opened[file][1]

    def kept(self, place: Place, question: Hashable, work: Callable[[], Found]) -> Found:
        """The result of some work on a tank, which is done again only if it could now differ."""
        return self._memos[place.file].get(place.source, (place.tank, question), work)

    def is_new(self, file: str) -> bool:
        """Whether it is missing or empty, so that the first entry would start it."""
        return self._first_line(file) == b""

    def places(self, file: str | None = None) -> list[Place]:
        """Those of the files that can be read."""
        found = []
        for each in self.files(file):
            with suppress(InputError):
                source = self.source(each)
                found += [Place(source, name) for name in source.names()]
        return found

    def require_readable(self, file: str | None = None) -> None:
        for each in self.files(file):
            source = self.source(each)
            source.whole(source.day(None))

    def find(self, tank: str | None, file: str | None = None) -> Place:
        """`tank` may be left out where there is only one."""
        places = self.places(file)
        found = [place for place in places if not tank or same_name(place.tank, tank)]
        if len(found) == 1 and (tank or len(self.files(file)) == 1):
            return found[0]
        if not places:
            self.require_readable(file)
        names = _pick(dict.fromkeys(place.tank for place in places))
        if not tank:
            raise refusal("tank", "no tank is named.", names, code=Code.MISSING, field="tank")
        if not found:
            what = f"no tank or pond is named {quoted(tank)}."
            raise refusal("tank", what, names, code=Code.UNKNOWN, field="tank")
        what, remedy = f"several files have a {quoted(tank)}.", _pick(p.file for p in found)
        raise refusal("file", what, remedy, code=Code.AMBIGUOUS, field="file")

    def status(
        self,
        tank: str | None = None,
        file: str | None = None,
        *,
        risk: float | str = RISK,
        interval: float | str = INTERVAL,
        once: bool = False,
    ) -> Statuses:
        """A file that cannot be read is an alert, and hides nothing of the others."""
        found: list[Status] = []
        notices, files = [], [self.find(tank, file).file] if tank else self.files(file)
        for each in files:
            try:
                if isinstance(source := self.source(each), Logbook):
                    statuses = source.status(
                        tank=tank or None, risk=risk, interval=interval, once=once
                    )
                else:
                    statuses = source.status(tank=tank or None, interval=interval)
            except OptionError:
                raise
            except InputError as error:
                if _is_elsewhere(error) and self.places():
                    continue
                kind = Kind(self.kind or Kind.LOGBOOK)
                statuses = Statuses([unread_file(error, kind, self.today)])
            found += statuses
            notices += [
                text if len(files) == 1 or text.startswith(f"{each}:") else f"{each}: {text}"
                for text in statuses.notices
            ]
        return Statuses(found, notices)

    def entries(
        self, tank: str | None = None, file: str | None = None, most: int | None = None
    ) -> list[Logged]:
        """Newest first, each with an id that also tells its file."""
        if tank:
            place = self.find(tank, file)
            return tagged(place.file, place.source.entries(place.tank, most))
        files = [each for each in self.files(file) if not self.is_new(each)]
        found = [e for each in files for e in tagged(each, self.source(each).entries(most=most))]
        if len(files) > 1:
            found.sort(key=lambda entry: entry.when or datetime.max, reverse=True)
        return found[:most]

    def entry(self, id: str) -> Logged:
        source, own = self.holder(id)
        for most in (_RECENT_ENTRIES, None):
            if found := [entry for entry in source.entries(most=most) if entry.id == own]:
                return found[0]._replace(id=id)
        raise _gone()

    def holder(self, id: str) -> tuple[Log, str]:
        """The file of one of `entries`, and that entry's id within it."""
        tag, _, own = id.partition("-")
        for file in self.paths:
            if _tag(file) == tag:
                return self.source(file), own
        raise _gone()

    def add_all(
        self,
        entries: Sequence[tuple[str | None, NewEntry]],
        key: str | None = None,
        new_tank: bool = False,
        new_columns: bool = False,
    ) -> dict[str, Edit]:
        """Each entry comes with its file, if that is known. One refusal stops them all."""
        by_file: dict[str, list[NewEntry]] = {}
        for file, entry in entries:
            file, *others = self.files(file)
            if others:
                file = self._file_for(entry.tank, [file, *others])
            by_file.setdefault(file, []).append(entry)

        def add(file: str, dry_run: bool = False) -> Edit:
            return self.source(file).add_all(
                by_file[file], key=key, new_tank=new_tank, new_columns=new_columns, dry_run=dry_run
            )

        for file in list(by_file)[1:]:
            add(file, dry_run=True)
        edits: dict[str, Edit] = {}
        for file in by_file:
            try:
                edit = add(file)
            except InputError as error:
                raise _partly_stored(error, list(edits)) from None
            edits[file] = edit._replace(entries=tagged(file, edit.entries))
        return edits

    def touched_by(self, edits: dict[str, Edit]) -> Statuses:
        """The status now of each tank that these edits bear on."""
        return Statuses(
            place.status()
            for file, edit in edits.items()
            for place in self.places(file)
            if any(not name or same_name(name, place.tank) for name in edit.tanks or [""])
        )

    def _first_line(self, file: str) -> bytes | None:
        """Empty for a new file. None for a pipe, which can be read only once, or on an error."""
        path = self.paths[file]
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as opened:
                    start = opened.read(_START_BYTES)
                return b"" if is_empty(start) else start.partition(b"\n")[0] + b"\n"
            if not path.exists() and file != STANDARD_INPUT:
                return b""
        return None

    def _file_for(self, tank: str | None, files: list[str]) -> str:
        """A file that is yet to be started goes by its stem."""
        new = [f for f in files if self.is_new(f) and same_name(Path(f).stem, tank or "")]
        return new[0] if len(new) == 1 else self.find(tank).file


def tagged(file: str, entries: Iterable[Logged]) -> list[Logged]:
    tag = _tag(file)
    return [entry._replace(id=f"{tag}-{entry.id}") for entry in entries]


def _tag(file: str) -> str:
    """Two files may hold the very same row."""
    return hashlib.sha256(ascii(file).encode()).hexdigest()[:8]


def _is_elsewhere(error: InputError) -> bool:
    """The one tank that was asked for is not in this file."""
    return all(each.code is Code.UNKNOWN and each.field == "tank" for each in error.problems)


def _gone() -> InputError:
    what, remedy = "that entry is no longer as it was.", "Look at the entries again."
    return refusal("id", what, remedy, code=Code.CONFLICT, field="id")


def _pick(names: Iterable[str]) -> str:
    return (
        f"Pick {named}." if (named := listed(map(quoted, names), "or")) else "Log an entry first."
    )


def _partly_stored(error: InputError, files: list[str]) -> InputError:
    """A disk can fail between two files, after every check has passed."""
    if not files:
        return error
    what, remedy = f"the entries for {listed(files)} were stored.", "Send only the others again."
    return InputError(error.source, [*error.problems, Problem(what, remedy, code=Code.UNAVAILABLE)])
