"""`baseline-ml`: scores, predictions and the winner."""

import numpy as np

from nitrate_cli.api.pond_baseline import Scored
from nitrate_cli.output.cells import shortened
from nitrate_cli.output.result import Block, Grid, Paragraph
from nitrate_cli.ponds.scores import SIGNIFICANCE
from nitrate_cli.rounding import significant


def prediction_view(contest: Scored) -> list[Block]:
    columns = contest.prediction_columns()
    rows = [
        [str(day), shortened(str(variable), 20), str(model), *(significant(n) for n in numbers[:2])]
        for day, variable, model, *numbers in zip(*columns.values(), strict=True)
    ]
    headers = ("Date", "Variable", "Model", "Observed", "Predicted")
    return [Grid(headers, rows, "<<<>>"), *conclusion(contest)]


def score_view(contest: Scored) -> list[Block]:
    scores, design = contest.scores, contest.design
    rows = []
    for each in scores:
        best = min(other.mae for other in scores if other.variable == each.variable)
        rows.append(
            [
                shortened(each.variable, 27) if each.model == design.models[0] else "",
                each.model + " *" * (each.mae == best and len(design.models) > 1),
                f"{each.n}",
                significant(each.mae),
                significant(each.rmse),
                "" if np.isnan(each.nrmse) else f"{each.nrmse:.0%}",
                "" if np.isnan(each.r2) else f"{max(each.r2, -99):.2f}",
            ]
        )
    method = (
        f"Walking forward from row {design.warm_up + 1}: no model sees a later row."
        if design.walk_forward
        else f"The mean of {design.runs} random splits, in which the learners train on the future."
    )
    method += f" Each forecast is {design.ahead} rows ahead." * (design.ahead > 1)
    return [
        Paragraph(f"{method} * marks the lowest MAE.", "aside"),
        Grid(("Variable", "Model", "n", "MAE", "RMSE", "NRMSE", "R²"), rows, "<<>>>>>"),
        *conclusion(contest),
    ]


def conclusion(contest: Scored) -> list[Paragraph]:
    if (found := contest.verdict) is None:
        return []
    if found.margin < 1e-6:
        return [Paragraph(f"No model won: {found.winner} and {found.runner_up} tie.", "lead")]
    noise = "more than noise" if found.p_value < SIGNIFICANCE else "within the noise"
    p_value = "p < 0.001" if found.p_value < 0.001 else f"p = {found.p_value:.2g}"
    text = (
        f"{found.winner} won, with an MAE {found.margin:.1%} below that of {found.runner_up}. "
        f"The margin is {noise} ({p_value})."
    )
    return [Paragraph(text, "lead")]
