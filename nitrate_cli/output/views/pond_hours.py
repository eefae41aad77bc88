"""`pond hours`: when to measure."""

from nitrate_cli.output.cells import shortened
from nitrate_cli.output.result import Block, Grid, Paragraph
from nitrate_cli.ponds.hours import BestHours
from nitrate_cli.rounding import significant


def hours_view(best: BestHours) -> list[Block]:
    rows = [
        [
            shortened(cycle.variable, 30),
            f"{cycle.lowest_hour:02}:00",
            f"{cycle.highest_hour:02}:00",
            significant(cycle.swing),
            f"{cycle.regularity:.0%}",
            f"{cycle.caught:.0%}",
        ]
        for cycle in best.cycles
    ]
    return [
        Paragraph(f"Measure at {best.first:02}:00 and {best.second:02}:00.", "lead"),
        Grid(("Variable", "Lowest", "Highest", "Swing", "Regular", "Caught"), rows, "<>>>>>"),
        Paragraph(
            "Regular is how much of a variable's movement is a daily cycle. Caught is how much of "
            "its daily swing lies between those two hours.",
            "aside",
        ),
    ]
