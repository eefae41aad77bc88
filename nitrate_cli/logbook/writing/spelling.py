"""Text is written so that a spreadsheet leaves it as it is."""

import re

from nitrate_cli.errors import CellError
from nitrate_cli.logbook.events import REFILLS, Event, parse_event
from nitrate_cli.tables.cells import as_text_cell, tidy

FREE_TEXT = (Event.NOTE, Event.STOCK_CHANGE, Event.CLOSED)

_FRACTION = re.compile(r"([1-9])[/⁄]([2-9]|10)(?= every |$)")
_SPAN = re.compile(r"(?<![\d.,-])(\d+(?:[.,]\d+)?) ?- ?(\d+(?:[.,]\d+)?)(?![\d.,-])")
_NEGATIVE = re.compile(r"-[\d.,]+ ?[\w°%/]*")
_CONTROLS = re.compile(
    r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]"
)
_BREAKS = re.compile(r"[\t-\r\u2028\u2029]+")


def event_of(text: str) -> str:
    """An event's own name, or else the text."""
    try:
        return str(parse_event(text) or text)
    except CellError:
        return text


def spelled(event: str, value: str) -> str:
    """A spreadsheet would make dates of 1/4, 10-20 and 5/10/25."""
    if event in FREE_TEXT:
        return one_line(value)
    text = tidy(one_line(value)).removeprefix("+")
    if event in (*REFILLS, Event.LARGEST_CHANGE) and (fraction := _FRACTION.match(text)):
        return f"{100 * int(fraction[1]) / int(fraction[2]):.4g}%{text[fraction.end() :]}"
    if event == Event.KIT:
        return re.sub(r"(?<=\d)/(?=\d)", " ", text)
    return _SPAN.sub(r"\1 to \2", text)


def one_line(text: str) -> str:
    """As typed, but for line breaks and what would steer a terminal."""
    return _BREAKS.sub(" ", _CONTROLS.sub("", text)).strip().encode(errors="replace").decode()


def guarded(text: str) -> str:
    """The cell for a text, which no spreadsheet runs as a formula."""
    return text if _NEGATIVE.fullmatch(text) else as_text_cell(text)


def unguarded(cell: str) -> str:
    return cell[1:] if cell and as_text_cell(cell[1:]) == cell else cell
