"""Writers take turns."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_PATIENCE_SECONDS, _POLL_SECONDS = 60, 0.005


if sys.platform == "win32":
    from filelock import FileLock

    @contextmanager
    def turn_in(folder: Path) -> Iterator[None]:
        with FileLock(folder / ".nitrate.lock", timeout=_PATIENCE_SECONDS):
            yield

    def sync_names(folder: Path) -> None:
        """Windows has no such call, and its file system logs names by itself."""

else:
    import fcntl

    @contextmanager
    def turn_in(folder: Path) -> Iterator[None]:
        """Hold the folder, or raise TimeoutError.

        A lock file would belong to whoever made it, and could shut out a second user. The log
        itself may be missing, or be swapped by an editor.
        """
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with _opened(folder) as descriptor:
            while not _taken(descriptor):
                if time.monotonic() > deadline:
                    raise TimeoutError
                time.sleep(_POLL_SECONDS)
            yield

    def sync_names(folder: Path) -> None:
        """Put a new or swapped file's name on disk, where the file system can."""
        with suppress(OSError), _opened(folder) as descriptor:
            os.fsync(descriptor)

    def _taken(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    @contextmanager
    def _opened(folder: Path) -> Iterator[int]:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            yield descriptor
        finally:
            os.close(descriptor)
