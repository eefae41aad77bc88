from datetime import datetime, timedelta
from enum import StrEnum
from functools import partial
from typing import TYPE_CHECKING, Annotated, NamedTuple

import typer

from nitrate_cli.cli.commands import command
from nitrate_cli.cli.options import (
    AlertOption,
    AlertRiskOption,
    AsOfOption,
    Format,
    PlotOption,
    TableChoices,
)
from nitrate_cli.cli.pond_options import (
    BoundChoices,
    EveryOption,
    TableArgument,
    for_each,
    load_ponds,
)
from nitrate_cli.cli.streams import OutputChoices, check_chart_count, notify_about, save_plot
from nitrate_cli.output.result import Result
from nitrate_cli.words import listed

if TYPE_CHECKING:
    from nitrate_cli.ponds.alert import Bound, PondTrouble
    from nitrate_cli.ponds.forecast import PondForecast
    from nitrate_cli.ponds.pond import Pond


MOST_DAYS = 90


class PondModel(StrEnum):
    STATE_SPACE = "state-space"
    FOREST = "forest"
    LINEAR = "linear"
    NETWORK = "network"


class PondOutlook(NamedTuple):
    pond: "Pond"
    ahead: "PondForecast | None"  # None only for an alert on too few rows to forecast from
    troubles: "list[PondTrouble]"


class Horizon(NamedTuple):
    """What to forecast, for `pond forecast` and `report` alike."""

    bounds: "list[Bound]"
    days: int
    interval: float
    as_of: datetime | None = None
    every: timedelta | None = None
    risk: float = 0.5
    model: str = PondModel.STATE_SPACE
    seed: int = 0
    alert: bool = False
    quiet: bool = False

    def outlook(self, pond: "Pond") -> PondOutlook:
        from nitrate_cli.ponds import forecast
        from nitrate_cli.ponds.alert import pond_troubles

        now = forecast.now_or(self.as_of.date() if self.as_of else None)
        modelled, start, notices = forecast.for_modelling(pond, self.every), now, []
        if self.every is None and modelled is not pond:
            notices.append("The rows are averaged by the hour. --every changes that.")
        last = pond.times[-1]
        asked_for = self.as_of and not self.alert and now - last <= timedelta(MOST_DAYS)
        if forecast.is_too_old(pond, now) and not asked_for:
            start = last
            notices.append(f"The table has gone quiet, so this starts from {last:%Y-%m-%d}.")
        ahead = None
        if not self.alert or len(modelled.frame) >= forecast.fewest_rows(self.model):
            ahead = forecast.forecast_pond(
                modelled, start, self.days, self.interval, self.risk, self.model, self.seed
            )
            if left_out := [name for name in pond.variables if name not in ahead.pond.variables]:
                notices.append(f"Left out, with too few recent values: {listed(left_out)}.")
        notify_about(pond.name, *([] if self.alert or self.quiet else notices))
        return PondOutlook(
            pond,
            ahead,
            pond_troubles(pond, ahead, self.bounds, now) if self.bounds or self.quiet else [],
        )


def forecast(
    table: TableArgument,
    bounds: BoundChoices,
    reading: TableChoices,
    out: OutputChoices,
    days: Annotated[
        int | None, typer.Option(min=1, max=MOST_DAYS, help="How far ahead: 7, or 3 with --alert.")
    ] = None,
    model: Annotated[
        PondModel, typer.Option(help="Ours, or one of the paper's.")
    ] = PondModel.STATE_SPACE,
    as_of: AsOfOption = None,
    alert: AlertOption = False,
    risk: AlertRiskOption = 0.5,
    every: EveryOption = None,
    plot: PlotOption = None,
) -> None:
    """Forecast every variable a week ahead, with ranges."""
    from nitrate_cli.output.views import pond_forecast as views

    if alert and not any(bounds):
        raise typer.BadParameter("--alert needs a limit, such as --min oxygen=4.")
    out.check([table], plot)
    ponds = load_ponds(table, reading, as_of, quiet=alert)
    days = days or (3 if alert else 7)
    horizon = Horizon(
        bounds.of(ponds), days, out.interval, as_of, every, risk, model, out.seed, alert
    )
    outlooks = for_each(ponds, horizon.outlook)
    if plot and (drawn := [ahead for _, ahead, _ in outlooks if ahead]):
        from nitrate_cli.output.pond_plots import pond_panels

        check_chart_count(len(drawn))
        save_plot(plot, (pond_panels(ahead, horizon.bounds) for ahead in drawn))

    def result(pond: "Pond", ahead: "PondForecast | None", troubles: "list[PondTrouble]") -> Result:
        warnings = views.pond_alert_view(troubles, pond.timed)
        if out.chosen_format is not Format.TABLE or out.output:
            notify_about(pond.name, *(warning.text for warning in warnings))
        columns = partial(views.pond_forecast_columns, ahead)
        if alert or ahead is None:
            return Result(pond.name, columns, lambda: warnings)
        return Result(
            pond.name, columns, partial(views.pond_forecast_view, ahead, troubles, out.interval)
        )

    if alert:
        out.alert([result(*outlook) for outlook in outlooks if outlook.troubles])
    else:
        out.emit(result(*outlook) for outlook in outlooks)


app = command(forecast, "nitrate pond forecast pond.csv --min oxygen=4 --alert")
