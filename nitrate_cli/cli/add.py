import re
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import TableChoices, parsed
from nitrate_cli.cli.streams import OutputChoices, notify
from nitrate_cli.cli.tank_options import LogChoices, ModelChoices, open_logbook
from nitrate_cli.errors import CellError, quoted, refusal
from nitrate_cli.output.result import Paragraph, Result
from nitrate_cli.tables.dates import DateOrder
from nitrate_cli.words import listed

if TYPE_CHECKING:
    from nitrate_cli.logbook.events import Event

_EVENTS = (
    "tank", "tap", "change", "dose", "top-up", "stock-change",
    "kit", "source", "water-height", "volume", "limit",
)  # fmt: skip


def add(
    log: Annotated[
        Path, typer.Argument(metavar="LOG", help="The logbook. It is created if missing.")
    ],
    event: Annotated[
        str,
        typer.Argument(
            metavar="EVENT", help=f"{listed(_EVENTS, 'or')}.", autocompletion=lambda: list(_EVENTS)
        ),
    ],
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    value: Annotated[
        list[str] | None, typer.Argument(metavar="[VALUE]", help="As in 10, 25% or 9 cm.")
    ] = None,
    when: Annotated[
        str | None,
        typer.Option(
            "--date", metavar="DATE", help='As in yesterday or "2026-03-14 18:30". Now by default.'
        ),
    ] = None,
    note: Annotated[str, typer.Option(metavar="TEXT", help="A remark to keep with it.")] = "",
) -> None:
    """Add an entry to a logbook, and show the new estimate."""
    from nitrate_cli.logbook.append import append_entry
    from nitrate_cli.logbook.new_row import NewEntry
    from nitrate_cli.output.views.status import status_view
    from nitrate_cli.tables.cells import tidy

    if str(log) == "-":
        raise typer.BadParameter("entries can only be added to a file.", param_hint="LOG")
    words = [event, *(value or ())]
    if unknown := [word for word in (str(log), *words) if re.match(r"--|-[a-z]", word)]:
        raise typer.BadParameter(f"there is no option {unknown[0]}.")
    models.chosen()
    options = reading.options(table)
    moment, timed = parsed(lambda text: _moment(text, table.date_order), when or "now", "--date")
    try:
        kind, text = _event_and_value(words)
    except CellError as error:
        raise refusal(str(log), error.what, error.remedy) from None
    entry = NewEntry(kind, text, moment, timed, tidy(note), tidy(table.tank or "") or None)
    added = append_entry(log, entry, options)

    tank = added.tank
    statuses = open_logbook(log, table, reading, models).status() if tank else []
    notify(added.notices)
    if tank and tank.name and [test.line for test, _ in tank.tests] == [added.line]:
        notify([f"This is the first test of {quoted(tank.name)}."])
    notify(
        f"The {name} holds for this run only. To keep it: nitrate add LOG {name} VALUE"
        for name in options.overrides
        if added.created
    )
    done = f"{'Created' if added.created else 'Added to'} {log}: {kind} {text}"
    view = [
        Paragraph(f"{tidy(done)}, on {moment:%Y-%m-%d}."),
        *(p for s in statuses for p in status_view(s)),
    ]
    OutputChoices().emit([Result(tank.name if tank else None, dict, lambda: view)])


def _event_and_value(words: list[str]) -> tuple["Event", str]:
    """Unquoted, `water change 9 cm` arrives as four words."""
    from nitrate_cli.logbook.events import Event, event_named, parse_event
    from nitrate_cli.logbook.rows import parse_value
    from nitrate_cli.tables.cells import tidy

    length = 2 if len(words) > 1 and words[1].isalpha() and event_named(" ".join(words[:2])) else 1
    event, value = parse_event(" ".join(words[:length])), tidy(" ".join(words[length:]))
    if not isinstance(event, Event):
        raise CellError(
            f"the event {quoted(words[0])} is not known.", f"Use {listed(_EVENTS, 'or')}."
        )
    if not value[-1:].isdigit() or value.startswith("-"):  # a header may yet supply a unit
        parse_value(event, value)
    return event, value


def _moment(text: str, order: DateOrder | None) -> tuple[datetime, bool | None]:
    from nitrate_cli.tables.dates import parse_stamp, unreadable_date

    if text.lower() in ("now", "today"):
        return datetime.now().replace(microsecond=0), None
    if text.lower() == "yesterday":
        return datetime.combine(date.today() - timedelta(1), datetime.min.time()), False
    stamp = parse_stamp(text)
    days = {
        day
        for each in ([order] if order else (DateOrder.DMY, DateOrder.MDY))
        if (day := stamp.on(each))
    }
    if not days:
        raise unreadable_date(text)
    if len(days) > 1:
        raise CellError(
            f"{quoted(text)} could be day first or month first.", "Write it as 2026-03-14."
        )
    day = days.pop()
    return (day + stamp.clock.since_midnight, True) if stamp.clock else (day, False)


# A negative reading should be refused as one, not as an unknown option.
app = command(add, "nitrate add tank.csv tank 10", ignore_unknown_options=True)
