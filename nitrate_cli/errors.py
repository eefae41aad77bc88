"""Bad input, described by its place, its text and its remedy."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

MOST_PROBLEMS_SHOWN = 100
LONGEST_QUOTE = 60


class Code(StrEnum):
    """The kind of a problem, by which a program or a form can word its own remedy."""

    UNREADABLE = "unreadable"
    NO_UNIT = "no_unit"
    AMBIGUOUS = "ambiguous"
    OUT_OF_RANGE = "out_of_range"
    UNKNOWN = "unknown"  # a name that is not among those known
    MISSING = "missing"
    NEEDS_SETTING = "needs_setting"  # the field names it: a volume, a height or a fertiliser
    FUTURE = "future"
    CONFLICT = "conflict"  # the file is no longer as it was
    READ_ONLY = "read_only"
    TOO_LARGE = "too_large"
    UNAVAILABLE = "unavailable"  # the file cannot be opened or written


class Problem(NamedTuple):
    what: str
    remedy: str
    line: int | None = None
    code: Code = Code.UNREADABLE
    field: str | None = None  # "date", "tank", "event", "value", or an option's name
    source: str | None = None  # where that is another file than the one asked about

    def place(self, source: str) -> str:
        source = self.source or source
        return f"{source}:{self.line}" if self.line else source


class CellError(ValueError):
    """Text that cannot be read. Whoever catches it knows the line."""

    def __init__(
        self, what: str, remedy: str, code: Code = Code.UNREADABLE, field: str | None = None
    ) -> None:
        super().__init__(f"{what} {remedy}")
        self.what, self.remedy, self.code, self.field = what, remedy, code, field

    def at(self, line: int | None, field: str | None = None) -> Problem:
        return Problem(self.what, self.remedy, line, self.code, self.field or field)


class InputError(Exception):
    """Everything that is wrong with one file."""

    def __init__(self, source: str, problems: Iterable[Problem], closing: str = "") -> None:
        self.source, self.closing = source, closing
        self.problems = sorted(dict.fromkeys(problems), key=lambda problem: problem.line or 0)

    def lines(self) -> list[str]:
        lines = []
        for problem in self.problems[:MOST_PROBLEMS_SHOWN]:
            lines += [f"{problem.place(self.source)}: {problem.what}", f"  {problem.remedy}"]
        if (hidden := len(self.problems) - MOST_PROBLEMS_SHOWN) > 0:
            lines.append(f"{self.source}: and {hidden:,} more problems.")
        return [*lines, self.closing] if self.closing else lines

    def __str__(self) -> str:
        return "\n".join(self.lines())


class OptionError(InputError):
    """An option or argument that cannot be used, whatever the file holds."""

    def __init__(self, option: str, what: str, remedy: str, code: Code = Code.UNREADABLE) -> None:
        super().__init__(option, [Problem(what, remedy, None, code, option)])


def refusal(
    source: str,
    what: str,
    remedy: str,
    line: int | None = None,
    code: Code = Code.UNREADABLE,
    field: str | None = None,
) -> InputError:
    return InputError(source, [Problem(what, remedy, line, code, field)])


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= LONGEST_QUOTE else f'"{text[:LONGEST_QUOTE]}..."'
