"""An option that an entry depends on is stored with it, so that the log reads the same without."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.amounts import Measure, unit_in
from nitrate_cli.logbook.events import REFILLS, SETTINGS, Event
from nitrate_cli.logbook.values import parse_value
from nitrate_cli.logbook.writing.new_row import Wanted
from nitrate_cli.logbook.writing.snapshot import Snapshot
from nitrate_cli.logbook.writing.spelling import event_of, spelled

_SIZES = {Event.VOLUME: Measure.VOLUME, Event.WATER_HEIGHT: Measure.LENGTH}


def settings_to_store(
    overrides: Mapping[Event, str], entries: Sequence[Wanted], log: Snapshot, is_new: bool
) -> Iterator[Wanted]:
    """A new log keeps them all. It raises CellError where the log states something else."""
    for event, text in overrides.items():
        seen = {entry.tank for entry in entries if entry.event == event}
        for entry in sorted(entries, key=lambda entry: entry.when):
            if entry.tank in seen or entry.kit or not (is_new or _depends_on(entry, event)):
                continue
            seen.add(entry.tank)
            stated = _stated(event, entry, log)
            if stated is None:
                yield Wanted(event, spelled(event, text), entry.when, entry.timed, tank=entry.tank)
            elif not _says_the_same(event, stated, text):
                option = event.replace(" ", "-")
                raise CellError(
                    f"the log's {event} is {quoted(stated)}, so the entry would not read back as "
                    f"--{option} {quoted(text)} has it.",
                    f'Leave the option out, or change the setting: add "{option}={text}".',
                    Code.CONFLICT,
                    event.name.lower(),
                )


def _depends_on(entry: Wanted, setting: Event) -> bool:
    if entry.event not in SETTINGS[setting]:
        return False
    if setting not in _SIZES:
        return True
    if entry.event not in REFILLS:
        return "ppm" not in entry.value.lower()
    unit = unit_in(entry.value.lstrip("~0123456789.,").partition(" every ")[0])
    return unit.measure is _SIZES[setting] if unit else any(map(str.isdigit, entry.value))


def _stated(event: Event, entry: Wanted, log: Snapshot) -> str | None:
    """The first size also covers earlier rows."""
    found = sorted(
        (place.when.date(), line, sheet.rows[line].cell(sheet.roles.value))
        for sheet in log.sheets.values()
        for line, place in sheet.places.items()
        if place.tank in ("", entry.tank)
        and sheet.roles.is_long
        and event_of(sheet.rows[line].cell(sheet.roles.event)) == event
    )
    held = [text for day, _, text in found if day <= entry.when.date()]
    return held[-1] if held else found[0][2] if found and event in _SIZES else None


def _says_the_same(event: Event, stated: str, given: str) -> bool:
    with suppress(CellError):
        return parse_value(event, stated) == parse_value(event, given)
    return False
