"""Files that may each be a logbook or a pond table."""

import os
from collections.abc import Iterable
from inspect import signature
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nitrate_cli.api import options
from nitrate_cli.api.logbook import Logbook
from nitrate_cli.api.source import SourceOptions
from nitrate_cli.logbook.kind import looks_like_logbook
from nitrate_cli.logbook.settings_file import is_settings_file
from nitrate_cli.tanks.status import Kind

if TYPE_CHECKING:
    from nitrate_cli.api.pond import PondTable

PathLike = str | os.PathLike[str]


def open_source(path: PathLike, kind: str | None = None, **given: Any) -> "Logbook | PondTable":
    """As the kind that is given, or else that its table suggests. A new file is a logbook."""
    kind = options.choice("kind", kind, Kind) if kind else None
    logbook = Logbook(path, **_taken_by(Logbook, given))
    is_new = str(path) != "-" and not (os.access(path, os.F_OK) and logbook.stored().table.strip())
    if kind is Kind.LOGBOOK or (
        kind is None and (is_new or looks_like_logbook(logbook.tables().table))
    ):
        return logbook
    from nitrate_cli.api.pond import PondTable

    pond = PondTable(path, **_taken_by(PondTable, given))
    pond.take_over(logbook)
    return pond


def logs_among(paths: Iterable[PathLike]) -> list[Path]:
    """Each once, and without the settings files of the others, as `*.csv` brings them."""
    distinct = list({os.path.realpath(path): Path(path) for path in paths}.values())
    return [path for path in distinct if not is_settings_file(path)] or distinct


def _taken_by(source: type, given: dict[str, Any]) -> dict[str, Any]:
    names = {*signature(source).parameters, *SourceOptions.__annotations__}
    return {name: value for name, value in given.items() if name in names}
