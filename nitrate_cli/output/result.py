"""What a command hands over to be rendered."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from nitrate_cli.api.results import Columns as Columns
from nitrate_cli.api.results import Value as Value
from nitrate_cli.tanks.status import State

Tone = Literal["plain", "lead", "heading", "danger", "warning", "aside"]


class Paragraph(NamedTuple):
    text: str
    tone: Tone = "plain"


class Grid(NamedTuple):
    """A table for people: rounded already, and narrow enough for 80 columns."""

    headers: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str  # "<" or ">" for each column


class Drawing(NamedTuple):
    """Lines of character art, which only a terminal shows."""

    lines: Sequence[str]


class RosterRow(NamedTuple):
    state: State
    name: str
    level: str
    text: str


class Roster(NamedTuple):
    """Many tanks, each on a line or two."""

    headers: tuple[str, str, str]
    rows: Sequence[RosterRow]


Block = Paragraph | Grid | Drawing | Roster


class Result(NamedTuple):
    """One tank's or pond's result. Each form is worked out only if it is asked for."""

    name: str | None  # None where the file has no tank column
    columns: Callable[[], Columns]
    view: Callable[[], Sequence[Block]]
