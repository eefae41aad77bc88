"""`kits`: the built-in charts and meters."""

from nitrate_cli.logbook.kits import KITS
from nitrate_cli.model.kit import NO3_PER_NITROGEN, Kit
from nitrate_cli.output.result import Block, Columns, Grid, Paragraph


def kit_columns() -> Columns:
    return {
        "kit": [kit.name for kit in KITS],
        "description": [kit.description for kit in KITS],
        "readings": [_readings(kit) for kit in KITS],
    }


def kit_view() -> list[Block]:
    rows = [(kit.name, kit.description, _readings(kit)) for kit in KITS]
    return [
        Grid(("Kit", "What it is", "Readings, ppm"), rows, "<<<"),
        Paragraph(
            'Name one in a "kit" row or with --kit. For any other chart, list its labels: '
            '"0 10 25 50 100". Add "as N" if it reads nitrate-nitrogen, of which 1 ppm is '
            f"{NO3_PER_NITROGEN} ppm of NO3.",
            "aside",
        ),
    ]


def _readings(kit: Kit) -> str:
    return kit.chart or ("any number" if kit.top == float("inf") else f"any number to {kit.top:g}")
