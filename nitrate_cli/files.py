"""Files are written whole or not at all."""

import errno
import glob
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from nitrate_cli.errors import Code, InputError, refusal


def real_path(path: Path) -> Path:
    """Where a name leads. Unlike `Path.resolve`, it leaves a loop for `open` to report."""
    return Path(os.path.realpath(path))


def status_of(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def is_read_only(path: Path) -> bool:
    return os.access(path, os.F_OK) and not os.access(path, os.W_OK)


def replace_file(path: Path, chunks: Iterable[bytes]) -> None:
    """Write beside `path`, then swap, so that no reader ever sees half a file."""
    try:
        old = status_of(path)
        if old and not stat.S_ISREG(old.st_mode):  # a device or a pipe cannot be swapped
            path.write_bytes(b"".join(chunks))
            return
        target = real_path(path)
        if target.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        with drafted(target, b"".join(chunks), like=target) as draft:
            draft.replace(target)
    except OSError as error:
        raise unwritable(path, error) from None


@contextmanager
def drafted(target: Path, data: bytes, like: Path) -> Iterator[Path]:
    """A hidden file beside `target` that has `data` on disk, and the readers that `like` has."""
    draft, model = target.with_name(_draft_name(target, os.urandom(4).hex())), status_of(like)
    try:
        mode = 0o600 if model else 0o666
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if model:
                _share_like(draft, like)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def remove_drafts(target: Path) -> None:
    """Those that a killed writer left."""
    pattern = glob.escape(_draft_name(target, "\0")).replace("\0", "[0-9a-f]" * 8)
    for draft in target.parent.glob(pattern):
        with suppress(OSError):
            draft.unlink()


def _draft_name(target: Path, mark: str) -> str:
    return f".{target.name[:60]}.{mark}.tmp"


def _share_like(path: Path, like: Path) -> None:
    """Open a file to those who may use `like`, as far as we are allowed to, and to nobody else."""
    model = like.stat()
    if hasattr(os, "chown"):
        for owner, group in ((-1, model.st_gid), (model.st_uid, -1)):
            with suppress(OSError):
                os.chown(path, owner, group)
    mode = stat.S_IMODE(model.st_mode) | stat.S_IRUSR | stat.S_IWUSR
    if path.stat().st_gid != model.st_gid:  # our own group gets what strangers get
        mode = mode & ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    elif hasattr(os, "listxattr"):  # an access control list is among these
        with suppress(OSError):
            for name in os.listxattr(like):
                with suppress(OSError):
                    os.setxattr(path, name, os.getxattr(like, name))
    with suppress(OSError):  # a memory stick has no modes
        path.chmod(mode)


def unwritable(path: Path, error: OSError) -> InputError:
    return refusal(
        str(path),
        f"the file cannot be written: {error.strerror}.",
        "Nothing was changed. Check the folder, its permissions and the free space.",
        code=Code.UNAVAILABLE,
    )
