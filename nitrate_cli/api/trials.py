"""A change, a dose or a holiday that a keeper wants to try, as typed into a form."""

from typing import NamedTuple

from nitrate_cli.api.collection import Place
from nitrate_cli.api.logbook import Logbook
from nitrate_cli.api.tank_results import TankForecast, TankPlan
from nitrate_cli.errors import Code, OptionError, quoted, refusal
from nitrate_cli.tables.numbers import is_number

_DAYS_SHOWN = 28


class Trial(NamedTuple):
    change: str = ""  # made on the day asked about; a bare number is a percentage
    every: str = ""
    dose: str = ""
    away: str = ""


class Tried(NamedTuple):
    forecast: TankForecast
    safe_share: float  # the most that may still be changed on the first day


def tried(place: Place, trial: Trial) -> Tried | TankPlan:
    log, (change, every, dose, away) = place.source, (text.strip() for text in trial)
    if not isinstance(log, Logbook) or (status := place.status()).nitrate is None:
        what, remedy = "there is no recent nitrate test to work from.", "Log one first."
        raise refusal(place.file, what, remedy, code=Code.MISSING)
    if away:
        return log.plan(tank=place.tank, away=_days("away", away), skip_unread=True)[0]
    forecast = log.forecast(
        _DAYS_SHOWN,
        tank=place.tank,
        change=change + "%" * is_number(change) or None,
        on=[status.day] if change else [],
        every=_days("every", every) if change and every else None,
        dose=dose or None,
        skip_unread=True,
    )[0]
    return Tried(forecast, forecast.answer.pace.room(status.day))


def _days(option: str, text: str) -> int:
    if not text.isdecimal() or len(text) > 6:
        raise OptionError(option, f"{quoted(text)} is not a number of days.", "Write it as in 7.")
    return int(text)
