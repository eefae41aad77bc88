"""`baseline-ml`: scores, predictions and the winner."""

from collections.abc import Sequence

import numpy as np

from nitrate_cli.output.cells import shortened
from nitrate_cli.output.result import Block, Columns, Grid, Paragraph
from nitrate_cli.ponds.baseline import Design, Predictions
from nitrate_cli.ponds.scores import SIGNIFICANCE, Score, score, verdict
from nitrate_cli.rounding import significant
from nitrate_cli.tables.dates import iso_text


def score_columns(everything: Sequence[Predictions]) -> Columns:
    return dict(zip(Score._fields, zip(*map(score, everything), strict=True), strict=True))


def prediction_columns(everything: Sequence[Predictions]) -> Columns:
    dates = [
        iso_text(when, each.task.timed)
        for each in everything
        for when in each.task.times[each.rows]
    ]
    predicted, low, high = np.hstack([each.band for each in everything]).tolist()
    return {
        "date": dates,
        "variable": [each.task.variable for each in everything for _ in each.rows],
        "model": [each.model for each in everything for _ in each.rows],
        "observed": np.concatenate([each.task.target[each.rows] for each in everything]).tolist(),
        "predicted": predicted,
        "low": low,
        "high": high,
    }


def prediction_view(everything: Sequence[Predictions]) -> list[Block]:
    columns = prediction_columns(everything)
    rows = [
        [str(day), shortened(str(variable), 20), str(model), *(significant(n) for n in numbers[:2])]
        for day, variable, model, *numbers in zip(*columns.values(), strict=True)
    ]
    headers = ("Date", "Variable", "Model", "Observed", "Predicted")
    return [Grid(headers, rows, "<<<>>"), *conclusion(everything)]


def score_view(everything: Sequence[Predictions], design: Design) -> list[Block]:
    scores = [score(each) for each in everything]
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
    return [
        Paragraph(f"{method} * marks the lowest MAE.", "aside"),
        Grid(("Variable", "Model", "n", "MAE", "RMSE", "NRMSE", "R²"), rows, "<<>>>>>"),
        *conclusion(everything),
    ]


def conclusion(everything: Sequence[Predictions]) -> list[Paragraph]:
    if (found := verdict(everything)) is None:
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
