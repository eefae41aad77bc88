"""`plan`: the next step, then the routines."""

from nitrate_cli.logbook.amounts import Amount
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.model.belief import NITRATE
from nitrate_cli.output.result import Block, Columns, Grid, Paragraph, Value
from nitrate_cli.output.views.answer import retest, standing
from nitrate_cli.rounding import day_name, estimate_and_range, rounded
from nitrate_cli.tanks.forecast import LOOK_AHEAD_DAYS
from nitrate_cli.tanks.plan import (
    LARGEST_STEP,
    MOST_PERCENT,
    NextChange,
    NextDose,
    Plan,
    Routine,
    in_steps,
)
from nitrate_cli.tanks.standing import Standing
from nitrate_cli.words import counted


def plan_columns(plan: Plan, settings: Settings) -> Columns:
    def scaled(whole: float | None) -> list[Value]:
        return [
            None if r.share is None or whole is None else r.share * whole for r in plan.routines
        ]

    height, volume = settings.water_height, settings.volume
    peaks = zip(*(routine.peak or (None,) * 3 for routine in plan.routines), strict=True)
    return {
        "every_days": [routine.every_days for routine in plan.routines],
        "change_percent": scaled(100),
        "change_cm": scaled(height.size if height else None),
        "change_litres": scaled(volume.size if volume else None),
        **dict(zip(("peak", "peak_low", "peak_high"), peaks, strict=True)),
    }


def plan_view(present: Standing, plan: Plan, interval: float) -> list[Block]:
    level, trend = standing(present, interval)
    return [
        *retest(present),
        *next_steps(present, plan),
        Paragraph(level.text),
        trend,
        *routines(present, plan, interval),
    ]


def next_steps(present: Standing, plan: Plan) -> list[Paragraph]:
    steps = [Paragraph(_change_text(present, plan), "lead")]
    if plan.dose:
        sooner = plan.change is None or plan.dose.day <= plan.change.day
        steps.insert(0 if sooner else 1, Paragraph(_dose_text(present, plan.dose), "lead"))
    return steps + [Paragraph(text, "warning") for text in obstacles(present, plan)]


def routines(present: Standing, plan: Plan, interval: float) -> list[Block]:
    settings = present.tank.settings
    rows = [_routine_row(routine, settings) for routine in plan.routines]
    limit = f"{present.limit.high:g} ppm" + ("" if settings.limit else " (assumed: none is stated)")
    notes = [f"The limit is {limit}."]
    if any(routine.share is not None for routine in plan.routines):
        notes.append(f"Each share holds it in the long run, with at most a {plan.risk:.0%} risk.")
    for routine in plan.routines:
        if routine.share and (split := _split(routine.share)):
            notes.append(f"Do the {routine.share:.0%} {split}.")
    if any(routine.share is not None and routine.share < 0.1 for routine in plan.routines):
        notes.append("This is for nitrate alone; tanks need water changes for other reasons too.")
    headers = ("Routine", "Change", "Peak", f"{interval:.0%} range")
    return [Grid(headers, rows, "<<>>"), Paragraph(" ".join(notes), "aside")]


def obstacles(present: Standing, plan: Plan) -> list[str]:
    if plan.main_routine.share is not None:
        return []
    days, limit = counted(plan.main_routine.every_days, "day"), present.limit.high
    tap, tap_range = estimate_and_range(*plan.tap)
    if plan.blend is None:
        return [
            f"The limit of {limit:g} ppm is unreachable with a change every {days}, even with pure "
            "RO water. Change more often, feed less or add plants."
        ]
    tested = any(entry.event == "tap test" for entry in present.tank.entries)
    return [
        f"Tap water of about {tap} ppm ({tap_range}) makes the limit of {limit:g} ppm unreachable "
        f"with a change every {days}. A blend of {plan.blend.ro_share:.0%} RO water would do, "
        f"changing {plan.blend.routine.share:.0%} each time."
        + " That tap level is a guess, so test your tap water first."
        * (not tested)
    ]


def _change_text(present: Standing, plan: Plan) -> str:
    change, limit = plan.change, f"{present.limit.high:g} ppm"
    if change is None:
        return f"No water change is needed to stay under {limit} for {LOOK_AHEAD_DAYS} days."
    when = _deadline(present, change)
    if change.share is None:
        start = "now" if change.overdue else f"after {day_name(change.day)}"
        level = float(present.mixture.marginal(NITRATE).quantile(0.5))
        helps = change.overdue and level > plan.tap[0] * present.tank.settings.source
        return (
            f"Nitrate may be over {limit} {start}, and no change with this water is enough."
            + f" Even so, changing {_amount(LARGEST_STEP, present.tank.settings)} today lowers it."
            * helps
        )
    amount, split = _amount(change.share, present.tank.settings), _split(change.share)
    effect = "brings" if change.overdue else "then keeps"
    return (
        f"Change {amount} {when}{f', {split}' if split else ''}. "
        f"That {effect} nitrate under {limit} for {counted(change.lasts, 'day')}."
    )


def _dose_text(present: Standing, dose: NextDose) -> str:
    fall = "may be" if dose.overdue else "may then fall"
    return (
        f"Dose {dose.ppm:g} ppm {_deadline(present, dose)}: nitrate {fall} below "
        f"{present.limit.low:g} ppm, and that holds it for {counted(dose.lasts, 'day')}."
    )


def _deadline(present: Standing, step: NextChange | NextDose) -> str:
    if present.is_stale:
        return f"by {day_name(step.day, year=True)}"
    return "today" if step.day == present.day else f"by {day_name(step.day)}"


def _routine_row(routine: Routine, settings: Settings) -> list[str]:
    every = f"Every {counted(routine.every_days, 'day')}"
    if routine.share is None or routine.peak is None:
        return [every, f"even {MOST_PERCENT}% is too little", "", ""]
    amount = _amount(routine.share, settings) if routine.share else "none"
    return [every, amount, *estimate_and_range(*routine.peak)]


def _amount(share: float, settings: Settings) -> str:
    def part_of(whole: Amount) -> str:
        number = share * whole.number
        return f"{rounded(number, 0 if number >= 10 else 1)} {whole.unit.symbol}"

    sizes = [part_of(whole) for whole in (settings.water_height, settings.volume) if whole]
    return f"{share:.0%} ({', '.join(sizes)})" if sizes else f"{share:.0%}"


def _split(share: float) -> str:
    steps, each = in_steps(share)
    return f"as {steps} changes of {each:.0%}, some hours apart" if steps > 1 else ""
