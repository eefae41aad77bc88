"""The hidden file that remembers recent writes, so that they can be repeated, undone or mended.

A finished write is one line of JSON. One that is under way has, in place of its line end, a tab
and the bytes that would mend the files. It can hold a log's text, so it is shared as the log is.
"""

import json
import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from io import FileIO
from pathlib import Path
from typing import Any

from nitrate_cli.files import drafted, real_path
from nitrate_cli.tables.locking import sync_names
from nitrate_cli.tables.rewriting import write_all

WRITES_REMEMBERED = 2000
_STRANGERS = stat.S_IRWXG | stat.S_IRWXO


def journal_path(log: Path) -> Path:
    target = real_path(log)
    return target.parent / f".{target.name}.journal"


def was_cut_short(log: Path) -> bool:
    """Whether a write is under way or was killed. It is quick enough to ask before each read."""
    with suppress(OSError), FileIO(journal_path(log), "r", opener=_plainly) as file:
        file.seek(-1, os.SEEK_END)
        return file.read(1) != b"\n"
    return False


class Journal:
    """To be used by whoever has the turn. The file is made only when there is something to keep."""

    def __init__(self, log: Path) -> None:
        self._path, self._log = journal_path(log), real_path(log)
        self._is_usable, data = False, b""
        with suppress(OSError):
            found, model = self._path.lstat(), self._log.stat()
            if _is_trusted(found, model):
                data = self._path.read_bytes()
                self._is_usable = _is_shared_alike(found, model) and os.access(self._path, os.W_OK)
        end = data.rfind(b"\n") + 1
        self._done, self._under_way = data[:end], data[end:]

    def records(self, containing: str = "") -> Iterator[Any]:
        """The finished writes, newest first."""
        end, wanted = len(self._done), containing.encode()
        while end and (found := self._done.rfind(wanted, 0, end - 1)) >= 0:
            start = self._done.rfind(b"\n", 0, found) + 1
            with suppress(ValueError):
                yield json.loads(self._done[start : self._done.index(b"\n", found)])
            end = start

    def unfinished(self) -> Any:
        """What `begin` was given to mend the files with, if it got to the disk whole."""
        try:
            return json.loads(self._under_way.partition(b"\t")[2])
        except ValueError:
            return None

    def begin(self, record: Any, mending: Any) -> None:
        """It raises PermissionError where no journal can be kept."""
        parts = (json.dumps(each, separators=(",", ":")).encode() for each in (record, mending))
        with self._opened() as file:
            self._under_way = b"\t".join(parts)
            file.seek(len(self._done))
            write_all(file, self._under_way)
            os.fsync(file.fileno())

    def finish(self) -> None:
        """This needs no sync: were it lost, the files would show that the write was whole."""
        record = self._under_way.partition(b"\t")[0]
        with self._opened() as file:
            file.seek(len(self._done) + len(record))
            write_all(file, b"\n")
            self._done, self._under_way = self._done + record + b"\n", b""
            file.truncate()
        if self._done.count(b"\n") > 1.25 * WRITES_REMEMBERED:
            self._done = b"".join(self._done.splitlines(keepends=True)[-WRITES_REMEMBERED:])
            self._renew()

    def abandon(self) -> None:
        if self._under_way:
            with self._opened() as file:
                file.truncate(len(self._done))
            self._under_way = b""

    def _opened(self) -> FileIO:
        if not self._is_usable:
            self._renew()
        return FileIO(self._path, "r+", opener=_plainly)

    def _renew(self) -> None:
        """Swap in a copy that is shared just as the log now is."""
        with drafted(self._path, self._done + self._under_way, like=self._log) as draft:
            draft.replace(self._path)
        sync_names(self._path.parent)
        self._is_usable = True


def _is_trusted(found: os.stat_result, log: os.stat_result) -> bool:
    """It is a plain file, and its owner could as well have written to the log."""
    return stat.S_ISREG(found.st_mode) and bool(
        found.st_uid == log.st_uid
        or found.st_uid in (0, os.geteuid())
        or log.st_mode & stat.S_IWOTH
        or (log.st_mode & stat.S_IWGRP and found.st_gid == log.st_gid)
    )


def _is_shared_alike(found: os.stat_result, log: os.stat_result) -> bool:
    group_matters = (log.st_mode >> 3) & stat.S_IRWXO != log.st_mode & stat.S_IRWXO
    return (
        found.st_nlink == 1  # a snapshot by hard links is left as it was
        and found.st_mode & _STRANGERS == log.st_mode & _STRANGERS
        and (found.st_gid == log.st_gid or not group_matters)
    )


def _plainly(name: str, flags: int) -> int:
    """Follow no link, and wait on no pipe."""
    return os.open(name, flags | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0))
