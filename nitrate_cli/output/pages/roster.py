"""The day's work, the most urgent first."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePath
from typing import NamedTuple

from nitrate_cli.output.views.status import gist
from nitrate_cli.tanks.status import State, Status, Urgency

_HEADINGS = {
    State.ALERT: "Needs attention",
    State.DUE: "Due",
    State.FINE: "Fine",
    State.CLOSED: "Closed",
}


class Row(NamedTuple):
    status: Status
    name: str  # with its file's, where another has the same
    gist: str


def roster(statuses: Sequence[Status]) -> list[tuple[str, list[Row]]]:
    """Under a heading for each state. Every day is named, since a page may be read much later."""
    names = Counter(each.tank for each in statuses)

    def row(status: Status) -> Row:
        file = f" ({PurePath(status.file).name})" * (names[status.tank] > 1)
        return Row(status, status.tank + file, gist(status, relative=False))

    return [
        (_HEADINGS[state], list(map(row, group)))
        for state, group in groupby(statuses, key=lambda status: status.state)
    ]


def tone_of(status: Status) -> str:
    """Its state, with alerts that can kill set apart."""
    is_danger = any(alert.urgency <= Urgency.LOOMING for alert in status.alerts)
    return "danger" if is_danger else status.state.value
