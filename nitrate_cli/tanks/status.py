"""The one answer for a tank or a pond, which every view renders."""

from dataclasses import dataclass
from datetime import date
from enum import IntEnum, StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    LOGBOOK = "logbook"
    POND = "pond"


class State(StrEnum):
    ALERT = "alert"
    DUE = "due"
    FINE = "fine"
    CLOSED = "closed"


class Reason(StrEnum):
    READING = "reading"
    FORECAST = "forecast"
    UNTESTED = "untested"
    UNREAD = "unread"


class Urgency(IntEnum):
    """The lowest comes first."""

    DEADLY = 0  # ammonia, nitrite or oxygen was measured past its limit, or a lethal pH or heat
    LOOMING = 1  # one of the first three is forecast to pass it
    OUTSIDE = 2  # any other reading is past its limit
    UNCHECKED = 3
    NEARING = 4


class Alert(NamedTuple):
    reason: Reason
    urgency: Urgency
    brief: str  # a few words for a list, as in "ammonia 4 ppm"
    text: str  # whole sentences: what is wrong, and when
    severity: float = 0  # how many times past its limit, which ranks alerts of one urgency
    subject: str = ""  # a forecast adds nothing to a reading of the same subject

    @property
    def rank(self) -> tuple[int, float]:
        return self.urgency, -self.severity


class Step(NamedTuple):
    """Something to do."""

    day: date
    brief: str  # with no date, as in "change 30%"
    text: str  # whole sentences, with the date


@dataclass(frozen=True)
class Status:
    """The attributes named in COLUMNS are the columns of `nitrate status`."""

    tank: str
    file: str
    kind: Kind
    day: date  # that was asked about
    alerts: tuple[Alert, ...] = ()  # the most urgent first
    steps: tuple[Step, ...] = ()  # the soonest first
    summary: str = ""  # where the water stands, in a sentence or two
    level: str = ""  # a tank's nitrate for a list: "32", "160+" off the chart, "120?" if doubted
    remarks: tuple[str, ...] = ()  # what was assumed, and what else would help
    closed: date | None = None
    nitrate: float | None = None
    nitrate_low: float | None = None
    nitrate_high: float | None = None
    last_test: date | None = None
    next_test: date | None = None
    change_on: date | None = None
    change_percent: float | None = None
    change_litres: float | None = None
    change_cm: float | None = None
    dose_on: date | None = None
    dose_ppm: float | None = None

    @property
    def state(self) -> State:
        if self.alerts:
            return State.ALERT
        if self.closed:
            return State.CLOSED
        return State.DUE if any(step.day == self.day for step in self.steps) else State.FINE

    @property
    def reasons(self) -> tuple[Reason, ...]:
        found = {alert.reason for alert in self.alerts}
        return tuple(reason for reason in Reason if reason in found)

    @property
    def is_deadly(self) -> bool:
        return any(alert.urgency is Urgency.DEADLY for alert in self.alerts)

    @property
    def worth_telling(self) -> list[Alert]:
        read = {alert.subject for alert in self.alerts if alert.reason is Reason.READING} - {""}
        return [a for a in self.alerts if a.reason is not Reason.FORECAST or a.subject not in read]

    @property
    def dangers(self) -> list[str]:
        """What was read past a limit, and what to do first."""
        found = [alert.text for alert in self.alerts if alert.reason is Reason.READING]
        return found + [s.text for s in self.steps if found and s.day == self.steps[0].day]

    @property
    def message(self) -> str:
        sentences = [*(alert.text for alert in self.worth_telling), *(s.text for s in self.steps)]
        return " ".join(filter(None, [*sentences, self.summary, *self.remarks]))

    @property
    def rank(self) -> tuple[int, int, float, date]:
        """Sorts the most urgent first."""
        urgency, severity = min((alert.rank for alert in self.alerts), default=(0, 0))
        soonest = min((step.day for step in self.steps), default=date.max)
        return list(State).index(self.state), urgency, severity, soonest


COLUMNS = (
    "tank", "file", "state", "reasons", "message", "nitrate", "nitrate_low", "nitrate_high",
    "last_test", "next_test", "change_on", "change_percent", "change_litres", "change_cm",
    "dose_on", "dose_ppm",
)  # fmt: skip
