"""`filter`: a row for each entry."""

import math

from nitrate_cli.api.tank_results import TankTrack
from nitrate_cli.inference.filter import Flag
from nitrate_cli.output.cells import shortened
from nitrate_cli.output.result import Block, Grid, Paragraph
from nitrate_cli.output.views.answer import answer_view
from nitrate_cli.rounding import decimals_for, estimate_and_range, rounded
from nitrate_cli.tables.dates import iso_text
from nitrate_cli.tanks.track import Track

_SHORT_EVENTS = {"tank test": "test", "water change": "change", "stock change": "stock"}
_MARKS = {Flag.NONE: "", Flag.SUSPECT: " ?", Flag.JUMP: " !"}
_MEANINGS = {Flag.SUSPECT: "? marks a suspect test.", Flag.JUMP: "! marks a real jump."}


def track_view(found: TankTrack, shown: int | None) -> list[Block]:
    """The answer, then the last `shown` rows, or all of them."""
    total, interval = len(found.tank.entries), found.interval
    shown = shown or total
    track = found.ending(shown)
    positions = range(len(track.entries))[-shown:]
    headers = ("Date", "Event", "Value", "Expected", "Nitrate", f"{interval:.0%} range", "Net rate")
    notes = [
        "Nitrate is in ppm just after each entry, and the rate in ppm a week.",
        *(text for flag, text in _MEANINGS.items() if flag in track.flags[-shown:]),
    ]
    if total > shown:
        notes.append(f"These are the last {shown} of {total:,} entries; --all shows the rest.")
    widths = track.nitrate.usual_width, track.rate.usual_width
    rows = [_row(track, at, *widths) for at in positions]
    return [
        *answer_view(found.latest),
        Grid(headers, rows, "<<>>>>>"),
        Paragraph(" ".join(notes), "aside"),
    ]


def _row(track: Track, at: int, nitrate_width: float, rate_width: float) -> list[str]:
    entry, expected = track.entries[at], track.expected[at]
    return [
        iso_text(entry.when),
        _SHORT_EVENTS.get(entry.event, entry.event),
        shortened(entry.text, 12) + _MARKS[track.flags[at]],
        "" if math.isnan(expected) else rounded(expected, decimals_for(nitrate_width)),
        *estimate_and_range(*track.nitrate.at(at), nitrate_width),
        rounded(track.rate.value[at], decimals_for(rate_width)),
    ]
