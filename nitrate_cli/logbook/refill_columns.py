"""In a column of changes or top-ups, the other cells can tell what a bare number means."""

from collections.abc import Callable
from itertools import pairwise

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.amounts import PERCENT, unit_in
from nitrate_cli.logbook.events import Event
from nitrate_cli.logbook.values import Value, parse_value
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.numbers import to_number
from nitrate_cli.tables.timeline import DatedRow

_TOO_MUCH_FOR_EVERY_DAY = 0.4
_TRICKLE_PERCENT = 5


def refill_parser(
    event: Event, header: str, cells: list[str], rows: list[DatedRow], tank: int | None
) -> Callable[[str], Value]:
    bare = {text: number for text in set(cells) if (number := to_number(text)) is not None}
    unit = unit_in(header)
    is_flag = unit is None and _is_flag(header, set(bare.values()))
    doubtful = _doubtful_shares(bare, cells, rows, tank) if unit == PERCENT else set()

    def parse(text: str) -> Value:
        if text in doubtful:
            percent = f"{100 * bare[text]:g}%"
            raise CellError(
                f"the {event} {quoted(text)} could be {text}% or {percent}.",
                f"Write {text}% or {percent}.",
                Code.AMBIGUOUS,
            )
        return parse_value(event, "yes" if is_flag and bare.get(text) == 1 else text, header)

    return parse


def _is_flag(header: str, numbers: set[float]) -> bool:
    """An app writes 1 and 0 for yes and no."""
    asks = header.endswith("?") or not {"did", "is", "done"}.isdisjoint(words_of(header))
    return numbers == {0, 1} or (numbers == {1} and asks)


def _doubtful_shares(
    bare: dict[str, float], cells: list[str], rows: list[DatedRow], tank: int | None
) -> set[str]:
    """Workbooks store 25% as 0.25. But 0.7 every day, or beside 1.2, is more likely 0.7%."""
    small = {text for text, number in bare.items() if 0 < number < 1}
    if any(1 < number < _TRICKLE_PERCENT for number in bare.values()):
        return small
    large = {text for text in small if bare[text] >= _TOO_MUCH_FOR_EVERY_DAY}
    gaps = [
        after - before
        for days in _days_by_tank(small, cells, rows, tank).values()
        for before, after in pairwise(sorted(days))
    ]
    return large if 2 * gaps.count(1) > len(gaps) else set()


def _days_by_tank(
    wanted: set[str], cells: list[str], rows: list[DatedRow], tank: int | None
) -> dict[str, set[int]]:
    days: dict[str, set[int]] = {}
    for dated, text in zip(rows, cells, strict=True):
        if text in wanted:
            days.setdefault(dated.row.cell(tank), set()).add(dated.when.toordinal())
    return days
