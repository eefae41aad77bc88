"""What keepers record beside their tests, and what they call their tanks."""

import re

from nitrate_cli.tables.cells import words_of
from nitrate_cli.tables.dates import FILLER_WORDS
from nitrate_cli.tables.headers import TANK_WORDS, names_date, names_note, names_place, names_time

_EVERYDAY = """
    id no nr num row index entry week month year weekday age count number qty score rating cost
    price who by tester person staff user operator observer initials author keeper email
    fish stock shrimp snail fry egg death dead loss losses mortality plant coral algae
    fed feed feeding food meal pellet flake futter comida nourriture voer
    iron fe eisen hierro fer ijzer potassium k kalium copper cu kupfer chlorine chloride cl cl2
    buffer equilibrium vodka vinegar zorb amount amt average avg фосфаты
    silica silicate si sio2 co2 iodine strontium boron salt ec conductivity orp turbidity ntu par
    light weather rain wind depth flow filter media clean cleaned maintenance task job done
    status state condition health behaviour behavior clarity colour color smell mood phase stage
    method brand kit device product treatment medication conditioner prime bacteria category tag
    source type action activity app shift fertiliser fertilizer evaporation humidity air amp volt
    mn manganese zn zinc nickel unnamed dilution replicate
    g kg gram oz lb cup ml tsp drop tab cm mm h hour min w mv
"""
_EVERYDAY_WORDS = frozenset(word + plural for word in _EVERYDAY.split() for plural in ("", "s"))
_NO_NAMES = FILLER_WORDS | frozenset(
    ["yes", "no", "y", "n", "x", "true", "false", "ja", "nein", "si", "oui", "non", "nee", "ok",
     "good", "fine", "bad", "normal", "low", "high", "clear", "cloudy", "am", "pm", "morning",
     "evening", "before", "after", "pre", "post"]
)  # fmt: skip
_HEADS_NAMES = TANK_WORDS | frozenset(["name", "unit", "where", "which", "setup", "label", "tub"])
_TANK_NAMES = TANK_WORDS | frozenset(
    ["main", "display", "qt", "quarantine", "hospital", "nursery", "nano", "reef", "community",
     "betta", "goldfish", "koi", "cichlid", "cichlids", "discus", "axolotl", "planted"]
)  # fmt: skip


def is_everyday(header: str) -> bool:
    """Whether a header is of something that is neither a poison nor a tank's name."""
    is_of_row = names_date(header) or names_time(header) or names_note(header)
    return is_of_row or not _EVERYDAY_WORDS.isdisjoint(words_of(header))


def could_be_a_name(cell: str) -> bool:
    """As `Left`, `B2` and `20 gal` could, but not `yes`, `5 ml` or a sentence."""
    words = words_of(cell)
    is_worded = cell[0].isalpha() or re.match(r"\d+ ?(?:g|gal|l)\b", cell.lower()) is not None
    return is_worded and len(words) <= 4 and not _NO_NAMES.issuperset(words)


def heads_names(header: str) -> bool:
    words = words_of(header)
    is_tanks_name = "name" in words and not TANK_WORDS.isdisjoint(words)
    return names_place(header) or is_tanks_name or " ".join(words) in _HEADS_NAMES


def heads_labels(header: str) -> bool:
    """Labels are of rows where each comes once, and may be of tanks where they recur."""
    return words_of(header) in (("id",), ("no",), ("nr",), ("code",))


def sounds_like_a_tank(cell: str) -> bool:
    words = words_of(cell)
    return len(words) <= 3 and not _TANK_NAMES.isdisjoint(words)
