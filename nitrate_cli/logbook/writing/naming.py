"""Which tank a new entry belongs to."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.writing.spelling import guarded
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.names import same_name
from nitrate_cli.words import listed

_LABEL = re.compile(r"\d+|^[^\W\d]$|^[^\W\d]{1,2}(?=\d)|(?<=\d)[^\W\d]$|^[ivx]+$")
_LIKENESS = 0.75


def known_name(wanted: str, names: Sequence[str]) -> str | None:
    spellings = (wanted, guarded(wanted))
    return next((n for n in names if any(same_name(n, each) for each in spellings)), None)


def only_name(names: Sequence[str]) -> str:
    if len(names) > 1:
        remedy = f"Say which with --tank: {listed(map(quoted, names), 'or')}."
        raise CellError("the file has several tanks.", remedy, Code.MISSING, "tank")
    return names[0] if names else ""


def refuse_misspelling(wanted: str, names: Sequence[str]) -> None:
    """`goldfsh` beside `goldfish` is a slip, and `tank 8` beside `tank 7` is a new tank."""
    letters, labels = _parts(wanted)
    likeness = {
        name: SequenceMatcher(None, letters, parts[0]).ratio()
        for name in names
        if (parts := _parts(name))[1] == labels and abs(len(letters) - len(parts[0])) < 3
    }
    closest = max(likeness, key=likeness.__getitem__, default=None)
    if closest and likeness[closest] >= _LIKENESS and (letters or labels):
        raise CellError(
            f"there is no tank {quoted(wanted)}. Did you mean {quoted(closest)}?",
            "Correct the name, or give --new-tank to start another tank.",
            Code.AMBIGUOUS,
            "tank",
        )


def _parts(name: str) -> tuple[str, list[str]]:
    """A name's letters, and the numbers or single letters that tell like tanks apart."""
    words = words_of(name)
    labels = [label.lstrip("0") for word in words for label in _LABEL.findall(word)]
    return "".join(_LABEL.sub("", word) for word in words), labels
