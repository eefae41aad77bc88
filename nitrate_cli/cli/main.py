"""The `nitrate` command."""

import gc
import io
import os
import signal
import sys
from collections import UserDict
from collections.abc import Sequence
from glob import glob
from importlib import import_module
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from nitrate_cli import __version__
from nitrate_cli.cli.streams import notify
from nitrate_cli.errors import Code, InputError, OptionError

_COMMANDS = (
    "status",
    "add",
    "undo",
    "forecast",
    "plan",
    "filter",
    "calibrate",
    "report",
    "serve",
    "kits",
    "pond",
    "baseline-ml",
)


class _LazyCommands(UserDict[str, Any]):
    """Each command's module is imported, and its options are built, only when it is asked for."""

    def __getitem__(self, name: str) -> Any:
        if self.data[name] is None:
            module = import_module(f"nitrate_cli.cli.{name.replace('-', '_')}")
            self.data[name] = typer.main.get_command(module.app)
        return self.data[name]


class _Nitrate(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _LazyCommands(dict.fromkeys(_COMMANDS))


app = typer.Typer(cls=_Nitrate, no_args_is_help=True, pretty_exceptions_enable=False)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"nitrate {__version__}")
        raise typer.Exit


@app.callback(epilog="Example: nitrate status tank.csv")
def nitrate(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Estimate a tank's real nitrate from colour-chart tests, and plan water changes."""


def run(arguments: Sequence[str] | None = None) -> None:
    """Run one command. It always ends in SystemExit."""
    try:
        app(arguments, prog_name="nitrate")
    except OptionError as error:
        problem = error.problems[0]
        # An output is refused by its file's name, whichever option gave that.
        option = "" if problem.code is Code.READ_ONLY else f"--{error.source.replace('_', '-')}: "
        notify([option + problem.what, f"  {problem.remedy}"])
        sys.exit(2)
    except InputError as error:
        notify(error.lines())
        sys.exit(1)


def as_on_windows(arguments: Sequence[str]) -> list[str]:
    """Its shells expand neither `~\\tank.csv` nor `*.csv`. Typer would, but `~10` as well."""
    expanded: list[str] = []
    for word in arguments:
        path = Path(word).expanduser() if word.startswith(("~/", "~\\")) else word
        expanded += sorted(glob(str(path)) if "*." in word else ()) or [str(path)]  # noqa: PTH207
    return expanded


def main() -> None:
    # Our arrays are small, so a pool of threads only costs time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing numpy would otherwise set off dozens of fruitless collections.
    gc.set_threshold(200_000)
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # `| head` ends us silently
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        run(as_on_windows(sys.argv[1:]) if os.name == "nt" else None)
    finally:
        gc.freeze()  # nothing is worth collecting on the way out
