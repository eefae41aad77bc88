"""Listing a file's entries, correcting them, and taking back."""

from collections.abc import Callable, Sequence
from itertools import islice

from nitrate_cli.api.adding import Addable
from nitrate_cli.api.committing import ADD, UNDO, Edit, NewEntry, recorded
from nitrate_cli.api.moments import Moment
from nitrate_cli.api.source import Contents
from nitrate_cli.errors import Code, InputError, quoted, refusal
from nitrate_cli.logbook.writing.correcting import correct
from nitrate_cli.logbook.writing.listing import Listing, Logged
from nitrate_cli.logbook.writing.removing import without
from nitrate_cli.logbook.writing.snapshot import LOG, Snapshot, Spot
from nitrate_cli.tables.names import pick, same_name
from nitrate_cli.tables.transaction import Files, Step, Transaction, Write

__all__ = ["Edit", "Editable", "Logged", "NewEntry"]


class Editable(Addable[Contents]):
    """A source whose rows can be added and removed. A call that raises has changed nothing."""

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
            return self._commit(turn, old, recorded(old, after.files, edit))[0]

        return self._edit(attempt)

    def undo(self, line: int | None = None) -> Edit:
        """Remove what the last `add` wrote, or else the log's row at a line."""
        if line is not None:
            return self._remove(lambda listing: listing.row_at(line))
        return self._revert(lambda write: write.action == ADD)

    def take_back(self, id: str | None = None) -> Edit:
        """Reverse the latest edit of any kind. With an `id`, that must still be the latest."""
        return self._revert(lambda write: id in (None, write.id))

    def _remove(self, find: Callable[[Listing], Spot]) -> Edit:
        def attempt(turn: Transaction, old: Files) -> Edit:
            listing = Listing(before := self._held(old))
            spot = self._changeable(before, find(listing))
            removed = listing.entries(listing.spots(spot) if spot.column is None else [spot])
            self._refuse_another_tanks(removed)
            step = recorded(old, without(before, spot).files, Edit("", (), removed))
            return self._commit(turn, old, step)[0]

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
            turn.commit(old, [Step(new, UNDO, undoes=write.id)])
            return Edit("", put_back, taken)

        return self._edit(attempt)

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
