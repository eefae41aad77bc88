"""What the pages show of each tank and pond: one at a time, or all at once for `report`."""

from collections import defaultdict
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from nitrate_cli.api.collection import Collection, Place
from nitrate_cli.api.logbook import Logbook
from nitrate_cli.api.options import ALERT_RISK, INTERVAL, RISK
from nitrate_cli.api.overview import TankOverview, tank_overview
from nitrate_cli.logbook.writing.listing import Logged
from nitrate_cli.tables.names import name_key
from nitrate_cli.tanks.status import Status

if TYPE_CHECKING:
    from nitrate_cli.api.pond_results import PondAhead

_ENTRIES_SHOWN, _ENTRIES_SEARCHED = 40, 200  # for each tank


class Unread(NamedTuple):
    """A file, or rows of one, that no tank could be read from."""

    status: Status


Overview: TypeAlias = "TankOverview | PondAhead | Unread"


class Terms(NamedTuple):
    days: int | None = None
    risk: float | None = None  # that a tank's advice accepts, or at which a pond alerts
    interval: float = INTERVAL
    seed: int = 0


class Part(NamedTuple):
    overview: Overview
    entries: list[Logged]  # newest first


class Report(NamedTuple):
    parts: list[Part]  # the most urgent first
    notices: list[str]


def overview(place: Place, terms: Terms = Terms()) -> Overview:  # noqa: B008
    (source, tank), (days, risk, interval, seed) = place, terms
    if isinstance(source, Logbook):
        return tank_overview(source, tank, days, risk or RISK, interval, seed)
    risk = risk or ALERT_RISK
    return source.forecast(
        days, tank=tank, risk=risk, interval=interval, seed=seed, skip_unread=True
    )[0]


def report(collection: Collection, terms: Terms) -> Report:
    """Whatever cannot be read is a part too, unless nothing at all can."""
    parts = []
    if len(collection.paths) == 1:
        collection.source()  # refused here, since standard input cannot be read a second time
    for file in collection.files():
        places = collection.places(file)
        entries = _latest_entries(places)
        parts += [Part(overview(place, terms), entries[name_key(place.tank)]) for place in places]
    if not parts:
        collection.require_readable()
    shown = {(part.overview.status.file, part.overview.status.tank) for part in parts}
    statuses = collection.status(risk=terms.risk or RISK, interval=terms.interval)
    parts += [Part(Unread(each), []) for each in statuses if (each.file, each.tank) not in shown]
    return Report(sorted(parts, key=lambda part: part.overview.status.rank), statuses.notices)


def _latest_entries(places: list[Place]) -> dict[str, list[Logged]]:
    """Of one file, which is listed only once however many tanks it has."""
    found: dict[str, list[Logged]] = defaultdict(list)
    if not places:
        return found
    source = places[0].source
    as_of = source.day(None)
    for entry in source.entries(most=None if as_of else _ENTRIES_SEARCHED * len(places)):
        own = found[name_key(entry.tank)]
        if len(own) < _ENTRIES_SHOWN and not (as_of and entry.when and entry.when.date() > as_of):
            own.append(entry)
    return found
