"""Rows of text cells, and the words in them."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

_NOTHING = frozenset(
    ["", "-", "--", "---", "–", "—", "/", "?", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none",
     "nt", "n/t", "not tested", "no test", "untested", "not measured", "skipped"]
)  # fmt: skip
_TERMINAL_ESCAPE = r"\x1b\[[0-9;?]*[A-Za-z]"
_INVISIBLE = r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]"
_FULL_WIDTH = {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_LOOK_ALIKES = _FULL_WIDTH | {ord("−"): "-", ord("½"): "1/2", ord("⅓"): "1/3", ord("¼"): "1/4"}
_CAMEL_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_WORD = re.compile(r"[^\W_]+|%")


class Reason(StrEnum):
    """Why a line with something on it gives nothing of its own."""

    TITLE = "title"
    HEADER = "header"
    TOTAL = "total"
    COMMENT = "comment"
    NOTHING = "nothing measured or done"
    JOINED = "joined to an earlier row of its moment"
    OTHER_EVENT = "another kind of event"


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        """The text in a column, which is empty where the table or this row lacks it."""
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def cells_of(rows: Sequence[Row], column: int | None) -> list[str]:
    if column is None:
        return [""] * len(rows)
    try:
        return [row.cells[column] for row in rows]
    except IndexError:
        return [row.cell(column) for row in rows]


def tidy_all(texts: list[str]) -> list[str]:
    joined = "".join(texts)
    tidied = map(str.strip if joined.isascii() and joined.isprintable() else tidy, texts)
    return list(map(sys.intern, tidied))  # cells repeat, and need be held only once


def tidy(text: str) -> str:
    """One line of visible text, with each look-alike character in its usual form."""
    if text.isascii() and text.isprintable():
        return text.strip()
    visible = re.sub(f"{_TERMINAL_ESCAPE}|{_INVISIBLE}", "", text)
    return " ".join(unicodedata.normalize("NFC", visible).translate(_LOOK_ALIKES).split())


def as_text_cell(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def is_blank(text: str) -> bool:
    return text.lower() in _NOTHING


def starts_with_number(text: str) -> bool:
    return text.lstrip("<>~≤≥-+., ")[:1].isdigit()


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What spellings of one name share."""
    return " ".join((name.rstrip(".,;: ") or name).casefold().split())


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """Lower-case words without accents, however they were joined: `WaterChange (L)` has three."""
    return tuple(_WORD.findall(folded(_CAMEL_HUMP.sub(" ", text))))


def folded(text: str) -> str:
    """In lower case, without accents, and with the subscript of NO₂ as a digit."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text)
    return "".join(letter for letter in decomposed if not unicodedata.combining(letter)).casefold()
