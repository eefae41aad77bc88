"""The options of commands that read a pond table."""

import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple, TypeVar

import typer

from nitrate_cli.cli.options import READING, TableChoices, pairs
from nitrate_cli.cli.streams import notify
from nitrate_cli.errors import InputError, quoted

if TYPE_CHECKING:
    from nitrate_cli.ponds.alert import Bound
    from nitrate_cli.ponds.parallel import Progress
    from nitrate_cli.ponds.pond import Pond
    from nitrate_cli.tables.table import Table

Subject = TypeVar("Subject")
Outcome = TypeVar("Outcome")
_MINUTES = {"m": 1, "min": 1, "h": 60, "d": 1440, "w": 10080}
_QUIET_SECONDS = 10


def _duration(text: str) -> timedelta:
    match = re.fullmatch(
        r"(\d{1,4}(?:\.\d+)?) ?(min|m|h|d|w)(?:ours?|ays?|eeks?|utes?)?", text.lower()
    )
    if not match or (minutes := float(match[1]) * _MINUTES[match[2]]) < 1:
        raise typer.BadParameter("write it as in 30min, 1h or 1d.")
    return timedelta(minutes=minutes)


TableArgument = Annotated[
    Path, typer.Argument(metavar="TABLE", help="A dated table, or - for standard input.")
]
EveryOption = Annotated[
    timedelta | None,
    typer.Option(
        parser=_duration,
        metavar="SPAN",
        help="First average the rows, as in 1h or 1d.",
        rich_help_panel=READING,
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

    def of(self, ponds: "list[Pond]") -> "list[Bound]":
        from nitrate_cli.ponds.alert import Bound
        from nitrate_cli.ponds.pond import variable_named
        from nitrate_cli.tables.numbers import to_number

        bounds = []
        for option, texts in (("--min", self.least), ("--max", self.most)):
            for name, text in pairs(texts, option).items():
                if (level := to_number(text)) is None:
                    raise typer.BadParameter(f"{quoted(text)} is not a number.", param_hint=option)
                bounds.append(Bound(variable_named(ponds, name), level, option == "--max"))
        return bounds


def load_ponds(
    source: "Path | Table",
    choices: TableChoices,
    as_of: datetime | None = None,
    quiet: bool = False,
) -> "list[Pond]":
    from nitrate_cli.ponds.reader import read_ponds
    from nitrate_cli.tables.table import read_table

    table = read_table(source, choices.options()) if isinstance(source, Path) else source
    ponds, notices = read_ponds(table, choices.tank, as_of.date() if as_of else None)
    notify([] if quiet else notices)
    return ponds


def for_each(ponds: Sequence[Subject], work: Callable[[Subject], Outcome]) -> list[Outcome]:
    """A pond with too few rows is left out with a notice, unless that leaves none."""
    outcomes, refusals = [], []
    for pond in ponds:
        try:
            outcomes.append(work(pond))
        except InputError as error:
            refusals.append(error)
    if not outcomes:
        raise refusals[0]
    notify(f"Left out: {error.problems[0].what}" for error in refusals)
    return outcomes


@contextmanager
def showing_progress() -> Iterator["Progress"]:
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
