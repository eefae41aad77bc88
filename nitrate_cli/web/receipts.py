"""The latest edits made by forms, to show on the next page and to make only once."""

import hashlib
from collections.abc import Callable, Mapping
from threading import Lock
from typing import NamedTuple

from nitrate_cli.api.editing import Edit

_MOST_KEPT = 500


class Receipt(NamedTuple):
    id: str
    file: str
    edit: Edit


class Receipts:
    def __init__(self) -> None:
        self._kept: dict[str, Receipt] = {}
        self._lock = Lock()

    def get(self, id: str | None) -> Receipt | None:
        return self._kept.get(id or "")

    def once(self, file: str, typed: Mapping[str, str], edit: Callable[[str], Edit]) -> Receipt:
        """`edit` is given a key that is the same only for the same form, filled in alike."""
        id = hashlib.sha256(ascii((file, sorted(typed.items()))).encode()).hexdigest()[:24]
        with self._lock:
            if id not in self._kept:
                self._kept[id] = Receipt(id, file, edit(id))
                if len(self._kept) > _MOST_KEPT:
                    del self._kept[next(iter(self._kept))]
            return self._kept[id]
