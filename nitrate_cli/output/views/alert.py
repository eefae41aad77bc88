"""`forecast --alert`: what a cron mail says."""

from nitrate_cli.output.result import Paragraph
from nitrate_cli.output.views.answer import standing
from nitrate_cli.rounding import chance, day_name
from nitrate_cli.tanks.alert import AtRisk, ReadOutside, Trouble, Untested
from nitrate_cli.tanks.standing import Standing


def alert_view(present: Standing, found: list[Trouble], interval: float) -> list[Paragraph]:
    warnings = [Paragraph(alert_text(present, trouble), "warning") for trouble in found]
    return [*warnings, *standing(present, interval)]


def alert_text(present: Standing, trouble: Trouble) -> str:
    def outside(above: bool) -> str:
        high, low = present.limit
        return f"above the limit of {high:g} ppm" if above else f"below the limit of {low:g} ppm"

    match trouble:
        case AtRisk(day, probability, above):
            when = "now" if day == present.day else f"by {day_name(day)}"
            return f"The chance of being {outside(above)} is {chance(probability)} {when}."
        case ReadOutside(entry, above, doubted):
            return (
                f"The latest test ({entry.text} on {day_name(entry.when)}) is {outside(above)}, "
                "and nothing has been done since."
                + " It is far from what was expected, so please retest."
                * doubted
            )
        case Untested(since):
            return f"The last tank test, on {day_name(since, year=True)}, is over eight weeks old."
