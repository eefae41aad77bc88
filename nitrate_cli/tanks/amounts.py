"""Shares and doses, in the keeper's own units."""

from calendar import day_abbr

from nitrate_cli.logbook.amounts import Amount
from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.habits import Rhythm
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.rounding import rounded, significant
from nitrate_cli.words import listed


def change_text(share: float, settings: Settings) -> str:
    def part_of(whole: Amount) -> str:
        number = share * whole.number
        return f"{rounded(number, 0 if number >= 10 else 1)} {whole.unit.symbol}"

    sizes = [part_of(whole) for whole in (settings.water_height, settings.volume) if whole]
    return f"{share:.0%} ({', '.join(sizes)})" if sizes else f"{share:.0%}"


def part_of(share: float | None, whole: Amount | None) -> float | None:
    """In litres or centimetres."""
    return None if share is None or whole is None else share * whole.size


def measurable(ppm: float) -> float:
    """To the two digits that anyone can measure out."""
    return float(significant(ppm, 2))


def dose_text(ppm: float, tank: Tank, brief: bool = False) -> str:
    unit, in_ppm = tank.dose_unit, f"{significant(ppm)} ppm"
    if unit.name == "ppm":
        return in_ppm
    own = f"{significant(ppm / unit.ppm, 2)} {unit.name}"
    return own if brief else f"{own} ({in_ppm})"


def rhythm_text(rhythm: Rhythm) -> str:
    if rhythm.times_a_week == 7:
        return "every day"
    if rhythm.days:
        return f"every {rhythm.days} days"
    return f"every {listed(day_abbr[day] for day in sorted(rhythm.weekdays))}"
