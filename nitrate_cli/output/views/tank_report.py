"""A tank's part of the report page."""

import numpy as np

from nitrate_cli.model.parameters import Model
from nitrate_cli.output.page import Chart, Section
from nitrate_cli.output.plots import forecast_panels, track_panels
from nitrate_cli.output.result import Paragraph
from nitrate_cli.output.views.alert import alert_text
from nitrate_cli.output.views.answer import answer
from nitrate_cli.output.views.calibration import findings
from nitrate_cli.output.views.forecast import forecast_grid, next_test, vagueness
from nitrate_cli.output.views.plan import next_steps, routines
from nitrate_cli.tanks.alert import AtRisk, troubles
from nitrate_cli.tanks.checks import calibrate
from nitrate_cli.tanks.forecast import NO_CHANGES, forecast
from nitrate_cli.tanks.plan import make_plan
from nitrate_cli.tanks.standing import Standing
from nitrate_cli.tanks.track import follow

_ENTRIES_CHECKED = 500  # the checks are of the tank as it is now, and stay quick


def tank_section(
    present: Standing, model: Model, days: int, risk: float, interval: float, seed: int
) -> Section:
    tank = present.tank
    ahead, plan = forecast(present, days, interval, NO_CHANGES), make_plan(present, risk, interval)
    lately = tank._replace(name=None, entries=tank.entries[-_ENTRIES_CHECKED:])
    lately = lately if lately.tests else tank
    warnings = [
        Paragraph(alert_text(present, trouble), "warning")
        for trouble in troubles(present, ahead, risk)
        if not isinstance(trouble, AtRisk)  # the answer says that already
    ]
    blocks = [
        *answer(present, interval),
        *warnings,
        Paragraph("Plan", "heading"),
        *next_steps(present, plan),
        *routines(present, plan, interval),
        Paragraph("Forecast, if no water is changed", "heading"),
        Chart(
            "Recent tests, and the nitrate forecast with its range",
            forecast_panels(
                present._replace(tank=lately._replace(entries=tank.entries)), ahead, interval
            ),
        ),
        *next_test(present),
        *(Paragraph(text, "aside") for text in vagueness(present, ahead)),
        forecast_grid(present, ahead, interval),
        Paragraph("History, in hindsight", "heading"),
        Chart(
            "Nitrate and its net rate over the log",
            track_panels(lately, follow(lately, model, interval, smoothed=True), interval),
        ),
        Paragraph("Checks of the model", "heading"),
        *findings(calibrate(lately, model, interval, np.random.default_rng(seed))),
    ]
    return Section(tank.name, blocks)
