"""Options that every kind of table shares. Nothing here imports numpy."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from nitrate_cli.api import options
from nitrate_cli.errors import OptionError, quoted
from nitrate_cli.tables.dates import DateOrder
from nitrate_cli.tanks.status import Kind
from nitrate_cli.words import listed

READING, OUTPUT = "Reading the file", "Output"
IMAGE_SUFFIXES = (".png", ".svg", ".pdf")


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def share(text: str) -> float:
    try:
        return options.share("", text)
    except OptionError as error:
        raise typer.BadParameter(f"{error.problems[0].what} {error.problems[0].remedy}") from None


def _image_path(path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in IMAGE_SUFFIXES:
        raise typer.BadParameter(f"end the name in {listed(IMAGE_SUFFIXES, 'or')}.")
    if path:  # as it loads, matplotlib remarks on a missing HOME, which cron would mail
        import logging

        logging.getLogger("matplotlib").setLevel(logging.CRITICAL)
    return path


FormatOption = Annotated[
    Format | None,
    typer.Option(
        "--format", help="A table by default.", case_sensitive=False, rich_help_panel=OUTPUT
    ),
]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write to a .csv, .json or .txt file.",
        rich_help_panel=OUTPUT,
    ),
]
PlotOption = Annotated[
    Path | None,
    typer.Option(
        "--plot",
        metavar="FILE",
        callback=_image_path,
        help="Also draw a chart: .png, .svg or .pdf.",
        rich_help_panel=OUTPUT,
    ),
]
IntervalOption = Annotated[
    float,
    typer.Option(
        "--interval",
        parser=share,
        metavar="SHARE",
        help="How much each range covers.",
        rich_help_panel=OUTPUT,
    ),
]
SeedOption = Annotated[
    int,
    typer.Option(
        min=0,
        max=options.MOST_SEED,
        show_default=False,
        help="Changes anything random.",
        rich_help_panel=OUTPUT,
    ),
]
AlertOption = Annotated[
    bool, typer.Option("--alert", help="For cron: stay silent, or say what is wrong and exit 3.")
]
AlertRiskOption = Annotated[
    float, typer.Option(parser=share, metavar="SHARE", help="The chance at which --alert speaks.")
]
AsOfOption = Annotated[
    str | None,
    typer.Option("--as-of", metavar="DATE", help="Start on this date, and leave later rows out."),
]
KindOption = Annotated[
    Kind | None,
    typer.Option(help="How to take a table that could be either.", rich_help_panel=READING),
]


class TableChoices(NamedTuple):
    tank: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Only this tank or pond.", rich_help_panel=READING),
    ] = None
    sheet: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="A workbook's sheet, or its number.", rich_help_panel=READING
        ),
    ] = None
    date_order: Annotated[
        DateOrder | None,
        typer.Option(help="How to read 03/04/26.", case_sensitive=False, rich_help_panel=READING),
    ] = None
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=HEADER",
            help="Say which column is which, as in nitrate=NO3. Repeatable.",
            rich_help_panel=READING,
        ),
    ] = None

    def keywords(self) -> dict[str, Any]:
        return self._asdict() | {"column": pairs(self.column, "--column")}


def pairs(texts: Iterable[str] | None, option: str) -> dict[str, str]:
    """The values of a repeatable NAME=VALUE option."""
    found = {}
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not equals:
            raise typer.BadParameter(f"{quoted(text)} needs an = sign.", param_hint=option)
        found[name.strip()] = value.strip()
    return found
