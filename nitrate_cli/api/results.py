"""What the API returns: typed values that know their columns."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import TYPE_CHECKING, TypeVar

from nitrate_cli.tanks.status import COLUMNS, Status

if TYPE_CHECKING:
    import pandas as pd

Value = str | int | float | None  # None and NaN are empty cells
Columns = Mapping[str, Sequence[Value]]
_DATE_COLUMNS = ["date", "last_test", "next_test", "change_on", "dose_on"]


class Tabular(ABC):
    """A result with the rows and columns of its command's CSV."""

    @abstractmethod
    def columns(self) -> Columns: ...

    def to_pandas(self) -> "pd.DataFrame":
        import pandas as pd

        frame = pd.DataFrame(dict(self.columns()))
        for name in frame.columns.intersection(_DATE_COLUMNS):
            frame[name] = pd.to_datetime(frame[name], format="ISO8601")
        return frame


class Part(Tabular):
    """One tank's or pond's share of a result."""

    name: str | None  # None where the file names none


Each = TypeVar("Each", bound=Part)


class Results(list[Each], Tabular):
    """A part for each tank or pond, and what the keeper should know of how the file was read."""

    def __init__(self, parts: Iterable[Each], notices: Iterable[str] = ()) -> None:
        super().__init__(parts)
        self.notices = list(notices)

    def columns(self) -> Columns:
        joined: dict[str, list[Value]] = {}
        for part in self:
            for name, values in with_name(part.name, part.columns()).items():
                joined.setdefault(name, []).extend(values)
        return joined


class Statuses(list[Status], Tabular):
    """The most urgent first."""

    def __init__(self, statuses: Iterable[Status], notices: Iterable[str] = ()) -> None:
        super().__init__(sorted(statuses, key=lambda status: status.rank))
        self.notices = list(notices)

    def columns(self) -> Columns:
        return {name: [_cell(getattr(status, name)) for status in self] for name in COLUMNS}


def with_name(name: str | None, columns: Columns) -> Columns:
    if name is None:
        return columns
    return {"tank": [name] * len(next(iter(columns.values()))), **columns}


def _cell(value: Value | date | tuple[str, ...]) -> Value:
    if isinstance(value, tuple):
        return " ".join(value)
    return str(value) if isinstance(value, date | str) else value
