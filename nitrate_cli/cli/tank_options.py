"""The options of commands that read a logbook."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from nitrate_cli.api.options import ModelName
from nitrate_cli.cli.options import READING, TableChoices, pairs, share

if TYPE_CHECKING:
    from nitrate_cli.api.logbook import Logbook

MODEL = "Model"
LogArgument = Annotated[
    Path, typer.Argument(metavar="LOG", help="The logbook, or - for standard input.")
]
RiskOption = Annotated[
    float,
    typer.Option(parser=share, metavar="SHARE", help="The chance of passing the limit to accept."),
]


def _setting(metavar: str, help: str) -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=help, rich_help_panel=READING)  # type: ignore[no-any-return]


class LogChoices(NamedTuple):
    kit: Annotated[str | None, _setting("KIT", "A name from `nitrate kits`, or a chart.")] = None
    water_height: Annotated[str | None, _setting("SIZE", 'As in "36 cm".')] = None
    volume: Annotated[str | None, _setting("SIZE", 'As in "120 L".')] = None
    limit: Annotated[str | None, _setting("PPM", "As in 40, or a band: 10-30.")] = None
    source: Annotated[str | None, _setting("WATER", 'tap, ro or "50% ro".')] = None
    change_first: Annotated[
        bool,
        typer.Option(
            "--change-first",
            help="On one row, the change came before the test.",
            rich_help_panel=READING,
        ),
    ] = False

    def keywords(self) -> dict[str, Any]:
        return self._asdict()


class ModelChoices(NamedTuple):
    model: Annotated[
        ModelName | None,
        typer.Option(help="adaptive, the default, learns from the log.", rich_help_panel=MODEL),
    ] = None
    pins: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="NAME=VALUE",
            help="Pin a parameter. Repeatable.",
            rich_help_panel=MODEL,
        ),
    ] = None
    params: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Pin those that `calibrate --save` wrote.", rich_help_panel=MODEL
        ),
    ] = None

    def keywords(self) -> dict[str, Any]:
        return {"model": self.model, "set": pairs(self.pins, "--set"), "params": self.params}


def open_logbook(
    log: Path, table: TableChoices, reading: LogChoices, models: ModelChoices
) -> "Logbook":
    from nitrate_cli.api.logbook import Logbook

    return Logbook(log, **table.keywords(), **reading.keywords(), **models.keywords())
