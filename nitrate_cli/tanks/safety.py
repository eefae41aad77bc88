"""What is safe for fish: cautious rules of thumb, which a keeper's own settings override."""

from collections.abc import Mapping
from enum import StrEnum
from math import inf
from typing import TypeVar

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.settings import Limit
from nitrate_cli.model.belief import Array

Number = TypeVar("Number", float, Array)


class Water(StrEnum):
    FRESH = "freshwater"
    MARINE = "marine"
    POND = "pond"


_EVERYWHERE = {Parameter.FREE_AMMONIA: Limit(0.05), Parameter.OXYGEN: Limit(inf, 4)}
ASSUMED_LIMITS: Mapping[Water, Mapping[Parameter, Limit]] = {
    Water.FRESH: {
        Parameter.NITRATE: Limit(40),
        Parameter.AMMONIA: Limit(0.25),
        Parameter.NITRITE: Limit(0.25),
        **_EVERYWHERE,
    },
    Water.MARINE: {Parameter.NITRATE: Limit(20), Parameter.AMMONIA: Limit(0.25), **_EVERYWHERE},
    # A pond's total ammonia is judged only where its free ammonia is not known.
    Water.POND: {Parameter.AMMONIA: Limit(1), Parameter.NITRITE: Limit(1), **_EVERYWHERE},
}
# Liquid kits often show this much total ammonia in clean water, so it proves no free ammonia.
AMMONIA_IN_CLEAN_WATER = 0.25


def free_ammonia(total: Number, ph: Number, celsius: Number) -> Number:
    """The un-ionised part, by Emerson et al. (1975)."""
    pka = 0.09018 + 2729.92 / (celsius + 273.15)
    return total / (1 + 10 ** (pka - ph))
