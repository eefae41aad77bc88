"""Settings for a file that has no place for them go in NAME.settings.csv, beside it."""

from pathlib import Path

_ENDING = ".settings.csv"


def settings_path(path: Path) -> Path:
    return path.parent / (path.stem + _ENDING)


def is_settings_file(path: Path) -> bool:
    return path.name.lower().endswith(_ENDING)
