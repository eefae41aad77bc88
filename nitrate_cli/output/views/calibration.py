"""`calibrate`: the parameters, and what each check found."""

import math

from nitrate_cli.output.result import Block, Grid, Paragraph
from nitrate_cli.rounding import significant
from nitrate_cli.tanks.calibration import Fitted
from nitrate_cli.tanks.checks import (
    FEWEST_TESTS,
    AfterChanges,
    Calibration,
    GaussianLoss,
    Predictions,
    Rivals,
)
from nitrate_cli.words import counted, listed


def calibration_view(calibration: Calibration, interval: float) -> list[Block]:
    tests, name = counted(calibration.tests, "tank test"), calibration.model.name
    rows = [_row(each) for each in calibration.parameters]
    return [
        Paragraph(f"The {name} model, checked on {tests}.", "lead"),
        *findings(calibration),
        Grid(("Parameter", "Value", f"{interval:.0%} range", "Meaning"), rows, "<>><"),
        *(Paragraph(text, "aside") for text in untold(calibration)),
    ]


def untold(calibration: Calibration) -> list[str]:
    names = [each.name for each in calibration.parameters if not each.told]
    if not names:
        return []
    return [f"The log is too short to tell {listed(names, 'or')} much better than the prior did."]


def findings(calibration: Calibration) -> list[Paragraph]:
    adaptive, grows = calibration.model.adaptive, calibration.noise_grows
    remedy = "" if adaptive else " The adaptive model allows for that."
    found = [
        (_predictions(calibration.predictions), calibration.predictions.fired),
        (
            "Noise: "
            + _verdict(grows, "it grows with the level", "it does not grow with the level",
                       "whether it grows with the level") + remedy * grows.fired,
            grows.refuted if adaptive else grows.fired,
        ),
        (
            "Boundaries: "
            + _verdict(calibration.arithmetic_boundaries,
                       "arithmetic ones fit better than the geometric ones in use",
                       "geometric ones fit better than arithmetic ones",
                       "geometric from arithmetic ones"),
            calibration.arithmetic_boundaries.fired,
        ),
        (
            "Rate: "
            + _verdict(calibration.rate_drifts, "it is drifting, and the model follows it",
                       "it has been steady", "whether it is drifting"),
            False,
        ),
        (_after_changes(calibration.after_changes), calibration.after_changes.fired),
    ]  # fmt: skip
    if loss := calibration.gaussian_loss:
        found.append((_gaussian_loss(loss), loss.fired))
    return [Paragraph(text, "warning" if worrying else "plain") for text, worrying in found]


def _predictions(found: Predictions) -> str:
    if len(found.ranks) < FEWEST_TESTS:
        return f"Predictions: too few tests to check; it takes {FEWEST_TESTS + 1}."
    if not found.fired:
        verdict = "no sign that the chances given to each reading are off"
    elif abs(found.bias) > abs(found.overreach):
        side = "higher" if found.bias > 0 else "lower"
        verdict = f"not calibrated, as readings run {side} than predicted"
    else:
        width = "narrow" if found.overreach > 0 else "wide"
        verdict = f"not calibrated, as the ranges are too {width}"
    score = f"The log score is {found.log_score:.2f}"
    if found.log_score != found.basic_log_score:
        score += f", against the basic model's {found.basic_log_score:.2f}"
    return f"Predictions: {verdict}. {score} (higher is better)."


def _verdict(rivals: Rivals, yes: str, no: str, question: str) -> str:
    if rivals.support is None:
        return "no reading here depends on them."
    if not (rivals.fired or rivals.refuted):
        return f"the log cannot tell {question}."
    factor = abs(rivals.support)
    odds = "over 1,000" if factor > math.log(1000) else significant(math.exp(factor), 1)
    return f"{yes if rivals.fired else no} (odds of {odds} to 1)."


def _after_changes(found: AfterChanges) -> str:
    if found.score is None:
        return "Water changes: too few, or too regular, to check their effect."
    if not found.fired:
        return "Water changes: errors do not follow them."
    side, less = ("higher", "less") if found.score > 0 else ("lower", "more")
    return (
        f"Water changes: readings after them run {side} than predicted, so they remove {less} "
        "than the log says. Check the water height and volume, and test the tap."
    )


def _gaussian_loss(loss: GaussianLoss) -> str:
    return (
        f"Approximation: the Gaussian loses {'enough to matter' if loss.fired else 'little'}. "
        f"Against {loss.particles:,} particles, its mean is off by {loss.median:.2f} sd at the "
        f"median and {loss.worst:.2f} sd at worst."
    )


def _row(each: Fitted) -> list[str]:
    value, low, high = (significant(number, 2) for number in (each.value, each.low, each.high))
    return [each.name, value, "pinned" if each.pinned else f"{low} to {high}", each.meaning]
