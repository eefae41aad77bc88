"""`pond estimate`: measurements, and estimates marked as such."""

import numpy as np

from nitrate_cli.output.cells import shortened
from nitrate_cli.output.result import Block, Grid, Paragraph
from nitrate_cli.ponds.estimate import FEWEST_ROWS, Estimates
from nitrate_cli.rounding import estimate_and_range
from nitrate_cli.tables.dates import iso_text
from nitrate_cli.words import counted

_ROWS_SHOWN = 30


def estimate_view(found: Estimates, interval: float) -> list[Block]:
    if not found.skill:
        return [Paragraph("Every variable was measured on every row: nothing to estimate.", "lead")]
    pond, cells = found.pond, np.argwhere(~np.isnan(found.band[0]))
    gaps = counted(int(pond.frame.isna().to_numpy().sum()), "empty cell")
    blocks: list[Block] = [
        Paragraph(f"Estimated {len(cells):,} of {gaps}. These are not measurements.", "lead"),
        *map(Paragraph, declined(found)),
    ]
    rows = [
        [
            iso_text(pond.times[row], pond.timed),
            shortened(pond.variables[column], 28),
            *estimate_and_range(*found.band[:, row, column]),
        ]
        for row, column in cells[-_ROWS_SHOWN:]
    ]
    if rows:
        blocks.append(Grid(("Date", "Variable", "Estimate", f"{interval:.0%} range"), rows, "<<>>"))
    if len(cells) > _ROWS_SHOWN:
        blocks.append(
            Paragraph(f"These are the last {_ROWS_SHOWN}. --format csv has them all.", "aside")
        )
    return blocks


def declined(found: Estimates) -> list[str]:
    left = (found.pond.frame.isna() & np.isnan(found.band[0])).sum()
    return [
        f"Declined {counted(int(left[variable]), 'cell')} of {variable}: "
        + (
            f"it takes {FEWEST_ROWS} measurements to learn from."
            if np.isnan(skill)
            else "what was measured there tells it no better than its mean."
        )
        for variable, skill in found.skill.items()
        if left[variable]
    ]
