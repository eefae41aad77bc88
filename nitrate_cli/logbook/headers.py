"""What the header of a logbook's column says that it holds."""

import re
from collections.abc import Callable, Iterable

from nitrate_cli.logbook.amounts import Measure, unit_in
from nitrate_cli.logbook.events import CHANGE_NAMES, TOP_UP_NAMES, Event, resembles
from nitrate_cli.logbook.quantities import AROUND_A_DOSE, parameter_of
from nitrate_cli.logbook.spellings import in_english
from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.headers import bare_name, names_note

_NITRATE = ("nitrat", "nitraat", "no3", "n03")
TAP_WORDS = ("tap", "source", "leitung", "grifo", "robinet", "kraan", "leiding")
_TAP_WATER = ("tap", "tap water", "tapwater", "leitungswasser", "grifo", "kraanwater", "robinet")
_DOSE = ("dose", "dosing", "dosis", "added")
_NOT_A_RESULT = ("limit", "target", "goal", "kit", "ideal", "since", "days", "next", "last", "due")
_CHANGE_DETAILS = frozenset(
    ["%", "amount", "size", "volume", "percent", "pct", "l", "litres", "liters", "gal", "cm"]
)
_OTHER_SHARES = ("humid", "sat", "light", "salin", "oxygen", "do", "feed", "food")


def names_nitrate(header: str) -> bool:
    return (
        has_word(in_english(header), _NITRATE)
        and not has_word(bare_name(header), _NOT_A_RESULT)
        and not names_note(header)
    )


def names_change(header: str) -> bool:
    core = [word for word in bare_name(header).split() if word not in _CHANGE_DETAILS]
    return core in (["change"], ["changed"], ["level", "drop"]) or _has_phrase(header, CHANGE_NAMES)


EVENT_HEADERS: dict[Event, Callable[[str], bool]] = {
    Event.TANK_TEST: lambda h: names_nitrate(h) and not (has_word(h, TAP_WORDS) or _is_dosed(h)),
    Event.TAP_TEST: lambda h: (
        has_word(h, TAP_WORDS) and (names_nitrate(h) or bare_name(h) in _TAP_WATER)
    ),
    Event.WATER_CHANGE: names_change,
    Event.TOP_UP: lambda h: _has_phrase(h, TOP_UP_NAMES),
    Event.DOSE: lambda h: _is_dosed(h) and (names_nitrate(h) or words_of(h)[1:] == ("ppm",)),
}


def is_nitrogen(header: str) -> bool:
    """Whether a column holds nitrate-nitrogen, as `NO3-N` and `Nitrate (mg N/L)` do."""
    words = words_of(header)
    return "n" in words or "no3n" in words or any("nitrogen" in w or "stof" in w for w in words)


def is_after_change(header: str) -> bool:
    words = _but_for_its_timing(header).split()
    return not {"after", "post", "nach", "despues", "apres", "na"}.isdisjoint(words)


def might_be_dose(header: str) -> bool:
    return has_word(header, (*_DOSE, "fert", "kno3", "nano3", "dung", "abono", "engrais", "macro"))


def might_be_change(header: str) -> bool:
    if has_word(header, ("days", "next", "due")) or bare_name(header) == "last changed":
        return False  # a count of days, or the time in Home Assistant's export
    unit = unit_in(header)
    return (
        (
            unit is not None
            and unit.measure is not Measure.LENGTH
            and "/" not in header
            and not has_word(header, _OTHER_SHARES)
        )
        or has_word(header, ("chang", "chg", "drain", "wechsel", "cambi", "ververs", "gallon"))
        or resembles(words_of(header), ["water", "change"])
    )


def named(names: tuple[str, ...]) -> Callable[[str], bool]:
    return lambda header: bare_name(header) in names


def has_word(header: str, starts: tuple[str, ...]) -> bool:
    return any(word.startswith(starts) for word in words_of(header))


def _has_phrase(header: str, phrases: Iterable[str]) -> bool:
    words = f" {' '.join(words_of(header))} "
    found = any(
        f" {form}{ending} " in words
        for phrase in phrases
        for form in (phrase, phrase.replace(" ", ""))
        for ending in ("", "s", "d")
    )
    if not found or names_note(header) or parameter_of(header):  # as in "pH after water change"
        return False
    return not has_word(header, (*_NOT_A_RESULT, *_NITRATE))


def _is_dosed(header: str) -> bool:
    return has_word(_but_for_its_timing(header), _DOSE)


def _but_for_its_timing(header: str) -> str:
    """`NO3 after dosing` is a test, and says nothing of the water change."""
    return re.sub(AROUND_A_DOSE, " ", " ".join(words_of(header)))
