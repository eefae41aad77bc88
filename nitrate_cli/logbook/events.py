"""The events of a logbook, and the names that people give them."""

import re
from enum import StrEnum
from functools import lru_cache

from nitrate_cli.errors import CellError, Code, quoted
from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import parameter_named, parameters_mentioned
from nitrate_cli.tables.cells import words_of


class Event(StrEnum):
    TANK_TEST = "tank test"
    TAP_TEST = "tap test"
    WATER_CHANGE = "water change"
    DOSE = "dose"
    TOP_UP = "top up"
    STOCK_CHANGE = "stock change"
    KIT = "kit"
    SOURCE = "source"
    WATER_HEIGHT = "water height"
    VOLUME = "volume"
    LIMIT = "limit"
    FERTILISER = "fertiliser"
    LARGEST_CHANGE = "largest change"
    CHANGE_DAY = "change day"
    CLOSED = "closed"
    NOTE = "note"


Topic = Event | Parameter  # what a row records; nitrate is always an Event

TESTS = (Event.TANK_TEST, Event.TAP_TEST)
REFILLS = (Event.WATER_CHANGE, Event.TOP_UP)
HABITS = (*REFILLS, Event.DOSE)  # in the order in which they happen on one day
SETTINGS: dict[Topic, tuple[Event, ...]] = {  # and the events that each one governs
    Event.KIT: TESTS,
    Event.SOURCE: REFILLS,
    Event.WATER_HEIGHT: REFILLS,
    Event.VOLUME: HABITS,
    Event.LIMIT: (),
    Event.FERTILISER: (Event.DOSE,),
    Event.LARGEST_CHANGE: (),
    Event.CHANGE_DAY: (),
}
# Keepers also use these words freely, as in "fertiliser, two pumps", so they never stop a command.
EVERYDAY_WORDS = (
    Event.FERTILISER,
    Event.LARGEST_CHANGE,
    Event.CHANGE_DAY,
    Event.CLOSED,
    Event.NOTE,
)

NITRATE_NAMES = ("nitrate", "nitrates", "no3", "nitrat", "nitrato", "nitratos", "nitraat")
CHANGE_NAMES = (
    "water change", "wc", "pwc", "w c", "wasserwechsel", "teilwasserwechsel", "ww", "tww",
    "cambio de agua", "cambio agua", "changement d eau", "changement eau", "waterwissel",
    "waterverversing", "water verversen", "water exchange", "water replaced", "water removed",
    "h2o change", "water chg", "wasser gewechselt", "water ververst", "agua cambiada", "recambio",
    "eau changee", "renouvellement",
)  # fmt: skip
TOP_UP_NAMES = ("top up", "top off", "nachfullen", "relleno", "appoint", "bijvullen")

_OTHER_NAMES = {
    Event.TANK_TEST: ("tank", "test", "nitrate test", "no3 test", "tank nitrate", *NITRATE_NAMES),
    Event.TAP_TEST: ("tap", "tap nitrate", "tap no3", "tap water test", "source test"),
    Event.WATER_CHANGE: ("change", "partial water change", *CHANGE_NAMES),
    Event.TOP_UP: TOP_UP_NAMES,
    Event.KIT: ("test kit",),
    Event.WATER_HEIGHT: ("height",),
    Event.VOLUME: ("tank volume", "water volume"),
    Event.FERTILISER: ("fertilizer",),
    Event.LARGEST_CHANGE: ("largest water change", "max change"),
    Event.NOTE: ("notes", "comment"),
}
_NAMES = {name: event for event in Event for name in (event.value, *_OTHER_NAMES.get(event, ()))}
_BY_LETTERS = {name.replace(" ", ""): event for name, event in _NAMES.items()}
# These are one letter from a word of ours, yet mean something else.
_LOOK_ALIKES = frozenset(
    [
        "nitrite",
        "nitrites",
        "nitrit",
        "nitrito",
        "nitritos",
        "no2",
        "nh3",
        "sock",
        "hose",
        "task",
        "ph",
        "kh",
        "gh",
    ]
)
_SPELT_OUT = {
    "nitrate": Parameter.NITRATE, "nitrite": Parameter.NITRITE, "ammonia": Parameter.AMMONIA,
    "ammonium": Parameter.AMMONIA, "oxygen": Parameter.OXYGEN,
}  # fmt: skip


def is_reading(topic: Topic) -> bool:
    """Whether it is measured in the tank's own water."""
    return topic is Event.TANK_TEST or isinstance(topic, Parameter)


def event_named(text: str) -> Topic | None:
    if event := _BY_LETTERS.get("".join(words_of(text))):
        return event
    if text.lower().startswith("tap "):
        return Event.TAP_TEST if _measured(text[4:]) is Event.TANK_TEST else None
    return _measured(text)


def _measured(text: str) -> Topic | None:
    quantity = parameter_named(text)
    if quantity and quantity.parameter is Parameter.NITRATE:
        return Event.TANK_TEST if quantity.unit in ("", "ppm") else None
    return quantity.parameter if quantity else None


@lru_cache(maxsize=1024)
def parse_event(text: str) -> Topic | None:
    """The event, or None for one that is not ours. A near miss is an error: it would be lost."""
    if topic := event_named(text):
        return topic
    words = words_of(text)
    if _LOOK_ALIKES.isdisjoint(words):
        for name, event in _NAMES.items():
            if event not in EVERYDAY_WORDS and resembles(words, name.split()):
                raise unknown_event(text, event)
    return None


def unknown_event(text: str, likely: Topic) -> CellError:
    return CellError(
        f"the event {quoted(text)} is not known.",
        f'Write "{likely}", or a name less like it if you mean something else.',
        Code.UNKNOWN,
        "event",
    )


@lru_cache(maxsize=1024)
def may_measure(text: str) -> Parameter | None:
    """Nitrate or a deadly parameter, where an unknown name comes near it."""
    mended = [
        next((name for name in _SPELT_OUT if _one_slip_apart(word, name)), word)
        if event_named(word) is None
        else word
        for word in words_of(text[:200])
    ]
    mentioned = parameters_mentioned(" ".join(mended))
    return next((each for each in _SPELT_OUT.values() if each in mentioned), None)


@lru_cache(maxsize=1024)
def with_its_value(text: str) -> Topic | None:
    """The event, where its value has run into its name: `ammonia 4`."""
    match = re.fullmatch(
        r"(.{2,40}?)[\s;:=.]*[<>~]?(?<![oh])\d[\d.,]*\s*(?:%|ppm|l)?", text.lower()
    )
    return event_named(match[1]) if match else None


def resembles(words: tuple[str, ...], name: list[str]) -> bool:
    letters = "".join(name)
    if len(letters) < 3:
        return False
    if len(words) == len(name):
        return all(map(_one_slip_apart, words, name))
    return _one_slip_apart("".join(words), letters) or (len(name) > 1 and letters in "".join(words))


def _one_slip_apart(first: str, second: str) -> bool:
    """A letter added, dropped, changed or swapped leaves a common form one letter shorter."""

    def shortenings(word: str) -> set[str]:
        return {word[:at] + word[at + 1 :] for at in range(len(word) + 1)}

    if abs(len(first) - len(second)) > 1:
        return False
    return not shortenings(first).isdisjoint(shortenings(second))
