"""Results as text for a terminal, a pipe or a cron mail."""

import textwrap
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from nitrate_cli.output.cells import shortened
from nitrate_cli.output.result import Block, Drawing, Grid, Paragraph, Result, Roster
from nitrate_cli.tanks.status import State

WIDTH = 80
_STYLES = {
    "plain": "",
    "lead": "bold",
    "heading": "bold underline",
    "danger": "bold red",
    "warning": "bold yellow",
    "aside": "dim",
}
_STATE_STYLES = {
    State.ALERT: "bold red",
    State.DUE: "bold yellow",
    State.FINE: "green",
    State.CLOSED: "dim",
}
_LONGEST_NAME, _NARROWEST_TEXT = 20, 16


def as_text(results: Iterable[Result], styled: bool) -> Iterator[str]:
    console = Console(force_terminal=None if styled else False)
    console.width = min(console.width, WIDTH) if console.is_terminal else WIDTH
    for position, result in enumerate(results):
        title = [Paragraph(result.name, "heading")] if result.name else []
        lines = [""] if position else []
        previous: Block | None = None
        for block in [*title, *result.view()]:
            if previous is not None and not _runs_on(previous, block):
                lines.append("")
            lines += _lines(block, console)
            previous = block
        yield "".join(f"{line.rstrip()}\n" for line in lines)


def _runs_on(previous: Block, block: Block) -> bool:
    """Sentences follow each other; tables, drawings and headings stand apart."""
    return (
        isinstance(previous, Paragraph) and isinstance(block, Paragraph) and block.tone != "heading"
    )


def _lines(block: Block, console: Console) -> list[str]:
    match block:
        case Paragraph(text, tone):
            return _styled(Text(text, style=_STYLES[tone]), console)
        case Drawing(lines):
            return list(lines) if console.encoding.startswith("utf") else []
        case Grid():
            header, *rows = _aligned(block)
            return [*_styled(Text(header, style="bold"), console, wrap=False), *rows]
        case Roster():
            return _roster(block, console)


def _roster(roster: Roster, console: Console) -> list[str]:
    name, level, advice = roster.headers
    cells = [(row.state, shortened(row.name, _LONGEST_NAME), row.level) for row in roster.rows]
    header, *starts = _aligned(Grid(("", name, level), cells, "<<>"))
    indent = len(header) + 2
    room = max(console.width - indent, _NARROWEST_TEXT)
    text = Text.assemble((f"{header}  {advice}", "bold"))
    for row, start in zip(roster.rows, starts, strict=True):
        wrapped = textwrap.wrap(row.text, room, max_lines=2, placeholder=" …")
        state = row.state.upper() if row.state is State.ALERT else row.state
        text.append(f"\n{state}", _STATE_STYLES[row.state])
        text.append(f"{start[len(state) :]}  " + f"\n{'':{indent}}".join(wrapped))
    return _styled(text, console, wrap=False)


def _styled(text: Text, console: Console, wrap: bool = True) -> list[str]:
    with console.capture() as captured:
        console.print(text, soft_wrap=not wrap)
    return captured.get().splitlines()


def _aligned(grid: Grid) -> list[str]:
    # A rich Table takes longer to lay out a row than the filter takes to compute it.
    columns = []
    for cells, side in zip(zip(grid.headers, *grid.rows, strict=True), grid.align, strict=True):
        lengths = [len(cell) if cell.isascii() else cell_len(cell) for cell in cells]
        width = max(lengths)
        columns.append(
            [
                cell + " " * (width - length) if side == "<" else " " * (width - length) + cell
                for cell, length in zip(cells, lengths, strict=True)
            ]
        )
    return ["  ".join(row) for row in zip(*columns, strict=True)]
