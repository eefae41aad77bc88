"""All that a page shows of one tank."""

from typing import NamedTuple

import numpy as np

from nitrate_cli.api.logbook import Logbook
from nitrate_cli.api.options import INTERVAL, RISK
from nitrate_cli.api.tank_results import TankForecast, TankPlan
from nitrate_cli.logbook.entries import Measurement
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.tanks.answer import Answer
from nitrate_cli.tanks.checks import AfterChanges, Predictions, quick_checks
from nitrate_cli.tanks.limits import limits_of, readings_of, side_of
from nitrate_cli.tanks.status import Status


class Series(NamedTuple):
    """The readings of a parameter other than nitrate."""

    parameter: Parameter
    readings: list[Measurement]  # oldest first, and never empty
    limit: Limit | None

    @property
    def side(self) -> int:
        """+1 if the latest is above the limit, −1 if below it, or else 0."""
        latest = self.readings[-1]
        return side_of(latest.value or 0, self.limit, latest.bound) if self.limit else 0


class TankOverview(NamedTuple):
    status: Status
    answer: Answer
    others: list[Series]
    # These are None for a tank that is closed, or has no test recent enough to go by.
    plan: TankPlan | None = None
    forecast: TankForecast | None = None
    checks: tuple[Predictions, AfterChanges] | None = None


def tank_overview(
    log: Logbook,
    tank: str,
    days: int | None = None,
    risk: float = RISK,
    interval: float = INTERVAL,
    seed: int = 0,
) -> TankOverview:
    status = log.status(tank=tank, risk=risk, interval=interval)[0]
    if status.nitrate is None:
        answer = log.answer(tank=tank)[0]
        return TankOverview(status, answer, _others(answer))
    plan = log.plan(tank=tank, risk=risk, interval=interval, skip_unread=True)[0]
    forecast = log.forecast(days, tank=tank, interval=interval, skip_unread=True)[0]
    checks = quick_checks(plan.answer.tank, log.model, np.random.default_rng(seed))
    return TankOverview(plan.status, plan.answer, _others(plan.answer), plan, forecast, checks)


def _others(answer: Answer) -> list[Series]:
    limits = limits_of(answer.tank, answer.status.day)
    return [
        Series(parameter, readings, limits.get(parameter))
        for parameter in Parameter
        if (readings := readings_of(answer.tank, parameter))
    ]
