"""`pond importance`: what forecasts what, and which tests could go."""

import numpy as np

from nitrate_cli.output.cells import shortened
from nitrate_cli.output.result import Block, Grid, Paragraph
from nitrate_cli.ponds.importance import AFFORDABLE, Importance
from nitrate_cli.words import listed

_BAR_PER_UNIT = 30


def importance_view(found: Importance) -> list[Block]:
    names = found.variables
    edges = []
    for name, r2, weights in zip(names, found.r2, found.weights, strict=True):
        strongest = [at for at in np.argsort(-weights)[:3] if weights[at] >= 0.02]
        inputs = [
            [
                "its own past" if names[at] == name else shortened(names[at], 22),
                f"{weights[at]:.2f} {'#' * min(round(_BAR_PER_UNIT * weights[at]), 18)}",
            ]
            for at in strongest
        ] or [["nothing much", ""]]
        edges.append([shortened(name, 23), f"{r2:.2f}", *inputs[0]])
        edges += [["", "", *cells] for cells in inputs[1:]]
    drops = [
        [
            shortened(d.variable, 26),
            f"{100 * d.mean_cost:+z.1f}",
            f"{100 * d.worst_cost:+z.1f}",
            shortened(d.worst_hit, 26),
        ]
        for d in found.drops
    ]
    graph = Grid(("Variable", "R²", "Is forecast by", "Importance"), edges, "<><<")
    if not drops:
        return [graph]
    return [
        Paragraph(_advice(found), "lead"),
        graph,
        Grid(("Drop, in turn", "Mean cost", "Worst", "Hit hardest"), drops, "<>><"),
        Paragraph(
            "A cost is the rise in NRMSE, in points, with that test and those above it dropped. A "
            "variable that nothing forecasts is cheap to drop by this measure, but may still be "
            "one that kills fish. --plot draws the graph.",
            "aside",
        ),
    ]


def _advice(found: Importance) -> str:
    names = [drop.variable for drop in found.droppable]
    spare, kept = ([n for n in names if (n in found.vital) is vital] for vital in (False, True))
    if spare:
        cost = max(100 * found.droppable[-1].worst_cost, 0)
        advice = (
            f"You could drop {listed(spare)}: no variable's NRMSE would rise by more than about "
            f"{cost:.1f} points."
        )
    elif kept:
        advice = "No test can safely be dropped."
    else:
        advice = f"No test can be dropped for under {100 * AFFORDABLE:g} points of NRMSE."
    return advice + f" Forecasts could spare {listed(kept)}, but alerts cannot." * bool(kept)
