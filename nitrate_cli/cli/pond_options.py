"""The options of commands that read a pond table."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from nitrate_cli.cli.options import READING, TableChoices, pairs
from nitrate_cli.cli.streams import notify
from nitrate_cli.ponds.choices import Progress

if TYPE_CHECKING:
    from nitrate_cli.api.pond import PondTable

_QUIET_SECONDS = 10

TableArgument = Annotated[
    Path, typer.Argument(metavar="TABLE", help="A dated table, or - for standard input.")
]
EveryOption = Annotated[
    str | None,
    typer.Option(
        metavar="SPAN", help="First average the rows, as in 1h or 1d.", rich_help_panel=READING
    ),
]


class BoundChoices(NamedTuple):
    least: Annotated[
        list[str] | None,
        typer.Option("--min", metavar="NAME=VALUE", help="A pond's lower limit. Repeatable."),
    ] = None
    most: Annotated[
        list[str] | None,
        typer.Option("--max", metavar="NAME=VALUE", help="A pond's upper limit. Repeatable."),
    ] = None

    def keywords(self) -> dict[str, Any]:
        return {"min": pairs(self.least, "--min"), "max": pairs(self.most, "--max")}


def open_ponds(
    path: Path, table: TableChoices, bounds: BoundChoices | None = None, every: str | None = None
) -> "PondTable":
    from nitrate_cli.api.pond import PondTable

    return PondTable(path, every=every, **table.keywords(), **(bounds or BoundChoices()).keywords())


@contextmanager
def showing_progress() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, a line now and then once a run has grown long."""
    from rich.console import Console
    from rich.progress import Progress as Bar

    on_terminal, shown_at = sys.stderr.isatty(), time.monotonic()
    # No refresh thread: worker processes are forked while the bar is up.
    bar = Bar(console=Console(stderr=True), transient=True, auto_refresh=False)
    task = bar.add_task("Fitting", total=None)

    def show(done: int, total: int) -> None:
        nonlocal shown_at
        if time.monotonic() - shown_at > (0.1 if on_terminal else _QUIET_SECONDS):
            shown_at = time.monotonic()
            bar.update(task, completed=done, total=total, refresh=True)
            notify([] if on_terminal else [f"Fitted {done:,} of {total:,}."])

    with bar if on_terminal else nullcontext():
        yield show
