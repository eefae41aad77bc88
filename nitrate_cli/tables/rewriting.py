"""A file goes from one content to another, and keeps its mode, owner and links."""

import os
from contextlib import suppress
from io import FileIO
from pathlib import Path

from nitrate_cli.files import drafted, real_path
from nitrate_cli.tables.locking import sync_names

# Until it is cut to length, a shortened file ends in empty lines, not in half an old row.
_PADDING = b"\n"
_LINE_ENDS = (b"\n", b"\r", b"\n\0", b"\r\0")


class ChangedError(Exception):
    """Another program has saved the file since we read it."""


def content_of(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def rewrite(path: Path, old: bytes | None, new: bytes | None, like: Path) -> None:
    """None stands for no file. One that is created is shared as `like` is."""
    target = real_path(path)
    if new is None:
        _expect(target, old)
        target.unlink()
    elif old is None:
        with drafted(target, new, like) as draft:
            _expect(target, None)
            draft.replace(target)
    elif new.startswith(old):
        _append(target, old, new[len(old) :])
        return
    elif old.startswith(new) or not _swapped(target, old, new):
        _overwrite(target, old, new)
        return
    sync_names(target.parent)


def sync(path: Path) -> None:
    """Put on disk what a killed writer had only handed to the system."""
    with suppress(FileNotFoundError), FileIO(path, "r+") as file:
        os.fsync(file.fileno())
    sync_names(real_path(path).parent)


def _swapped(target: Path, old: bytes, new: bytes) -> bool:
    """Put a new file in the old one's place, unless that would lose its owner or a hard link."""
    was = target.stat()
    if was.st_nlink > 1 or not os.access(target.parent, os.W_OK):
        return False
    with drafted(target, new, like=target) as draft:
        now = draft.stat()
        if (now.st_uid, now.st_gid, now.st_mode) != (was.st_uid, was.st_gid, was.st_mode):
            return False
        _expect(target, old)
        try:
            draft.replace(target)
        except OSError:  # as for a file that is mounted into a container
            return False
    return True


def is_on_the_way(found: bytes, one: bytes, other: bytes) -> bool:
    """Whether `found` is what a write between two contents leaves if it is cut short."""
    for old, new in ((one, other), (other, one)):
        done = shared_start(found, new.ljust(len(old), _PADDING))
        if found[done:] == old[done:]:
            return True
    return False


def shared_start(first: bytes, second: bytes) -> int:
    """How many leading bytes are the same."""
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        same = first[low:middle] == second[low:middle]
        low, high = (middle, high) if same else (low, middle - 1)
    return low


def write_all(file: FileIO, data: bytes) -> None:
    while data:
        data = data[os.write(file.fileno(), data) :]


def _append(target: Path, old: bytes, added: bytes) -> None:
    """Other programs take no turns, so the file is checked just before the write, and after it."""
    with FileIO(target, "a", opener=_existing) as file:
        _expect(target, old)
        try:
            write_all(file, added)
            os.fsync(file.fileno())
        except OSError:  # a full disk takes half a row
            file.truncate(len(old))
            raise
        now = content_of(target) or b""
        if now.startswith(old + added):
            return
        if now.count(added) <= old.count(added):
            raise ChangedError
        above = now.removesuffix(added)
        if above != now and not (above.endswith(_LINE_ENDS) or added.startswith(_LINE_ENDS)):
            file.truncate(len(above))  # the row has run on from a last line that was not ended
            raise ChangedError


def _overwrite(target: Path, old: bytes, new: bytes) -> None:
    start = shared_start(old, new)
    with FileIO(target, "r+") as file:
        _expect(target, old)
        try:
            if start < len(new):
                file.seek(start)
                write_all(file, new.ljust(len(old), _PADDING)[start:])
            file.truncate(len(new))
            os.fsync(file.fileno())
        except OSError:
            file.truncate(len(old))
            file.seek(start)
            write_all(file, old[start:])
            raise


def _existing(name: str, flags: int) -> int:
    return os.open(name, flags & ~os.O_CREAT)


def _expect(target: Path, old: bytes | None) -> None:
    if content_of(target) != old:
        raise ChangedError
