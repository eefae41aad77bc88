"""Where results and notices go."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

import typer

from nitrate_cli.cli.options import Format, FormatOption, IntervalOption, OutputOption, SeedOption
from nitrate_cli.files import unwritable
from nitrate_cli.output.result import Result
from nitrate_cli.tanks.status import Reason, Status

if TYPE_CHECKING:
    from nitrate_cli.output.images import Panel

UNREAD_STATUS, ALERT_STATUS = 1, 3
MOST_CHARTED = 12
_FORMATS_BY_SUFFIX = {".csv": Format.CSV, ".json": Format.JSON, ".txt": Format.TABLE}


class HasStatus(Protocol):
    @property
    def status(self) -> Status: ...


Answered = TypeVar("Answered", bound=HasStatus)


def notify(lines: Iterable[str]) -> None:
    """Notices and errors go to standard error, with no control character left in them."""
    for line in lines:
        shown = "".join(letter if letter.isprintable() else "?" for letter in line)
        print(shown, file=sys.stderr)


def notify_about(name: str | None, *lines: str) -> None:
    notify(f"{name}: {line}" if name else line for line in lines)


class OutputChoices(NamedTuple):
    format: FormatOption = None
    output: OutputOption = None
    interval: IntervalOption = 0.9
    seed: SeedOption = 0

    @property
    def chosen_format(self) -> Format:
        if self.format or self.output is None or str(self.output) == "-":
            return self.format or Format.TABLE
        if self.output.suffix.lower() not in _FORMATS_BY_SUFFIX:
            raise typer.BadParameter(
                "end the name in .csv, .json or .txt, or give --format.", param_hint="--output"
            )
        return _FORMATS_BY_SUFFIX[self.output.suffix.lower()]

    def check(self, inputs: Iterable[Path | None], *other_outputs: Path | None) -> None:
        """Refuse a bad destination before any work is done."""
        _ = self.chosen_format
        protect(inputs, self.output, *other_outputs)

    def emit(self, results: Iterable[Result]) -> None:
        format, output = self.chosen_format, None if str(self.output) == "-" else self.output
        if format is Format.TABLE:
            from nitrate_cli.output.terminal import as_text

            chunks = as_text(results, styled=output is None)
        else:
            from nitrate_cli.output.export import as_csv, as_json

            chunks = as_csv(results) if format is Format.CSV else as_json(results)
        text = "".join(chunks)  # whole, so that an error leaves no half result in a pipe
        if output:
            # Without the mark, Excel reads accents in a CSV as some other alphabet.
            marked = format is Format.CSV and not text.isascii()
            save(output, text.encode("utf-8-sig" if marked else "utf-8"))
        else:
            try:
                sys.stdout.write(text)
                sys.stdout.flush()
            except OSError as error:
                raise unwritable(Path("standard output"), error) from None

    def in_order(self, parts: Sequence[Answered]) -> Sequence[Answered]:
        """A person sees the tanks in trouble first. A program gets the file's order."""
        if self.chosen_format is not Format.TABLE:
            return parts
        troubled = sorted((p for p in parts if p.status.alerts), key=lambda p: p.status.rank)
        return troubled + [part for part in parts if not part.status.alerts]

    def alert(self, in_trouble: Sequence[Result], statuses: Sequence[Status]) -> None:
        """Silence is good news. An output file is emptied, so that an old alert does not linger."""
        if in_trouble or (self.output and str(self.output) != "-"):
            self.emit(in_trouble)
        if in_trouble:
            raise typer.Exit(exit_status(statuses, alerting=True))


def exit_status(statuses: Sequence[Status], alerting: bool) -> int:
    reasons = {reason for status in statuses for reason in status.reasons}
    if alerting and reasons - {Reason.UNREAD}:
        return ALERT_STATUS
    return UNREAD_STATUS if Reason.UNREAD in reasons else 0


def protect(inputs: Iterable[Path | None], *outputs: Path | None) -> None:
    if any(outputs):
        from nitrate_cli.api.outputs import check_outputs

        check_outputs(inputs, *outputs)


def save(path: Path, data: bytes) -> None:
    from nitrate_cli.api.outputs import save_output

    save_output(path, data)


def save_plot(path: Path, charts: "Iterable[Sequence[Panel]]") -> None:
    from nitrate_cli.output.images import render

    panels = [panel for chart in charts for panel in chart]
    save(path, render(panels, path.suffix.lower().removeprefix(".")))


def check_chart_count(count: int) -> None:
    if count > MOST_CHARTED:
        raise typer.BadParameter(
            f"charts show at most {MOST_CHARTED} tanks or ponds, not {count}. Pick one with --tank."
        )
