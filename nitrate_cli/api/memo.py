"""Results that are kept for as long as their file and the minute stay the same."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Any, TypeVar

from nitrate_cli.api.source import Source

Found = TypeVar("Found")
_MOST_KEPT = 16


class Memo:
    def __init__(self) -> None:
        self._kept: dict[Hashable, Any] = {}
        self._state: tuple[object, object] = (None, None)
        self._lock = Lock()

    def get(self, source: Source[Any], question: Hashable, work: Callable[[], Found]) -> Found:
        """Those who ask at once wait for one piece of work."""
        with self._lock:
            tables, minute = source.tables(), source.clock().replace(second=0, microsecond=0)
            is_same = self._state[0] is tables and self._state[1] == minute
            if not is_same or len(self._kept) > _MOST_KEPT:
                self._state, self._kept = (tables, minute), {}
            if question not in self._kept:
                self._kept[question] = work()
            found: Found = self._kept[question]
            return found
