"""No output may destroy a logbook. Every result that goes to a file goes through here."""

import os
import stat
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from nitrate_cli.errors import Code, InputError, OptionError
from nitrate_cli.files import is_read_only, real_path, replace_file
from nitrate_cli.logbook.settings_file import is_settings_file
from nitrate_cli.tables.dates import looks_like_date
from nitrate_cli.tables.headers import names_date
from nitrate_cli.tables.table import TableOptions, is_workbook, parse_table

_SAMPLED_BYTES, _SAMPLED_LINES = 200_000, 60
_ANYONE_WRITES = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_NOT_TABLES = (b"[\n", b"<!", b"<?xml", b"%PDF", b"\x89PNG")
# Columns that, together, only a result of ours has.
_OUR_COLUMNS = ({"nitrate_low", "nitrate_high"}, {"variable", "low", "high"}, {"variable", "model"})


def check_outputs(inputs: Iterable[Path | None], *outputs: Path | None) -> None:
    """Raise OptionError where writing would destroy anything but an earlier result."""
    read = [Path("/dev/stdin") if str(path) == "-" else path for path in inputs if path]
    written = [path for path in outputs if path and str(path) != "-"]
    for position, output in enumerate(written):
        target = real_path(output)
        if objection := _objection(target, read, written[:position]):
            what = f"{output} {objection}, so it will not be overwritten."
            raise OptionError("output", what, "Choose another name.", Code.READ_ONLY)


def save_output(path: Path, data: bytes) -> None:
    check_outputs([], path)
    replace_file(path, [data])


def _objection(target: Path, read: list[Path], written: list[Path]) -> str | None:
    if is_settings_file(target):
        return "is the name of a logbook's settings"
    with suppress(OSError):
        if not stat.S_ISREG(target.stat().st_mode):
            return None
    if any(_is_same(target, path) for path in read):
        return "is being read"
    if any(_is_same(target, path) for path in written):
        return "is already another output of this command"
    if not os.access(target, os.F_OK):
        return None
    if is_read_only(target) or not target.stat().st_mode & _ANYONE_WRITES:  # even for root
        return "is read-only"
    try:
        with target.open("rb") as file:
            start = file.read(_SAMPLED_BYTES)
    except OSError:
        return "cannot be checked"
    return "holds a logbook or other records" if _holds_records(start) else None


def _is_same(target: Path, other: Path) -> bool:
    with suppress(OSError):
        return other.samefile(target)
    return real_path(other) == target


def _holds_records(start: bytes) -> bool:
    """Whether it is a dated table that we did not write, even one too damaged to be read."""
    if is_workbook(start):
        return True
    if start.startswith(_NOT_TABLES):
        return False
    lines = start.splitlines(keepends=True)
    for count in range(min(len(lines), _SAMPLED_LINES), 0, -1):
        sample = b"".join(lines[:count])
        # In UTF-16, the cut falls inside the line end's two bytes.
        sample += b"\0" if sample.startswith(b"\xff\xfe") and len(sample) % 2 else b""
        with suppress(InputError):
            table = parse_table(sample, "", TableOptions())
            headers = table.header.cells
            if any(columns <= set(headers) for columns in _OUR_COLUMNS):
                return False
            return any(names_date(name) and len(name.split()) < 3 for name in headers) or any(
                looks_like_date(cell) and not cell.replace(".", "", 1).isdecimal()
                for row in table.rows
                for cell in row.cells
            )
    return False
