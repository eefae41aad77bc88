"""A log and the files that go with it change together or not at all, and can be changed back."""

import hashlib
import os
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from nitrate_cli.errors import Code, InputError, refusal
from nitrate_cli.files import real_path, remove_drafts, unwritable
from nitrate_cli.tables.journal import Journal, journal_path
from nitrate_cli.tables.locking import turn_in
from nitrate_cli.tables.rewriting import (
    ChangedError,
    content_of,
    is_on_the_way,
    rewrite,
    shared_start,
    sync,
)

Files = Sequence[bytes | None]  # of each file; None where it is missing


class Way(NamedTuple):
    """How to get from one content of a file to another."""

    file: int
    start_hash: str
    head: int  # bytes that stay at the start
    tail: int  # and at the end
    middle: str | None  # in base 64; None for no file

    @classmethod
    def between(cls, file: int, start: bytes | None, end: bytes | None) -> "Way":
        if end is None:
            return cls(file, fingerprint(start), 0, 0, None)
        head = shared_start(start or b"", end)
        tail = shared_start((start or b"")[head:][::-1], end[head:][::-1])
        middle = b64encode(end[head : len(end) - tail]).decode()
        return cls(file, fingerprint(start), head, tail, middle)

    def follow(self, start: bytes | None) -> bytes | None:
        if self.middle is None:
            return None
        kept = start or b""
        return kept[: self.head] + b64decode(self.middle) + kept[len(kept) - self.tail :]


class Step(NamedTuple):
    """A write that can later be undone by itself."""

    files: Files  # as it leaves them
    action: str
    facts: Any = None  # whatever the caller needs to know of it later
    key: str | None = None
    undoes: str = ""  # an earlier one's id


class Write(NamedTuple):
    """What the journal keeps of a step."""

    id: str
    action: str
    key: str  # a hash of the caller's, which marks a repeat
    facts: Any
    back: list[Way]
    undoes: str

    @classmethod
    def of(cls, step: Step, start: Files) -> "Write":
        changed = [] if step.undoes else _differing(start, step.files)
        back = [Way.between(at, step.files[at], start[at]) for at in changed]
        id = os.urandom(8).hex()
        return cls(id, step.action, _hashed(step.key), step.facts, back, step.undoes)

    @classmethod
    def loaded(cls, record: Any) -> "Write":
        write = cls(*record)
        return write._replace(back=[Way(*way) for way in write.back])

    def taken_back(self, files: Files) -> list[bytes | None] | None:
        """The files as they were before it, or None if one that it touched has changed since."""
        earlier = list(files)
        for way in self.back:
            if fingerprint(files[way.file]) != way.start_hash:
                return None
            earlier[way.file] = way.follow(files[way.file])
        return earlier


class _Mending(NamedTuple):
    """A file's bytes from where they differ, before and after a write."""

    file: int
    head: int
    head_hash: str
    old: str | None
    new: str | None


