"""`plan`: the next thing to do, then the routines."""

from collections.abc import Iterable

from nitrate_cli.api.tank_results import TankPlan
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Settings
from nitrate_cli.output.result import Block, Grid, Paragraph
from nitrate_cli.output.views.status import alert_view, standing_view, steps_view
from nitrate_cli.rounding import day_name, estimate_and_range
from nitrate_cli.tanks.alerts import limit_name
from nitrate_cli.tanks.amounts import change_text
from nitrate_cli.tanks.away import Away
from nitrate_cli.tanks.routines import Routine
from nitrate_cli.tanks.standing import Standing
from nitrate_cli.words import counted, listed


def plan_view(plan: TankPlan) -> list[Block]:
    return [*advice_view(plan), *(() if plan.away else routines_view(plan))]


def advice_view(plan: TankPlan) -> list[Paragraph]:
    status = plan.status
    if plan.away is None:
        return [*alert_view(status), *steps_view(status), *standing_view(status, plan.remarks)]
    if status.is_deadly:
        stay = Paragraph("Do not leave this tank alone until a retest is clear.", "danger")
        return [*alert_view(status), stay, *steps_view(status), *standing_view(status, ())]
    retests = [
        Paragraph(f"{step.text} If you will be gone by then, ask someone to.", "warning")
        for step in status.steps
        if step.brief == "retest"
    ]
    return [*alert_view(status), *retests, *_away(plan, plan.away), *standing_view(status, ())]


def routines_view(plan: TankPlan) -> list[Block]:
    """Nothing is tabled from a rate that is only the prior."""
    level = plan.answer.level
    if level is None or level.rate is None:
        return []
    rows = [_routine_row(routine, plan.answer.tank.settings) for routine in plan.routines]
    note = (
        f"A routine holds {_limit(plan)} in the long run, with at most a {100 * plan.risk:g}% risk."
    )
    if any(routine.share is not None and routine.share < 0.1 for routine in plan.routines):
        note += " This is for nitrate alone; tanks need water changes for other reasons too."
    headers = ("Routine", "Change", "Peak", f"{plan.interval:.0%} range")
    return [Grid(headers, rows, "<<>>"), Paragraph(note, "aside")]


def assumed_limits(standings: Iterable[Standing | None]) -> list[str]:
    limits = {each.limit for each in standings if each and not each.tank.settings.limit}
    if not limits:
        return []
    assumed = listed(sorted(limits, reverse=True), "or")
    return [f"With no limit stated, {assumed} is assumed. Add a limit row or --limit."]


def _away(plan: TankPlan, away: Away) -> list[Paragraph]:
    tank, level, standing = plan.answer.tank, plan.answer.level, plan.answer.standing
    assert level
    assert standing
    leaving, test = day_name(standing.day), plan.status.next_test == standing.day
    first = "nitrate calls for no change"
    if away.share:
        first = f"change {change_text(away.share, tank.settings)} of the water"
    elif away.at_risk_from and not away.has_room:
        first = "change no more water: it has just had as much as is safe"
    said = [Paragraph(f"Before you leave on {leaving}, {'test, then ' * test}{first}.", "lead")]
    if level.rate is None:
        text = "Whether that is enough cannot be told yet. Feed little, and ask someone to test."
        return [*said, Paragraph(text, "warning")]
    peak, span = estimate_and_range(*away.peak)
    said.append(
        Paragraph(
            f"Over {counted(away.days, 'day')}, expect a peak of about {peak} ppm on "
            f"{day_name(away.peak_on)} ({plan.interval:.0%} range {span})."
        )
    )
    if away.at_risk_from:
        text = (
            f"That may not be enough: nitrate could pass {_limit(plan)} from "
            f"{day_name(away.at_risk_from)}. {away.remedy}"
        )
        said.append(Paragraph(text, "warning"))
    else:
        said.append(Paragraph(f"That is enough to stay under {_limit(plan)}."))
    if away.low_from:
        said.append(Paragraph(f"It may be under the lower limit from {day_name(away.low_from)}."))
    if standing.by_hand:
        said.append(Paragraph("This assumes that nobody doses while you are away.", "aside"))
    return said


def _limit(plan: TankPlan) -> str:
    assert plan.answer.standing
    return limit_name(plan.answer.tank, Parameter.NITRATE, plan.answer.standing.limit.high)


def _routine_row(routine: Routine, settings: Settings) -> list[str]:
    every = f"Every {counted(routine.every_days, 'day')}"
    if routine.share is None or routine.peak is None:
        return [every, f"a safe {routine.most:.0%} is too little", "", ""]
    amount = change_text(routine.share, settings) if routine.share else "none for nitrate"
    return [every, amount, *estimate_and_range(*routine.peak)]
