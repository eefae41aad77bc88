from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from nitrate_cli.api.options import ALERT_DAYS, ALERT_RISK
from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import (
    AlertOption,
    AlertRiskOption,
    AsOfOption,
    Format,
    PlotOption,
    TableChoices,
)
from nitrate_cli.cli.streams import (
    OutputChoices,
    check_chart_count,
    notify,
    notify_about,
    save_plot,
)
from nitrate_cli.cli.tank_options import LogArgument, LogChoices, ModelChoices, open_logbook
from nitrate_cli.errors import InputError
from nitrate_cli.output.result import Result

if TYPE_CHECKING:
    from nitrate_cli.api.tank_results import TankForecast


def _trying(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, rich_help_panel="What if")


class WhatIf(NamedTuple):
    change: Annotated[str | None, _trying("AMOUNT", 'As in 30%, "9 cm" or "40 L".')] = None
    on: Annotated[list[str] | None, _trying("DATE", "Change on this date. Repeatable.")] = None
    every: Annotated[
        int | None, _trying("DAYS", "Change this often, counting from the start or the last --on.")
    ] = None
    dose: Annotated[str | None, _trying("AMOUNT", "In place of the usual dose. 0 stops it.")] = None


def forecast(
    log: LogArgument,
    what_if: WhatIf,
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    out: OutputChoices,
    days: Annotated[int | None, typer.Option(help="How far ahead: 14, or 3 with --alert.")] = None,
    as_of: AsOfOption = None,
    alert: AlertOption = False,
    risk: AlertRiskOption = ALERT_RISK,
    plot: PlotOption = None,
) -> None:
    """Say where nitrate stands, and where it is heading."""
    from nitrate_cli.output.views.forecast import cautions, forecast_view
    from nitrate_cli.output.views.plan import assumed_limits
    from nitrate_cli.output.views.status import status_view

    out.check([log, models.params], plot)
    logbook = open_logbook(log, table, reading, models)
    tried: dict[str, Any] = what_if._asdict() | {"on": what_if.on or (), "interval": out.interval}
    if alert:
        horizon = ALERT_DAYS if days is None else days
        troubled = logbook.alerts(horizon, as_of, risk=risk, once=True, **tried)
        try:
            if plot:
                _draw(plot, logbook.forecast(horizon, as_of, skip_unread=True, **tried))
        except InputError as error:
            if not troubled:
                raise
            notify(error.lines())  # a chart that fails must not hide an alert
        if out.chosen_format is not Format.TABLE or out.output:
            for each in troubled:
                notify_about(each.name, each.status.message)
        results = [Result(a.name, a.columns, partial(status_view, a.status)) for a in troubled]
        out.alert(results, [each.status for each in troubled])
        return

    found = logbook.forecast(days, as_of, once=True, **tried)
    if plot:
        _draw(plot, found)
    if out.chosen_format is not Format.TABLE:
        for part in found:
            notify_about(part.name, *cautions(part))
        notify(assumed_limits(part.standing for part in found))
    out.emit(Result(f.name, f.columns, partial(forecast_view, f)) for f in out.in_order(found))
    notify(found.notices)


def _draw(plot: Path, found: Sequence["TankForecast"]) -> None:
    from nitrate_cli.output.plots import forecast_panels

    check_chart_count(len(found))
    save_plot(plot, map(forecast_panels, found))


app = command(forecast, "nitrate forecast tank.csv --days 21 --change 30% --every 7")
