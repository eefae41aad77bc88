"""Why a tank needs its keeper. No alert means that it was checked, and is fine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import PurePath

from nitrate_cli.errors import InputError, Problem, quoted
from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.rounding import chance, dated, day_name, significant
from nitrate_cli.tanks.breaches import Breach
from nitrate_cli.tanks.safety import UNTESTED_AFTER
from nitrate_cli.tanks.standing import NO_CHANGES, Schedule, Standing
from nitrate_cli.tanks.status import Alert, Kind, Reason, Status, Urgency
from nitrate_cli.words import counted

_PROBLEMS_TOLD = 3


def reading_alert(breach: Breach, tank: Tank, today: date, doubted: bool = False) -> Alert:
    parameter, above = breach.parameter, breach.above
    sign = {1: "over ", 0: "", -1: "under "}[breach.bound]
    amount = f"{sign}{significant(breach.value, 4 if breach.value > 1 else 2)} {parameter.unit}"
    amount, label = amount.strip(), parameter.label
    name = label if parameter is Parameter.PH else label[0].upper() + label[1:]
    text = (
        f"{name} {'was noted as' if breach.note else 'read'} {amount} on "
        f"{dated(breach.day, today)}, {'above' if above else 'below'} "
        f"{limit_name(tank, parameter, breach.edge)}."
    )
    deadly = breach.is_poison or breach.kills_in_hours
    if deadly:
        text += f" That can kill fish within {'days' if breach.is_poison else 'hours'}."
    if doubted:
        text += " That is far from what was expected, but only a retest can rule it out."
    if breach.note:
        text += (
            f" Only the note {quoted(breach.note)} says so, and no estimate counts a note: "
            "log it as a reading, or log a retest."
        )
        amount += " in a note"
    low, high = sorted((breach.value, breach.edge))
    severity = high / low if low > 0 else high
    subject = f"{parameter} {'above' if above else 'below'}"
    urgency = Urgency.DEADLY if deadly else Urgency.OUTSIDE
    return Alert(Reason.READING, urgency, f"{label} {amount}", text, severity, subject)


def forecast_alerts(
    standing: Standing, days: int, risk: float, changes: Schedule = NO_CHANGES
) -> Iterator[Alert]:
    for day, mixture in standing.ahead(days, changes):
        above, below = standing.chance_above(mixture), standing.chance_below(mixture)
        if above + below >= risk:
            high, low = standing.limit
            side, edge = ("above", high) if above >= below else ("below", low or 0)
            text = (
                f"The chance that nitrate is {side} "
                f"{limit_name(standing.tank, Parameter.NITRATE, edge)} is "
                f"{chance(above + below)} {'on' if day == standing.day else 'by'} {day_name(day)}."
            )
            if day == standing.day:
                brief = f"nitrate {'over' if above >= below else 'under'} {edge:g}"
            else:
                brief = f"nitrate nearing {edge:g}"
            level = standing.level(standing.mixture)
            yield Alert(
                Reason.FORECAST, Urgency.NEARING, brief, text, level / high, f"nitrate {side}"
            )
            return


def with_forecast_alerts(
    status: Status, standing: Standing, days: int, risk: float, changes: Schedule
) -> Status:
    """The same status, with its forecast judged on other terms."""
    kept = [alert for alert in status.alerts if alert.urgency is not Urgency.NEARING]
    found = [*kept, *forecast_alerts(standing, days, risk, changes)]
    return replace(status, alerts=tuple(sorted(found, key=lambda alert: alert.rank)))


def untested_alerts(last_test: date | None, today: date) -> Iterator[Alert]:
    if last_test is None:
        yield Alert(
            Reason.UNTESTED, Urgency.UNCHECKED, "never tested", "No nitrate test is logged yet."
        )
    elif today - last_test > UNTESTED_AFTER:
        text = f"The last test was on {day_name(last_test, year=True)}, over eight weeks ago."
        brief = f"untested for {(today - last_test).days // 7} weeks"
        yield Alert(Reason.UNTESTED, Urgency.UNCHECKED, brief, text)


def unread_alerts(source: str, problems: Sequence[Problem]) -> Iterator[Alert]:
    if not problems:
        return
    told = [
        f"{each.place(source)}: {each.what} {each.remedy}" for each in problems[:_PROBLEMS_TOLD]
    ]
    if (untold := len(problems) - len(told)) > 0:
        told.append(f"{counted(untold, 'more row')} cannot be read either.")
    line = problems[0].line
    brief = f"line {line} unread" if line else "file unread"
    yield Alert(Reason.UNREAD, Urgency.UNCHECKED, brief, " ".join(told))


def unread_file(error: InputError, kind: Kind, today: date) -> Status:
    found = tuple(unread_alerts(error.source, error.problems))
    return Status(PurePath(error.source).stem, error.source, kind, today, found)


def unread_cells(tank: Tank, limits: Mapping[Parameter, Limit]) -> list[Problem]:
    """The newest cell of a limited parameter, where it could not be read."""
    newest = {each.parameter: each for each in tank.measurements}
    return [
        Problem(
            f"the latest {parameter.label}, {quoted(cell.text)}, cannot be read.",
            "Correct it, or test again.",
            cell.line,
        )
        for parameter, cell in newest.items()
        if cell.value is None and parameter in limits
    ]


def limit_name(tank: Tank, parameter: Parameter, edge: float) -> str:
    if parameter is Parameter.NITRATE:
        stated = tank.settings.limit
    else:
        stated = own.limit if (own := tank.settings.limits.get(parameter)) else None
    whose = "your" if stated and edge in stated else "the assumed"
    return f"{whose} limit of {edge:g} {parameter.unit}".strip()
