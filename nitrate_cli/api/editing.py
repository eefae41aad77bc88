"""Adding to a file, correcting it, and taking back."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from nitrate_cli.api.moments import Moment, moment
from nitrate_cli.api.previewing import READ_ONLY, Previewable, is_empty
from nitrate_cli.api.source import STANDARD_INPUT, Contents
from nitrate_cli.errors import Code, InputError, quoted, refusal
from nitrate_cli.files import is_read_only
from nitrate_cli.logbook.writing.adding import Given, Terms, add_entries
from nitrate_cli.logbook.writing.correcting import correct
from nitrate_cli.logbook.writing.listing import Listing, Logged
from nitrate_cli.logbook.writing.removing import without
from nitrate_cli.logbook.writing.snapshot import LOG, SETTINGS, Snapshot, Spot
from nitrate_cli.logbook.writing.widening import long_header, pond_header
from nitrate_cli.tables.names import pick, same_name
from nitrate_cli.tables.rewriting import ChangedError
from nitrate_cli.tables.transaction import Files, Transaction, Write, fingerprint, transaction
from nitrate_cli.tanks.status import Kind

_TRIES = 5  # against an editor that keeps saving
_ADD, _CHANGE, _UNDO = "add", "change", "undo"


class NewEntry(NamedTuple):
    event: str
    value: str | float = ""
    date: Moment = None
    note: str = ""
    tank: str | None = None


class Edit(NamedTuple):
    """What a call did to the files."""

    id: str  # for `take_back`
    entries: Sequence[Logged] = ()  # those that it wrote or put back
    removed: Sequence[Logged] = ()
    notices: Sequence[str] = ()
    created: bool = False  # the log did not exist
    repeated: bool = False  # the key was known, so these entries are the first call's

    @property
    def tanks(self) -> list[str]:
        """The names that it touched. An empty one stands for every tank."""
        return list(dict.fromkeys(entry.tank for entry in (*self.entries, *self.removed)))


class Editable(Previewable[Contents]):
    """A source whose rows can be added and removed. A call that raises has changed nothing."""

    def add(
        self,
        event: str,
        value: str | float = "",
        *,
        date: Moment = None,
        note: str = "",
        tank: str | None = None,
        key: str | None = None,
        new_tank: bool = False,
        new_columns: bool = False,
    ) -> Edit:
        entry = NewEntry(event, value, date, note, tank)
        return self.add_all([entry], key=key, new_tank=new_tank, new_columns=new_columns)

    def add_all(
        self,
        entries: Iterable[NewEntry | tuple[str, str | float]],
        *,
        key: str | None = None,
        new_tank: bool = False,
        new_columns: bool = False,
        dry_run: bool = False,
    ) -> Edit:
        """Add all or none, creating the file if need be, and return once they are on disk.

        A second call with one `key` adds nothing. `new_tank` accepts a name that is much like
        another's, and `new_columns` lets the header grow. A `dry_run` only checks.
        """
        wanted = [NewEntry(*entry) for entry in entries]
        request = fingerprint(ascii(wanted).encode())

        def attempt(turn: Transaction, old: Files) -> Edit:
            if key and (earlier := turn.under_key(key)):
                return self._repeated(earlier, old, request)
            given, is_new = self._given(wanted), is_empty(old[LOG])
            before = self._started(old, given) if is_new else self._held(old)
            terms = self._terms(before)._replace(
                is_new=is_new, new_tank=new_tank, new_columns=new_columns
            )
            addition = add_entries(before, given, terms)
            written = Listing(addition.after).entries(addition.spots)
            edit = Edit("", written, (), addition.notices, is_new)
            return edit if dry_run else self._commit(turn, old, addition.after, edit, key, request)

        return self._edit(attempt)

    def entries(self, tank: str | None = None, most: int | None = None) -> list[Logged]:
        """Newest first, from the log and its settings file. Unreadable rows are among them."""
        with self._lock:
            log = self._snapshot(self.stored())
            if wanted := tank or self.tank:
                pick(dict.fromkeys(log.names or [log.unnamed]), wanted, self.name)
            return list(islice(Listing(log).newest_first(wanted), most))

    def remove(self, id: str) -> Edit:
        """Remove one of `entries`. The error's code is CONFLICT if it is no longer as it was."""
        return self._remove(lambda listing: listing.find(id))

    def replace(
        self,
        id: str,
        *,
        event: str | None = None,
        value: str | float | None = None,
        date: Moment = None,
        note: str | None = None,
        tank: str | None = None,
        new_columns: bool = False,
    ) -> Edit:
        """Correct one of `entries`. Whatever is not given stays."""
        stated = {"event": event, "value": value, "date": date, "note": note, "tank": tank}

        def attempt(turn: Transaction, old: Files) -> Edit:
            listing = Listing(before := self._held(old))
            was = listing.entry(spot := self._changeable(before, listing.find(id)))
            now = {
                field: getattr(was, field) if new is None else new for field, new in stated.items()
            }
            changed = {field for field in now if str(now[field]) != getattr(was, field)}
            terms = self._terms(before)._replace(new_columns=new_columns)
            given = self._given([NewEntry(**now)])[0]  # type: ignore[arg-type]
            after, spots, notices = correct(before, spot, given, changed, terms)
            edit = Edit("", Listing(after).entries(spots), [was], notices)
            return self._commit(turn, old, after, edit)

        return self._edit(attempt)

    def undo(self, line: int | None = None) -> Edit:
        """Remove what the last `add` wrote, or else the log's row at a line."""
        if line is not None:
            return self._remove(lambda listing: listing.row_at(line))
        return self._revert(lambda write: write.action == _ADD)

    def take_back(self, id: str | None = None) -> Edit:
        """Reverse the latest edit of any kind. With an `id`, that must still be the latest."""
        return self._revert(lambda write: id in (None, write.id))

    def _edit(self, attempt: Callable[[Transaction, Files], Edit]) -> Edit:
        """Should another program save the file meanwhile, start again from what it saved."""
        if self.name == STANDARD_INPUT or self._is_no_plain_file():
            raise InputError(self.name, filter(None, [self._why_read_only(None)]))
        with self._lock, transaction(self._paths) as turn:
            for _ in range(_TRIES):
                with suppress(ChangedError):
                    return attempt(turn, self._on_disk())
        what, remedy = "another program keeps changing the file.", "Try again."
        raise refusal(self.name, what, remedy, code=Code.CONFLICT)

    def _remove(self, find: Callable[[Listing], Spot]) -> Edit:
        def attempt(turn: Transaction, old: Files) -> Edit:
            listing = Listing(before := self._held(old))
            spot = self._changeable(before, find(listing))
            removed = listing.entries(listing.spots(spot) if spot.column is None else [spot])
            self._refuse_another_tanks(removed)
            return self._commit(turn, old, without(before, spot), Edit("", (), removed))

        return self._edit(attempt)

    def _revert(self, is_meant: Callable[[Write], bool]) -> Edit:
        def attempt(turn: Transaction, old: Files) -> Edit:
            before, write = self._held(old), turn.latest()
            new = write and is_meant(write) and write.taken_back(old)
            if write is None or not new:
                what = "the file has changed since." if write else "there is nothing to undo."
                remedy = "To remove a row, give its number with --line."
                raise refusal(
                    self.name, what, remedy, code=Code.CONFLICT if write else Code.MISSING
                )
            if new[LOG] is None:  # a log is never deleted
                new[LOG] = before.files[LOG].splitlines(keepends=True)[0]
            self._refuse_read_only(old, new)
            added, removed = write.facts["added"], write.facts["removed"]
            taken = Listing(before).found_again(added)
            self._refuse_another_tanks(taken)
            put_back = Listing(self._held(new)).found_again(removed) if removed else []
            turn.commit(old, new, _UNDO, undoes=write.id)
            return Edit("", put_back, taken)

        return self._edit(attempt)

    def _commit(
        self,
        turn: Transaction,
        old: Files,
        after: Snapshot,
        edit: Edit,
        key: str | None = None,
        request: str = "",
    ) -> Edit:
        new = [data or was for data, was in zip(after.files, old, strict=True)]
        self._refuse_read_only(old, new)
        facts = {
            "added": [entry.id for entry in edit.entries],
            "removed": [entry.id for entry in edit.removed],
            "request": request if key else "",
        }
        write = turn.commit(old, new, _CHANGE if edit.removed else _ADD, facts, key)
        unkept = [] if write.id else ["No journal can be kept here, so undo will need --line."]
        return edit._replace(id=write.id, notices=[*edit.notices, *unkept])

    def _repeated(self, earlier: Write, old: Files, request: str) -> Edit:
        entries = Listing(self._held(old)).found_again(earlier.facts["added"])
        differs = earlier.facts["request"] != request
        notices = ["That key was used before, for other entries, so these were not added."]
        return Edit(earlier.id, entries, (), notices * differs, repeated=True)

    def _given(self, entries: Sequence[NewEntry]) -> list[Given]:
        if not entries:
            raise refusal(self.name, "there is no entry.", "Give one.", None, Code.MISSING, "event")
        now, order = self.clock(), self.table_options.date_order
        return [
            Given(
                str(event),
                str(value),
                *moment(date, now, order),
                note or "",
                tank or self.tank or "",
            )
            for event, value, date, note, tank in entries
        ]

    def _held(self, files: Files) -> Snapshot:
        if files[LOG] is None:
            what, remedy = "the file does not exist.", "Check its name and folder."
            raise refusal(self.name, what, remedy, code=Code.UNAVAILABLE)
        return self._snapshot([data or b"" for data in files])

    def _started(self, files: Files, given: Sequence[Given]) -> Snapshot:
        if problem := self._why_read_only(None):
            raise InputError(self.name, [problem])
        header = pond_header if self.kind is Kind.POND else long_header
        log = (files[LOG] or b"") + header(any(entry.tank for entry in given))
        return self._held([log, files[SETTINGS]])

    def _terms(self, log: Snapshot) -> Terms:
        find_variable = self.variable_named if log.is_pond else None
        read_only = self._why_read_only(log.sheets[LOG].table)
        return Terms(find_variable, read_only, self.overrides, self.change_first)

    def _changeable(self, log: Snapshot, spot: Spot) -> Spot:
        if spot.file == LOG and (problem := self._why_read_only(log.sheets[LOG].table)):
            raise InputError(self.name, [problem])
        return spot

    def _refuse_another_tanks(self, entries: Sequence[Logged]) -> None:
        for entry in entries:
            if self.tank and entry.tank and not same_name(entry.tank, self.tank):
                what = f"this entry is of {quoted(entry.tank)}, not {quoted(self.tank)}."
                remedy = "Leave --tank out, or pick a row with --line."
                raise refusal(entry.file, what, remedy, entry.line, Code.CONFLICT, "tank")

    def _refuse_read_only(self, old: Files, new: Files) -> None:
        for path, was, now in zip(self._paths, old, new, strict=True):
            if was != now and is_read_only(path):
                raise InputError(str(path), [READ_ONLY])
