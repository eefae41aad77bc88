"""Adding entries, once each, however many callers there are."""

import os
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Unpack

from nitrate_cli.api.committing import Committing, Edit, NewEntry, recorded
from nitrate_cli.api.moments import Moment
from nitrate_cli.api.previewing import is_empty
from nitrate_cli.api.source import Contents, SourceOptions
from nitrate_cli.errors import InputError
from nitrate_cli.logbook.writing.adding import Given, add_entries, appended_in_turn
from nitrate_cli.logbook.writing.listing import Listing
from nitrate_cli.logbook.writing.snapshot import LOG, SETTINGS, Snapshot, Spot
from nitrate_cli.logbook.writing.widening import long_header, pond_header
from nitrate_cli.tables.transaction import Files, Transaction, Write, fingerprint
from nitrate_cli.tanks.status import Kind


@dataclass(eq=False)
class _Request:
    entries: list[NewEntry]
    key: str | None
    new_tank: bool
    new_columns: bool
    done: Edit | None = None

    @property
    def mark(self) -> str:
        """Tells a true repeat from another request under the same key."""
        return fingerprint(ascii(self.entries).encode()) if self.key else ""


class Addable(Committing[Contents]):
    def __init__(self, path: str | os.PathLike[str], **reading: Unpack[SourceOptions]) -> None:
        super().__init__(path, **reading)
        self._waiting: deque[_Request] = deque()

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
        request = _Request([NewEntry(*entry) for entry in entries], key, new_tank, new_columns)
        if not dry_run:
            self._waiting.append(request)
        with self._lock:
            if request.done:
                return request.done
            batch = [self._waiting.popleft() for _ in range(len(self._waiting))]
            if len(batch) > 1:
                with suppress(InputError):  # each will then hear its own
                    self._edit(partial(self._add_together, batch))
            return request.done or self._edit(partial(self._add_alone, request, dry_run))

    def _add_alone(self, request: _Request, dry_run: bool, turn: Transaction, old: Files) -> Edit:
        if request.key and (earlier := turn.under_key(request.key)):
            return self._repeated(request, earlier, old)
        given, is_new = self._given(request.entries), is_empty(old[LOG])
        before = self._started(old, given) if is_new else self._held(old)
        terms = self._terms(before)._replace(
            is_new=is_new, new_tank=request.new_tank, new_columns=request.new_columns
        )
        after, spots, notices = add_entries(before, given, terms)
        edit = _edit_of(Listing(after), list(spots), notices)._replace(created=is_new)
        if dry_run:
            return edit
        return self._commit(turn, old, recorded(old, after.files, edit, request.key, request.mark))[
            0
        ]

    def _add_together(self, batch: list[_Request], turn: Transaction, old: Files) -> None:
        """Calls that waited together share one parse and one sync, if they only append rows."""
        firsts: dict[object, _Request] = {}
        for each in batch:
            firsts.setdefault(each.key or each, each)
        fresh = [each for each in firsts.values() if not (each.key and turn.under_key(each.key))]
        given = {each: self._given(each.entries) for each in fresh}
        fresh.sort(key=lambda each: given[each][0].when.date())
        if len(fresh) < 2 or is_empty(old[LOG]):
            return
        before = self._held(old)
        numbered = [e._replace(call=at) for at, each in enumerate(fresh) for e in given[each]]
        after, calls, notices = add_entries(before, numbered, self._terms(before))
        if notices or not (stages := appended_in_turn(before, after, calls)):
            return
        listing, steps = Listing(after), []
        for at, (each, files) in enumerate(zip(fresh, stages, strict=True)):
            edit = _edit_of(listing, [spot for spot in calls if calls[spot] == at], [])
            steps.append(recorded(old, files, edit, each.key, each.mark))
        for each, edit in zip(fresh, self._commit(turn, old, *steps), strict=True):
            each.done = edit

    def _repeated(self, request: _Request, earlier: Write, old: Files) -> Edit:
        entries = Listing(self._held(old)).found_again(earlier.facts["added"])
        differs = earlier.facts["request"] != request.mark
        notices = ["That key was used before, for other entries, so these were not added."]
        return Edit(earlier.id, entries, (), notices * differs, repeated=True)

    def _started(self, files: Files, given: Sequence[Given]) -> Snapshot:
        if problem := self._why_read_only(None):
            raise InputError(self.name, [problem])
        header = pond_header if self.kind is Kind.POND else long_header
        log = (files[LOG] or b"") + header(any(entry.tank for entry in given))
        return self._held([log, files[SETTINGS]])


def _edit_of(listing: Listing, spots: list[Spot], notices: list[str]) -> Edit:
    if all(map(listing.is_repeat, spots)):
        notices = [
            *notices,
            "This repeats an entry that was there already. If by mistake, undo it.",
        ]
    return Edit("", listing.entries(spots), (), notices)
