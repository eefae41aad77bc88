"""Estimate nitrate from colour-chart tests, and plan water changes."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from nitrate_cli.api.logbook import Logbook
    from nitrate_cli.api.pond import PondTable
    from nitrate_cli.errors import InputError

__version__ = "2.0.0"
__all__ = ["InputError", "Logbook", "PondTable"]

_HOMES = {"InputError": "errors", "Logbook": "api.logbook", "PondTable": "api.pond"}


def __getattr__(name: str) -> object:
    """numpy and pandas load only once a class that needs them is asked for."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
