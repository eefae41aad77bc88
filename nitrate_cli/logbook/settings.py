"""What holds for a tank from a date on."""

import re
from collections.abc import Mapping
from datetime import date
from typing import NamedTuple

from nitrate_cli.errors import CellError, quoted
from nitrate_cli.logbook.amounts import Amount, Measure
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.readings import MOST_PPM, PPM, TO
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.cells import NUMBER

_RO = r"(?:ro|r/o|ro/?di|di|distilled|osmosis|osmose|rain)(?: ?water)?"
_TAP = r"(?:tap|mains|well)(?: ?water)?"
_SOURCE = re.compile(rf"(?:(?P<percent>{NUMBER})\s*%\s*)?(?:(?P<ro>{_RO})|{_TAP})")
_LIMIT = re.compile(rf"(?:[<≤]\s*|(?P<low>{NUMBER}){TO})?(?P<high>{NUMBER}){PPM}")


class Limit(NamedTuple):
    high: float  # infinite where there is only a least
    low: float | None = None

    def __str__(self) -> str:
        return f"{self.high:g} ppm" if self.low is None else f"{self.low:g} to {self.high:g} ppm"


class StatedLimit(NamedTuple):
    limit: Limit | None  # None for "none"
    since: date


class Settings(NamedTuple):
    """Each field is named after its event."""

    kit: Kit | None = None
    source: float = 1.0  # the share of tap water in the refill; the rest is RO
    source_stated: bool = False
    water_height: Amount | None = None
    volume: Amount | None = None
    limit: Limit | None = None  # for nitrate
    limits: Mapping[str, StatedLimit] = {}  # by any other Parameter, or a pond column's name
    largest_change: float | None = None  # a share
    change_day: int | None = None  # Monday is 0

    def share_of(self, amount: Amount, event: Event) -> float:
        if amount.unit.measure is Measure.SHARE or amount.number == 0:
            return amount.size
        is_drop = amount.unit.measure is Measure.LENGTH
        whole = self.water_height if is_drop else self.volume
        name, example = (Event.WATER_HEIGHT, "36 cm") if is_drop else (Event.VOLUME, "120 L")
        if whole is None:
            raise CellError(
                f'the {event} "{amount}" needs the tank\'s {name}, which is not stated.',
                f'Add a "{name}" row, or give --{name.replace(" ", "-")} "{example}".',
            )
        if amount.size > whole.size * (1 + 1e-9):
            raise CellError(
                f'the {event} "{amount}" is {"deeper" if is_drop else "more"} than the water, '
                f"whose {name.split()[-1]} is {whole}.",
                f"Correct the {event} or the {name}.",
            )
        return min(amount.size / whole.size, 1.0)


def parse_limit(text: str) -> Limit:
    if match := _LIMIT.fullmatch(text.lower().strip()[:60]):
        low, high = (float((match[end] or "0").replace(",", ".")) for end in ("low", "high"))
        if low < high <= MOST_PPM:
            return Limit(high, low or None)
    raise CellError(
        f"the limit {quoted(text)} cannot be read.",
        'Write the most that you accept, as in 40, or a band, as in "10 to 30".',
    )


def parse_source(text: str) -> float:
    if match := _SOURCE.fullmatch(text.lower()[:60]):
        share = float((match["percent"] or "100").replace(",", ".")) / 100
        if share <= 1:
            return 1 - share if match["ro"] else share
    raise CellError(f"the source {quoted(text)} cannot be read.", 'Write tap, ro or "50% ro".')
