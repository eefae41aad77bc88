import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import KindOption, TableChoices
from nitrate_cli.cli.streams import OutputChoices, notify
from nitrate_cli.cli.tank_options import LogChoices, ModelChoices
from nitrate_cli.errors import InputError
from nitrate_cli.output.result import Result

if TYPE_CHECKING:
    from nitrate_cli.api.editing import Edit
    from nitrate_cli.api.logbook import Logbook
    from nitrate_cli.api.pond import PondTable


def add(
    log: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A logbook or a pond table. It is created if missing."),
    ],
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="ENTRY",
            help="EVENT VALUE, or several as EVENT=VALUE. An event is tank, tap, change, dose, "
            "top-up, stock-change, note, closed, a parameter such as ammonia, or a setting such "
            "as kit, volume or limit.",
        ),
    ],
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    when: Annotated[
        str | None,
        typer.Option(
            "--date", metavar="DATE", help='As in yesterday or "2026-03-14 18:30". Now by default.'
        ),
    ] = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="A remark to keep with it.")] = "",
    new_tank: Annotated[
        bool, typer.Option("--new-tank", help="--tank is a new name, however like another.")
    ] = False,
    new_columns: Annotated[
        bool, typer.Option("--new-columns", help="Add any column that the entry needs.")
    ] = False,
    kind: KindOption = None,
) -> None:
    """Add entries to a logbook or a row to a pond table, and show the new answer."""
    from nitrate_cli.api.editing import NewEntry
    from nitrate_cli.api.kinds import open_source

    refuse_standard_input(log)
    if unknown := [word for word in (str(log), *words) if re.match(r"--|-[a-z]", word)]:
        raise typer.BadParameter(f"there is no option {unknown[0]}.")
    given = table._replace(tank=None).keywords() | reading.keywords() | models.keywords()
    source = open_source(log, kind, **given)
    entries = [
        NewEntry(event, value, when, "" if position else note, table.tank)
        for position, (event, value) in enumerate(_events_and_values(words))
    ]
    try:
        edit = source.add_all(entries, new_tank=new_tank, new_columns=new_columns)
    except InputError as error:
        error.closing = error.closing or "Nothing was added."
        raise
    show(edit, source)


def refuse_standard_input(log: Path) -> None:
    if str(log) == "-":
        raise typer.BadParameter("only a file can be changed.", param_hint="FILE")


def show(edit: "Edit", source: "Logbook | PondTable") -> None:
    """The edit is made, so no trouble with the answer may pass for a failure to make it."""
    from nitrate_cli.logbook.settings_file import is_settings_file
    from nitrate_cli.output.views.added import edit_view

    statuses, notices = [], list(edit.notices)
    try:
        if not is_settings_file(source.path):  # which alone is no tank
            found = source.status(tank=next(iter(edit.tanks), None) or None)
            statuses, notices = list(found), [*notices, *found.notices]
    except InputError as error:
        notices += [] if edit.removed else error.lines()
    OutputChoices().emit([Result(None, dict, lambda: edit_view(edit, statuses))])
    notify(notices)


def _events_and_values(words: list[str]) -> list[tuple[str, str]]:
    """Unquoted, `water change 9 cm` arrives as four words, and `volume=120 L` as two."""
    from nitrate_cli.logbook.events import Event, event_named

    joined: list[str] = []
    for word in words:
        if joined and f"{joined[-1]} {word.partition('=')[0]}".lower() in list(Event):
            word = f"{joined.pop()} {word}"
        joined.append(word)
    if "=" not in joined[0]:
        in_two = len(words) > 1 and words[1].isalpha() and event_named(" ".join(words[:2]))
        return [(" ".join(words[: 2 if in_two else 1]), " ".join(words[2 if in_two else 1 :]))]
    found: list[tuple[str, str]] = []
    for word in joined:
        name, equals, value = word.partition("=")
        if not found or (equals and name[:1].isalpha()):
            found.append((name, value))
        else:
            found[-1] = found[-1][0], f"{found[-1][1]} {word}"
    return found


# A negative reading should be refused as one, not as an unknown option.
app = command(add, "nitrate add tank.csv nitrate=20 ammonia=0", ignore_unknown_options=True)
