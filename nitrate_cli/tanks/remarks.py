"""What an answer assumed, and what else would help."""

from collections.abc import Iterator, Sequence
from datetime import date

from nitrate_cli.logbook.entries import Tank
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.model.belief import TAP
from nitrate_cli.rounding import day_name, significant
from nitrate_cli.tanks.alerts import limit_name
from nitrate_cli.tanks.amounts import dose_text, rhythm_text
from nitrate_cli.tanks.breaches import Breach
from nitrate_cli.tanks.changes import Changes
from nitrate_cli.tanks.forecast import LOOK_AHEAD_DAYS
from nitrate_cli.tanks.limits import is_source_assumed, is_tap_tested, readings_of, side_of, waived
from nitrate_cli.tanks.routines import Routines
from nitrate_cli.tanks.safety import ASSUMED_LIMITS, Water
from nitrate_cli.tanks.standing import Standing
from nitrate_cli.words import counted, listed

_TAP_MATTERS = 0.25  # of the limit, which untested new water could well hold
_OTHER_REASONS = "Tanks need water changes for other reasons too."


def cycling(tank: Tank, breaches: Sequence[Breach], today: date) -> Iterator[str]:
    if lapses := waived(tank, today):
        names = listed(parameter.label for parameter in lapses)
        yield (
            f"No limit is set for {names} while the empty tank cycles: until "
            f"{day_name(min(lapses.values()))}, or the next stock change."
        )
    stated = tank.settings.limits
    if lapsed := [
        each.parameter.label
        for each in breaches
        if each.parameter in stated and stated[each.parameter].limit is None
    ]:
        yield f'The limit "none" for {listed(lapsed)} lapsed, after a stock change or eight weeks.'


def inflated(tank: Tank) -> Iterator[str]:
    clean = ASSUMED_LIMITS[Water.FRESH][Parameter.NITRITE]
    if any(
        side_of(r.value or 0, clean, r.bound) > 0 for r in readings_of(tank, Parameter.NITRITE)[-1:]
    ):
        yield "Nitrite inflates a nitrate test, so trust the nitrate estimate less."


def no_change(standing: Standing, changes: Changes) -> str:
    refill = significant(standing.refill(), 2)
    if changes.futile and standing.refill() > 0.5 * standing.limit.high:
        return (
            f"Nitrate calls for no change with this water: at about {refill} ppm, it would not "
            f"lower the tank's. {_OTHER_REASONS} Use RO water for those."
        )
    limit = limit_name(standing.tank, Parameter.NITRATE, standing.limit.high)
    if changes.blocked:
        return (
            f"Nitrate needs more to stay under {limit}, but its habits already change as much as "
            "is safe on the days that you allow. Change water on another day too, or feed less."
        )
    span = f"for {LOOK_AHEAD_DAYS} days" if standing.knows_rate else "so far"
    return f"Nitrate calls for no change {span}, to stay under {limit}. {_OTHER_REASONS}"


def habits(standing: Standing) -> Iterator[str]:
    going_on = [
        f"{habit.event} {habit.amount} {rhythm_text(habit.rhythm)}"
        for habit in standing.habits
        if habit.event is not Event.DOSE
    ]
    if (dosing := standing.dosing) and standing.usual_dose:
        amount = dose_text(standing.usual_dose, standing.tank, brief=True)
        going_on.append(f"dose {amount} {rhythm_text(dosing.rhythm)}")
    if going_on:
        lately = ", as logged lately" if standing.by_hand and standing.by_hand.amount else ""
        yield f"The forecast counts on: {'; '.join(going_on)}{lately}."


def new_water(standing: Standing) -> Iterator[str]:
    tank = standing.tank
    if is_source_assumed(tank):
        yield "New water is taken to be mixed from RO water, with no nitrate."
    elif tank.settings.source and not is_tap_tested(tank):
        could_be = tank.settings.source * float(standing.mixture.marginal(TAP).quantile(0.95))
        if could_be > _TAP_MATTERS * standing.limit.high:
            guess = significant(standing.refill() / tank.settings.source, 1)
            taken = "" if standing.is_off_chart else f": it is taken as {guess} ppm, by a guess"
            yield f"Please test your tap water once{taken}."


def obstacles(routines: Routines, days: int) -> Iterator[str]:
    """Nothing is called out of reach on a rate that is only the prior."""
    standing = routines.standing
    limit = f"{standing.limit.high:g} ppm"
    if standing.refills_over_the_limit:
        refill = significant(standing.refill(), 2)
        yield f"New water holds about {refill} ppm, so only a blend with RO water can hold {limit}."
    if not standing.knows_rate or standing.is_doubted or standing.is_off_chart:
        return
    if (routine := routines.every(days)).share is not None:
        return
    more_often, dose, blend = routines.remedies(days)
    ways = []
    if more_often:
        ways.append(f"change {more_often.share:.0%} every {more_often.every_days} days")
    if dose is not None and standing.chance_below(standing.mixture) < routines.risk:
        amount = dose_text(dose, standing.tank)
        ways.append(f"cut the usual dose to {amount}" if dose else "stop dosing")
    if blend:
        ways.append(f"change {blend[1].share:.0%} with a blend of {blend[0]:.0%} RO water")
    ways = [*ways, "feed less"] if ways else list(_worth_trying(routines))
    yield (
        f"In the long run, {routine.most:.0%} every {counted(days, 'day')} may not hold {limit}. "
        f"You could {listed(ways, 'or')}."
    )


def _worth_trying(routines: Routines) -> Iterator[str]:
    """Where no one remedy is sure to be enough."""
    standing, pace = routines.standing, routines.pace
    if standing.usual_dose and standing.chance_below(standing.mixture) < routines.risk:
        yield "dose less"
    if pace.change_day is not None and not pace.is_marine:
        yield "change water on other days too"
    if standing.refill() > _TAP_MATTERS * standing.limit.high:
        yield "use RO water"
    yield from ("feed less", "keep fewer fish", "add plants")
