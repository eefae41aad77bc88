"""`status`: the whole answer for one tank, or a line or two for each of many."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

from nitrate_cli.output.result import Block, Paragraph, Roster, RosterRow
from nitrate_cli.rounding import dated, day_name
from nitrate_cli.tanks.status import Kind, State, Status, Urgency
from nitrate_cli.words import counted, listed

_KINDS = {Kind.LOGBOOK: "a logbook", Kind.POND: "a pond table"}
_COUNTED = {State.ALERT: "in alert", State.DUE: "due", State.FINE: "fine", State.CLOSED: "closed"}


def status_view(status: Status) -> list[Paragraph]:
    return [*alert_view(status), *steps_view(status), *standing_view(status, status.remarks)]


def alert_view(status: Status) -> list[Paragraph]:
    return [
        Paragraph(alert.text, "danger" if alert.urgency <= Urgency.LOOMING else "warning")
        for alert in status.worth_telling
    ]


def steps_view(status: Status) -> list[Paragraph]:
    """What falls on the soonest day stands out."""
    return [
        Paragraph(step.text, "lead" if step.day == status.steps[0].day else "plain")
        for step in status.steps
    ]


def danger_view(status: Status) -> list[Paragraph]:
    """What must lead a view of anything else: the alerts, and what to do first about them."""
    return alert_view(status) + [
        each for each in steps_view(status) if status.alerts and each.tone == "lead"
    ]


def standing_view(status: Status, remarks: Sequence[str]) -> list[Paragraph]:
    summary = [Paragraph(status.summary)] if status.summary else []
    return summary + [Paragraph(remark, "aside") for remark in remarks]


def statuses_view(statuses: Sequence[Status]) -> list[Block]:
    if len(statuses) < 2:
        return [block for each in statuses for block in (_title(each), *status_view(each))]
    states, names = Counter(s.state for s in statuses), Counter(s.tank for s in statuses)
    tally = ", ".join(f"{states[state]} {_COUNTED[state]}" for state in State if states[state])
    rows = [
        RosterRow(
            each.state,
            each.tank if names[each.tank] == 1 else f"{PurePath(each.file).stem}/{each.tank}",
            each.level,
            gist(each),
        )
        for each in statuses
    ]
    unread = dict.fromkeys(a.text for s in statuses for a in s.alerts if a.reason == "unread")
    return [
        Paragraph(f"{day_name(statuses[0].day, year=True)}: {tally}.", "lead"),
        Roster(("Tank", "NO3", "What to do"), rows),
        *(Paragraph(text, "warning") for text in unread),
        Paragraph("--tank NAME gives one in full.", "aside"),
    ]


def gist(status: Status, relative: bool = True) -> str:
    """What is wrong, and the next thing or two to do, in a line. `relative` may say "today"."""
    by_day: dict[str, list[str]] = {}
    for step in status.steps:
        when = "today" if relative and step.day == status.day else dated(step.day, status.day)
        by_day.setdefault(when, []).append(step.brief)
    to_do = [f"{listed(briefs)} {when}" for when, briefs in by_day.items()]
    shown = "; ".join(to_do[: 1 if status.alerts else 2])
    if status.closed and not status.alerts:
        return f"since {dated(status.closed, status.day)}"
    return ": ".join(
        filter(None, [", ".join(alert.brief for alert in status.worth_telling), shown])
    )


def kinds_taken(statuses: Sequence[Status]) -> list[str]:
    said = []
    for kind, words in _KINDS.items():
        read = (s for s in statuses if s.kind is kind and (s.last_test or s.steps))
        if files := list(dict.fromkeys(each.file for each in read)):
            names = listed(files) if len(files) < 4 else f"Each of {counted(len(files), 'file')}"
            verb = "are each" if 1 < len(files) < 4 else "is"
            said.append(f"{names} {verb} read as {words}.")
    return said


def _title(status: Status) -> Paragraph:
    return Paragraph(f"{status.tank}: {status.state}, {day_name(status.day, year=True)}", "heading")
