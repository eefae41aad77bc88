"""The one rule for numbers: which mark is the decimal, and which only groups thousands."""

import math
import re
from collections.abc import Iterable

from nitrate_cli.errors import CellError, Code, quoted

_GROUPED = (
    r"[1-9]\d{0,2}(?:(?:[ '’]\d{3})+(?:[.,]\d+)?"
    r"|(?:,\d{3})+(?:\.\d+)?|(?:\.\d{3})+(?:,\d+)?)(?!\d)"
)
NUMBER = rf"(?:{_GROUPED}|\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?"
_SIGNED = re.compile(rf"[-+]?{NUMBER}", re.IGNORECASE)
_EITHER_WAY = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_SPACING = str.maketrans("", "", " '’")


def read_number(text: str, mark: str | None = None, often_large: bool = False) -> float:
    """The value of a text that matches NUMBER, with or without a sign.

    Only the likes of 1,250 and 1.250 can go either way, and the decimal `mark` of the numbers
    around them settles that. With none, a comma is asked about. So is a point before a needless
    zero, in what is `often_large`, such as litres.
    """
    plain = text.translate(_SPACING)
    if either := _EITHER_WAY.fullmatch(plain):
        if mark is None and (either[1] == "," or (often_large and plain.endswith("0"))):
            whole, rest = plain.split(either[1])
            raise CellError(
                f"the number {quoted(text)} could have decimals or thousands.",
                f"Write {whole}{rest} or {float(f'{whole}.{rest}'):g}.",
                Code.AMBIGUOUS,
            )
    else:
        mark = _own_mark(plain)
    grouping, decimal = ".," if mark == "," else ",."
    return float(plain.replace(grouping, "").replace(decimal, "."))


def to_number(text: str, mark: str | None = None) -> float | None:
    """The finite number that is the whole text, or else None."""
    try:
        number = read_number(text, mark) if is_number(text) else math.nan
    except CellError:
        return None
    return number if math.isfinite(number) else None


def is_number(text: str) -> bool:
    return _SIGNED.fullmatch(text) is not None


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The one mark that these texts' numbers show to be decimal, if there is one."""
    marks = {
        _own_mark(text) for text in set(texts) if is_number(text) if not _EITHER_WAY.fullmatch(text)
    } - {None}
    return marks.pop() if len(marks) == 1 else None


def _own_mark(text: str) -> str | None:
    """The last mark is the decimal one, unless it comes more than once."""
    last = max(text.rfind("."), text.rfind(","))
    if last < 0:
        return None
    return text[last] if text.count(text[last]) == 1 else ".,".replace(text[last], "")
