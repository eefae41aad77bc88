from pathlib import Path
from typing import Annotated

import typer

from nitrate_cli.cli.add import refuse_standard_input, show
from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import KindOption, TableChoices


def undo(
    log: Annotated[Path, typer.Argument(metavar="FILE", help="A logbook or a pond table.")],
    table: TableChoices,
    line: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Remove the row at this line instead.")
    ] = None,
    kind: KindOption = None,
) -> None:
    """Remove what the last add wrote, or any one row, and print it."""
    from nitrate_cli.api.kinds import open_source

    refuse_standard_input(log)
    source = open_source(log, kind, **table.keywords())
    show(source.undo(line), source)


app = command(undo, "nitrate undo tank.csv")
