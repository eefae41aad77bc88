"""What the page of one tank or pond holds, whichever it is."""

from collections.abc import Sequence
from typing import NamedTuple

from nitrate_cli.output.pages.chart import Chart
from nitrate_cli.output.result import Block, Paragraph
from nitrate_cli.rounding import dated
from nitrate_cli.tanks.status import Kind, Status


class Figure(NamedTuple):
    """A number that is shown large, and what it takes to read it rightly."""

    label: str
    value: str
    unit: str
    details: Sequence[str]
    flag: str = ""  # says in words that it is past a limit


class Figures(NamedTuple):
    each: Sequence[Figure]


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block | Chart | Figures]
    folded: bool = False


class Page(NamedTuple):
    status: Status
    headline: Sequence[Figure]
    outlook: Sequence[Paragraph]  # follows the headline
    sections: Sequence[Section]

    @property
    def last_tested(self) -> str:
        status = self.status
        verb = "measured" if status.kind is Kind.POND else "tested"
        if status.last_test is None:
            return "Not measured yet" if status.kind is Kind.POND else "No nitrate test yet"
        return f"Last {verb} {dated(status.last_test, status.day)}"
