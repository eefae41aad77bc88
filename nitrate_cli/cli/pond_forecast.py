from functools import partial
from typing import Annotated, Any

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
from nitrate_cli.cli.pond_options import BoundChoices, EveryOption, TableArgument, open_ponds
from nitrate_cli.cli.streams import (
    OutputChoices,
    check_chart_count,
    notify,
    notify_about,
    save_plot,
)
from nitrate_cli.output.result import Result
from nitrate_cli.ponds.choices import PondModel


def forecast(
    table: TableArgument,
    bounds: BoundChoices,
    reading: TableChoices,
    out: OutputChoices,
    days: Annotated[int | None, typer.Option(help="How far ahead: 7, or 3 with --alert.")] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Forecast only this. Repeatable.")
    ] = None,
    model: Annotated[
        PondModel, typer.Option(help="Ours, or one of the paper's.")
    ] = PondModel.STATE_SPACE,
    as_of: AsOfOption = None,
    alert: AlertOption = False,
    risk: AlertRiskOption = ALERT_RISK,
    every: EveryOption = None,
    plot: PlotOption = None,
) -> None:
    """Forecast every variable a week ahead, with ranges."""
    from nitrate_cli.output.views.pond_forecast import pond_forecast_view
    from nitrate_cli.output.views.status import status_view

    out.check([table], plot)
    ponds = open_ponds(table, reading, bounds, every)
    days = ALERT_DAYS if alert and days is None else days
    asked: dict[str, Any] = {"days": days, "as_of": as_of, "only": only or (), "risk": risk}
    asked |= {"model": model, "interval": out.interval, "seed": out.seed}
    found = ponds.alerts(**asked) if alert else ponds.forecast(**asked)
    if plot:
        from nitrate_cli.output.pond_plots import pond_panels

        drawn = ponds.forecast(skip_unread=True, **asked) if alert else found
        check_chart_count(len(drawn))
        if charts := list(filter(None, map(pond_panels, drawn))):
            save_plot(plot, charts)
    if out.chosen_format is not Format.TABLE or out.output:
        for each in found:
            notify_about(each.name, *[each.status.message] * bool(each.status.alerts))
    if alert:
        results = [Result(p.name, p.columns, partial(status_view, p.status)) for p in found]
        out.alert(results, [each.status for each in found])
    else:
        shown = out.in_order(found)
        out.emit(Result(p.name, p.columns, partial(pond_forecast_view, p)) for p in shown)
        notify(found.notices)


app = command(forecast, "nitrate pond forecast pond.csv --only oxygen --days 2")
