"""What every kind of edit shares: the turn, the retry and the record."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, TypeVar

from nitrate_cli.api.moments import Moment, moment
from nitrate_cli.api.previewing import READ_ONLY, Previewable
from nitrate_cli.api.source import STANDARD_INPUT, Contents
from nitrate_cli.errors import Code, InputError, refusal
from nitrate_cli.files import is_read_only
from nitrate_cli.logbook.writing.adding import Given, Terms
from nitrate_cli.logbook.writing.listing import Logged
from nitrate_cli.logbook.writing.snapshot import LOG, Snapshot
from nitrate_cli.tables.rewriting import ChangedError
from nitrate_cli.tables.transaction import Files, Step, Transaction, transaction

_TRIES = 5  # against an editor that keeps saving
ADD, CHANGE, UNDO = "add", "change", "undo"

Outcome = TypeVar("Outcome")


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


class Committing(Previewable[Contents]):
    def _edit(self, attempt: Callable[[Transaction, Files], Outcome]) -> Outcome:
        """Should another program save the file meanwhile, start again from what it saved."""
        if self.name == STANDARD_INPUT or self._is_no_plain_file():
            raise InputError(self.name, filter(None, [self._why_read_only(None)]))
        with self._lock, transaction(self._paths) as turn:
            for _ in range(_TRIES):
                with suppress(ChangedError):
                    return attempt(turn, self._on_disk())
        what, remedy = "another program keeps changing the file.", "Try again."
        raise refusal(self.name, what, remedy, code=Code.CONFLICT)

    def _commit(self, turn: Transaction, old: Files, *steps: tuple[Step, Edit]) -> list[Edit]:
        self._refuse_read_only(old, steps[-1][0].files)
        ids = turn.commit(old, [step for step, _ in steps])
        unkept = ["No journal can be kept here, so undo will need --line."]
        return [
            edit._replace(id=id, notices=[*edit.notices, *unkept * (not id)])
            for id, (_, edit) in zip(ids, steps, strict=True)
        ]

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

    def _terms(self, log: Snapshot) -> Terms:
        find_variable = self.variable_named if log.is_pond else None
        read_only = self._why_read_only(log.sheets[LOG].table)
        return Terms(find_variable, read_only, self.overrides, self.change_first)

    def _refuse_read_only(self, old: Files, new: Files) -> None:
        for path, was, now in zip(self._paths, old, new, strict=True):
            if was != now and is_read_only(path):
                raise InputError(str(path), [READ_ONLY])


def recorded(
    old: Files, new: Sequence[bytes], edit: Edit, key: str | None = None, request: str = ""
) -> tuple[Step, Edit]:
    """An edit, with what the journal is to keep of it."""
    facts = {
        "added": [entry.id for entry in edit.entries],
        "removed": [entry.id for entry in edit.removed],
        "request": request,
    }
    files = [data or was for data, was in zip(new, old, strict=True)]
    return Step(files, CHANGE if edit.removed else ADD, facts, key), edit
