"""What a row says, or why it could not be read."""

from datetime import date
from enum import IntEnum
from typing import NamedTuple

from nitrate_cli.errors import Problem
from nitrate_cli.logbook.events import EVERYDAY_WORDS, Event, Topic
from nitrate_cli.logbook.parameters import DEADLY, Parameter
from nitrate_cli.logbook.values import Value
from nitrate_cli.model.kit import Kit
from nitrate_cli.tables.cells import Reason
from nitrate_cli.tables.timeline import DatedRow


class Record(NamedTuple):
    """An event as written, before the tank's settings give it a meaning."""

    dated: DatedRow
    event: Topic
    value: Value
    kit: Kit | None = None  # this row's own
    source: str | None = None  # the settings file, if it is from there

    def day(self) -> date:
        return self.dated.when.date()


class Weight(IntEnum):
    """What follows when something cannot be read."""

    NOTICE = 1
    UNCHECKED = 2  # its tank cannot be called fine either
    REFUSAL = 3  # nor can nitrate be estimated

    @classmethod
    def of(cls, topic: Topic) -> "Weight":
        if topic in DEADLY or topic in (Parameter.NITRATE, Event.LARGEST_CHANGE):
            return cls.UNCHECKED
        return (
            cls.NOTICE if isinstance(topic, Parameter) or topic in EVERYDAY_WORDS else cls.REFUSAL
        )


class Fault(NamedTuple):
    problem: Problem
    weight: Weight
    name: str  # of its tank, or empty where it may be any


class Records(NamedTuple):
    by_line: dict[int, list[Record]]
    faults: list[Fault]
    skipped: dict[str, list[int]]  # the lines of each event that is not ours
    passed_over: dict[int, Reason]
