"""A tank's settings as a form holds them, and the entries that would state them."""

from collections.abc import Mapping
from math import inf
from typing import NamedTuple

from nitrate_cli.api.collection import Collection, Place
from nitrate_cli.api.editing import NewEntry
from nitrate_cli.errors import Code, quoted, refusal
from nitrate_cli.logbook.events import SETTINGS, Event
from nitrate_cli.logbook.kits import KITS as KITS
from nitrate_cli.logbook.limits import Limit, NamedLimit, parse_limit
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.rounding import significant
from nitrate_cli.tables.names import same_name
from nitrate_cli.tanks.status import Kind


class Stated(NamedTuple):
    settings: dict[str, str]  # as written, by event
    limits: dict[str, str]  # of anything but nitrate, by its name and without it


def stated(place: Place) -> Stated:
    """The latest of each, unless an option stands in for it."""
    found = Stated({}, {})
    for entry in reversed(place.source.entries(place.tank)):
        if entry.problem or entry.event not in SETTINGS:
            continue
        if entry.event == Event.LIMIT and isinstance(named := parse_limit(entry.value), NamedLimit):
            found.limits[named.name] = _as_typed(named.limit, named.name)
        else:
            found.settings[entry.event] = entry.value
    found.settings.update(place.source.overrides.items())
    return found


def stating(place: Place, new: Stated) -> list[NewEntry]:
    if emptied := [name for part in new for name, value in part.items() if not value]:
        what = f"the {emptied[0]} setting cannot be emptied here."
        remedy = "Give another, or remove its entry under History."
        raise refusal(place.file, what, remedy, code=Code.MISSING, field="value")
    if "" in new.limits:  # a bare number would be taken for nitrate's
        what, remedy = "the new limit does not say what it is of.", "Pick that too."
        raise refusal(place.file, what, remedy, code=Code.MISSING, field="value")
    limits = [(Event.LIMIT, f"{name} {value}") for name, value in new.limits.items()]
    return [NewEntry(e, value, tank=place.tank) for e, value in (*new.settings.items(), *limits)]


def files_with_room(collection: Collection) -> tuple[list[str], list[str]]:
    """The logbooks and the pond tables that can take another tank or pond, new files first."""
    new = filter(collection.is_new, collection.files())
    files = dict.fromkeys([*new, *(place.file for place in collection.places())])
    sources = [source for source in map(collection.source, files) if not source.read_only]
    return (
        [source.name for source in sources if source.kind is Kind.LOGBOOK],
        [source.name for source in sources if source.kind is Kind.POND],
    )


def first_entries(
    collection: Collection, file: str, name: str, settings: Mapping[str, str]
) -> list[NewEntry]:
    """Those that start a tank, which must have a name of its own."""
    if not name.strip():
        raise refusal(file, "it has no name.", "Give it one.", None, Code.MISSING, "tank")
    if any(same_name(place.tank, name) for place in collection.places(file)):
        what, remedy = f"the name {quoted(name)} is taken already.", "Choose another name."
        raise refusal(file, what, remedy, None, Code.CONFLICT, "tank")
    entries = [NewEntry(event, value, tank=name) for event, value in settings.items() if value]
    if not entries and collection.source(file).kind is Kind.POND:
        what, remedy = "a pond starts with a measurement.", "Fill in at least one."
        raise refusal(file, what, remedy, None, Code.MISSING, "value")
    return entries or [NewEntry(Event.NOTE, "Set up", tank=name)]


def _as_typed(limit: Limit | None, name: str) -> str:
    if limit is None:
        return "none"
    unit = f" {Parameter(name).unit}".rstrip() if isinstance(name, Parameter) else ""
    if limit.high == inf:
        return f"min {significant(limit.low, 4)}{unit}"
    start = "max" if limit.low is None else f"{significant(limit.low, 4)} to"
    return f"{start} {significant(limit.high, 4)}{unit}"
