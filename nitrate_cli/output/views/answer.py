"""Where a tank stands and where it is heading, after any danger."""

from datetime import date

from nitrate_cli.api.tank_results import TankForecast
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.output.result import Paragraph
from nitrate_cli.output.views.status import danger_view
from nitrate_cli.rounding import chance, day_name
from nitrate_cli.tanks import remarks
from nitrate_cli.tanks.alerts import limit_name
from nitrate_cli.tanks.forecast import Crossing


def answer_view(found: TankForecast) -> list[Paragraph]:
    supported = found.level.rate is not None
    return [
        *danger_view(found.status),
        Paragraph(found.level.text, "plain" if found.status.alerts else "lead"),
        Paragraph(found.level.trend),
        *(Paragraph(_crossing(found, each)) for each in (found.crossings if supported else ())),
        *(Paragraph(text, "warning") for text in doubts(found)),
    ]


def doubts(found: TankForecast) -> list[str]:
    standing, said = found.standing, [found.status.summary] if found.status.closed else []
    if standing.day < found.status.day:
        said.append(
            "Nothing has been logged for over eight weeks, so this starts from the last entry, on "
            f"{standing.day}. Give --as-of for another day."
        )
    elif standing.is_doubted and not standing.taken_on_trust:
        weight = ", so it counts for little until another confirms it" * standing.bank.adaptive
        said.append(
            f"The latest test ({standing.tested.text} on {day_name(standing.tested.when)}) is far "
            f"from what was expected{weight}. Please retest."
        )
    return said


def assumptions(found: TankForecast) -> list[str]:
    other = " other" if found.ahead.changes or found.standing.habits else ""
    return [f"This assumes that no{other} water is changed.", *remarks.habits(found.standing)]


def _crossing(found: TankForecast, crossing: Crossing) -> str:
    standing, (high, low) = found.standing, found.standing.limit
    side, verb = ("above", "pass") if crossing.above else ("below", "fall below")
    limit = limit_name(standing.tank, Parameter.NITRATE, high if crossing.above else low or 0)
    given = "With no water change"
    if found.ahead.changes or standing.all_habits:
        given = "With these changes" if found.ahead.changes else "With just its habits"
    horizon = f"for {crossing.days_searched} days"

    def named(day: date | None) -> str:
        return day_name(day) if day else "much later"

    if crossing.likely == standing.day:
        returns = f" {given} it should be back on {named(crossing.back)}." * bool(crossing.back)
        return f"It is probably {side} {limit} already ({chance(crossing.chance_now)}).{returns}"
    if crossing.early is None:
        return f"{given} it is unlikely to {verb} {limit} {horizon}."
    if crossing.likely is None:
        return (
            f"{given} it will probably not {verb} {limit} {horizon}, but it could from "
            f"{named(crossing.early)} (a chance of up to {chance(crossing.worst_chance)})."
        )
    span = f"{named(crossing.early)} to {named(crossing.late)}"
    return f"{given} it is likely to {verb} {limit} around {named(crossing.likely)} ({span})."
