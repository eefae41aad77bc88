"""`add` and `undo`: what was written or removed, then the new answer."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePath

from nitrate_cli.api.editing import Edit
from nitrate_cli.logbook.writing.listing import Logged
from nitrate_cli.output.result import Paragraph
from nitrate_cli.output.views.status import danger_view, status_view
from nitrate_cli.tanks.status import Status
from nitrate_cli.words import listed


def edit_view(edit: Edit, statuses: Sequence[Status]) -> list[Paragraph]:
    """A removal, or an edit for every tank, is followed only by any dangers."""
    done = [
        *_receipts("Removed from", edit.removed),
        *_receipts("Created" if edit.created else "Added to", edit.entries),
    ]
    if len(statuses) == 1:
        return done + (danger_view if edit.removed else status_view)(statuses[0])
    return done + [
        each._replace(text=f"{status.tank}: {each.text}")
        for status in statuses
        for each in danger_view(status)
    ]


def _is_named_after(tank: str, file: str) -> bool:
    return PurePath(file).name.startswith(f"{tank}.") or PurePath(file).name == tank


def _receipts(verb: str, entries: Sequence[Logged]) -> list[Paragraph]:
    said = []
    for (file, tank, date), group in groupby(entries, key=lambda e: (e.file, e.tank, e.date)):
        together = list(group)
        what = listed(f"{entry.event} {entry.value}".strip() for entry in together)
        whose = f" for {tank}" if tank and not _is_named_after(tank, file) else ""
        when = f", on {date}" if date else ""
        notes = "".join(f' Note: "{n}"' for n in dict.fromkeys(e.note for e in together) if n)
        said.append(Paragraph(f"{verb} {file}: {what}{whose}{when}.{notes}"))
    return said
