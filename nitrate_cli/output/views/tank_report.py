"""A tank's part of the report page."""

from nitrate_cli.api.tank_results import TankForecast, TankPlan
from nitrate_cli.output.page import Chart, Section
from nitrate_cli.output.plots import forecast_panels
from nitrate_cli.output.views.forecast import forecast_grid
from nitrate_cli.output.views.plan import plan_view


def tank_section(plan: TankPlan, ahead: TankForecast) -> Section:
    chart = Chart("Recent tests, and the nitrate forecast with its range", forecast_panels(ahead))
    return Section(plan.name, [*plan_view(plan), chart, forecast_grid(ahead)])