class Transaction:
    """The first path is the log's."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._paths, self._journal = paths, Journal(paths[0])

    def under_key(self, key: str) -> Write | None:
        hashed = _hashed(key)
        return next((write for write in self._writes(hashed) if write.key == hashed), None)

    def latest(self) -> Write | None:
        """The last write that has not been undone."""
        undone = set()
        for write in self._writes():
            if write.undoes:
                undone.add(write.undoes)
            elif write.id not in undone:
                return write
        return None

    def commit(self, old: Files, steps: Sequence[Step]) -> list[str]:
        """Give each step's id once all are on disk. Raise ChangedError unless the files hold `old`.

        The ids are empty where no journal can be kept.
        """
        starts, new = [old, *(step.files for step in steps)], steps[-1].files
        writes = [Write.of(step, start) for step, start in zip(steps, starts, strict=False)]
        changed, is_kept = _differing(old, new), True
        try:
            try:
                self._journal.begin(writes, [_mending(at, old[at], new[at]) for at in changed])
            except PermissionError:
                if len(changed) > 1 or any(step.key for step in steps):
                    raise self._needs_journal() from None
                is_kept = False
            self._rewrite(changed, old, new)
        except (OSError, ChangedError):
            with suppress(OSError):
                self._journal.abandon()
            raise
        if is_kept:
            with suppress(OSError):  # the next writer would find it whole, and finish it
                self._journal.finish()
        return [write.id if is_kept else "" for write in writes]

    def mend(self) -> None:
        """Settle a write that was cut short: it stands if it is whole, and is undone if not."""
        files = []
        with suppress(TypeError):
            files = [_Mending(*each) for each in self._journal.unfinished()]
        found = {each.file: content_of(self._paths[each.file]) for each in files}
        if files and all(_is_whole(each, found[each.file]) for each in files):
            for each in files:
                sync(self._paths[each.file])
            self._journal.finish()
            return
        for each in files:
            now, (old, new) = found[each.file], _versions(each, found[each.file])
            is_ours = now == new or is_on_the_way(now or b"", old or b"", new or b"")
            if now != old and is_ours and _starts_alike(each, now):  # an edit since is left alone
                with suppress(ChangedError):
                    rewrite(self._paths[each.file], now, old, like=self._paths[0])
            remove_drafts(real_path(self._paths[each.file]))
        self._journal.abandon()

    def _rewrite(self, changed: list[int], old: Files, new: Files) -> None:
        if not changed:
            return
        *others, at = changed  # settings first, since the log's new row may need them
        rewrite(self._paths[at], old[at], new[at], like=self._paths[0])
        try:
            self._rewrite(others, old, new)
        except (OSError, ChangedError):
            with suppress(ChangedError):
                rewrite(self._paths[at], new[at], old[at], like=self._paths[0])
            raise

    def _writes(self, containing: str = "") -> Iterator[Write]:
        for record in self._journal.records(containing):
            with suppress(TypeError):
                yield from map(Write.loaded, reversed(record))

    def _needs_journal(self) -> InputError:
        return refusal(
            str(self._paths[0]),
            "its hidden journal cannot be written, and this change needs it.",
            f"Nothing was changed. Let this user write to {journal_path(self._paths[0])}.",
            code=Code.UNAVAILABLE,
        )


@contextmanager
def transaction(paths: Sequence[Path]) -> Iterator[Transaction]:
    """Wait for our turn with the files, and mend what a killed writer left."""
    log = paths[0]
    if not os.access(folder := real_path(log).parent, os.F_OK):
        remedy = "Check the name, or make the folder."
        raise refusal(str(log), "its folder does not exist.", remedy, code=Code.UNAVAILABLE)
    try:
        with turn_in(folder):
            current = Transaction(paths)
            current.mend()
            yield current
    except TimeoutError:
        what = "another program has been holding it for a minute."
        raise refusal(str(log), what, "Try again.", code=Code.UNAVAILABLE) from None
    except OSError as error:
        raise unwritable(log, error) from None


def fingerprint(data: bytes | None) -> str:
    return "" if data is None else hashlib.sha256(data).hexdigest()[:24]


def _differing(old: Files, new: Files) -> list[int]:
    return [at for at, data in enumerate(old) if data != new[at]]


def _hashed(key: str | None) -> str:
    return fingerprint(key.encode(errors="backslashreplace")) if key else ""


def _mending(file: int, old: bytes | None, new: bytes | None) -> _Mending:
    head = shared_start(old or b"", new or b"")
    ends = (None if data is None else b64encode(data[head:]).decode() for data in (old, new))
    return _Mending(file, head, fingerprint((old or b"")[:head]), *ends)


def _versions(mending: _Mending, now: bytes | None) -> list[bytes | None]:
    head = (now or b"")[: mending.head]
    return [None if end is None else head + b64decode(end) for end in (mending.old, mending.new)]


def _starts_alike(mending: _Mending, now: bytes | None) -> bool:
    return fingerprint((now or b"")[: mending.head]) == mending.head_hash


def _is_whole(mending: _Mending, now: bytes | None) -> bool:
    """Added rows may have been followed by others, or moved by an edit above them."""
    new = _versions(mending, now)[1]
    if _starts_alike(mending, now) and now == new:
        return True
    if mending.old or not mending.new or now is None:
        return False
    added = b64decode(mending.new)
    return now.startswith(added, mending.head) if _starts_alike(mending, now) else added in now
