"""Test kits, and which concentrations each reading stands for."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.readings import MOST_PPM
from nitrate_cli.model.kit import Kit, Reading
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.numbers import to_number
from nitrate_cli.words import listed

METER = Kit("meter", description="Any meter or photometer")
_SALIFERT_LOW = Kit("salifert-low", (0, 0.2, 0.5, 1, 2.5, 5, 10), "Salifert, read from the side")
KITS = (
    Kit("default", (0.5, 1, 3, 5, 15, 30, 60, 120, 200), "A nine-swatch chart", opens_below=True),
    Kit("api", (0, 5, 10, 20, 40, 80, 160), "API liquid test"),
    Kit("salifert", (0, 2, 5, 10, 25, 50, 100), "Salifert", finer=_SALIFERT_LOW),
    _SALIFERT_LOW,
    Kit("api-strips", (0, 20, 40, 80, 160, 200), "API test strips"),
    Kit("merck-strips", (0, 10, 25, 50, 100, 250, 500), "Merck test strips"),
    Kit("seachem", (0, 2, 5, 7.5, 10, 20, 30, 40, 50), "Seachem MultiTest"),
    Kit("elos", (0, 1, 2.5, 5, 10, 25), "Elos AquaTest"),
    Kit("nyos", (0, 1, 3, 5, 12, 25, 40, 65, 95, 160), "Nyos", marine=True),
    Kit("red-sea-pro", (0, 0.25, 0.5, 0.75, 1, 2, 4), "Red Sea Pro, low range", marine=True),
    Kit("red-sea-pro-x16", (0, 4, 8, 12, 16, 32, 64), "Red Sea Pro, high range", marine=True),
    # Its stated accuracy, 2 ppm plus 5%, is taken as two standard deviations.
    Kit(
        "hanna-hi782",
        description="Hanna HI782, ±2 ppm ±5%",
        top=75,
        meter_noise=(1.2, 0.035),
        marine=True,
    ),
    # With no stated accuracy to hand, this is the HI782's share on a floor scaled to its range.
    Kit(
        "hanna-hi781",
        description="Hanna HI781, low range",
        top=5,
        meter_noise=(0.08, 0.035),
        marine=True,
    ),
    METER,
)
_GUESSABLE = KITS[:3]
_BY_LETTERS = {kit.name.replace("-", ""): kit for kit in KITS}
_BY_LETTERS |= {
    short: _BY_LETTERS[name]
    for short, name in [
        ("apimaster", "api"),
        ("apistrip", "apistrips"),
        ("redsea", "redseapro"),
        ("redseax16", "redseaprox16"),
        ("hanna", "hannahi782"),
        ("hi782", "hannahi782"),
        ("hi781", "hannahi781"),
        ("merck", "merckstrips"),
        ("salifertside", "salifertlow"),
    ]
}
_AS_NITROGEN = re.compile(r"\s+\(?as (?:n|no3-n)\)?$", re.IGNORECASE)
_LABEL_GAP = re.compile(r"[,;]?\s+|[;/|]")


@lru_cache(maxsize=256)
def parse_kit(text: str) -> Kit:
    name, as_nitrogen = _AS_NITROGEN.subn("", text.strip())
    kit = _BY_LETTERS.get("".join(words_of(name))) or _chart_of(name)
    return (
        kit._replace(name=f"{kit.name} as N", as_nitrogen=True, finer=None) if as_nitrogen else kit
    )


def _chart_of(text: str) -> Kit:
    bare = text.removeprefix("<").removesuffix("ppm").strip().removesuffix("+")
    parts = _LABEL_GAP.split(bare) if _LABEL_GAP.search(bare) else bare.split(",")
    labels = tuple(label for label in map(to_number, parts) if label is not None)
    if len(labels) < max(len(parts), 3):
        names = listed((kit.name for kit in KITS), "or", len(KITS))
        raise CellError(
            f"the kit {quoted(text)} is not known.",
            f"Write {names}; or list its chart: 0 10 25 50 100.",
            Code.UNKNOWN,
        )
    if labels[0] < 0 or labels[-1] > MOST_PPM or any(a >= b for a, b in pairwise(labels)):
        raise CellError(
            f"the chart {quoted(text)} does not rise from swatch to swatch.",
            f"List its labels in order, from 0 to {MOST_PPM:,} at most: 0 10 25 50 100.",
        )
    kit = Kit("", labels, opens_below=text.startswith("<") and labels[0] > 0)
    return kit._replace(name=kit.chart)


def guess_kit(readings: Iterable[Reading]) -> Kit:
    """The chart whose labels the most readings equal, or a meter where none reaches half."""
    counts = Counter(readings)

    def matches(kit: Kit) -> int:
        labels = set(kit.labels)
        return sum(n for reading, n in counts.items() if labels.issuperset(reading.numbers))

    best = max(_GUESSABLE, key=matches)
    return best if 2 * matches(best) >= counts.total() else METER
