from collections.abc import Iterable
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
from nitrate_cli.cli.streams import (
    OutputChoices,
    check_chart_count,
    notify,
    notify_about,
    save_plot,
)
from nitrate_cli.cli.tank_options import (
    LogArgument,
    LogChoices,
    ModelChoices,
    note_assumed_limit,
    presents,
)
from nitrate_cli.cli.what_if import MOST_DAYS, WhatIf
from nitrate_cli.errors import InputError, quoted, refusal
from nitrate_cli.output.result import Result
from nitrate_cli.words import listed

if TYPE_CHECKING:
    from nitrate_cli.logbook.entries import Contents
    from nitrate_cli.tanks.forecast import Forecast
    from nitrate_cli.tanks.standing import Standing


class Outlook(NamedTuple):
    present: "Standing"
    ahead: "Forecast"


def forecast(
    log: LogArgument,
    what_if: WhatIf,
    table: TableChoices,
    reading: LogChoices,
    models: ModelChoices,
    out: OutputChoices,
    days: Annotated[
        int | None,
        typer.Option(min=0, max=MOST_DAYS, help="How far ahead: 14, or 3 with --alert."),
    ] = None,
    as_of: AsOfOption = None,
    alert: AlertOption = False,
    risk: AlertRiskOption = 0.5,
    plot: PlotOption = None,
) -> None:
    """Say where nitrate stands, and where it is heading."""
    from nitrate_cli.tanks import forecast as analysis

    what_if.check()
    out.check([log, models.params], plot)
    model = models.chosen()
    logbook = reading.read(log, table, as_of, quiet=alert)
    unlimited = _lacking_limits(logbook) if alert else None
    if alert:  # a tank with no limit must not silence the others
        logbook = logbook._replace(tanks=[tank for tank in logbook.tanks if tank.settings.limit])
    elif out.chosen_format is not Format.TABLE:
        note_assumed_limit(logbook)

    def look_ahead(present: "Standing") -> Outlook:
        usual = 3 if alert else max(14, min(what_if.days_needed(present), MOST_DAYS))
        horizon = usual if days is None else days
        changes = what_if.schedule(present, horizon)
        return Outlook(present, analysis.forecast(present, horizon, out.interval, changes))

    outlooks: Iterable[Outlook] = map(look_ahead, presents(logbook, model, as_of, quiet=alert))
    if plot and logbook.tanks:
        from nitrate_cli.output.plots import forecast_panels

        check_chart_count(len(logbook.tanks))
        outlooks = list(outlooks)
        save_plot(plot, (forecast_panels(*outlook, out.interval) for outlook in outlooks))
    if alert:
        in_trouble = [result for each in outlooks if (result := _alert_result(each, risk, out))]
        if unlimited and not in_trouble:
            raise unlimited
        notify(unlimited.lines() if unlimited else [])
        out.alert(in_trouble)
    else:
        out.emit(_result(outlook, out) for outlook in outlooks)


def _result(outlook: Outlook, out: OutputChoices) -> Result:
    from nitrate_cli.output.views.answer import retest
    from nitrate_cli.output.views.forecast import forecast_columns, forecast_view, vagueness

    present, ahead = outlook
    if out.chosen_format is not Format.TABLE:
        notify_about(
            present.tank.name, *(each.text for each in retest(present)), *vagueness(*outlook)
        )
    view = partial(forecast_view, present, ahead, out.interval)
    return Result(present.tank.name, partial(forecast_columns, ahead), view)


def _alert_result(outlook: Outlook, risk: float, out: OutputChoices) -> Result | None:
    from nitrate_cli.output.views.alert import alert_text, alert_view
    from nitrate_cli.output.views.forecast import forecast_columns
    from nitrate_cli.tanks.alert import troubles

    present, ahead = outlook
    if not (found := troubles(present, ahead, risk)):
        return None
    if out.chosen_format is not Format.TABLE or out.output:
        notify_about(present.tank.name, *(alert_text(present, trouble) for trouble in found))
    view = partial(alert_view, present, found, out.interval)
    return Result(present.tank.name, partial(forecast_columns, ahead), view)


def _lacking_limits(logbook: "Contents") -> InputError | None:
    lacking = [tank.name for tank in logbook.tanks if tank.settings.limit is None]
    if not lacking:
        return None
    names = listed(quoted(name) for name in lacking if name)
    return refusal(
        logbook.source,
        f"--alert needs a limit, and none is stated{f' for {names}' if names else ''}.",
        'Add a "limit" row, or give --limit 40.',
    )


app = command(forecast, "nitrate forecast tank.csv --days 21 --change 30% --every 7")
