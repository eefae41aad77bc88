"""What is safe for fish: cautious rules of thumb, which a keeper's own settings override."""

from collections.abc import Mapping
from datetime import timedelta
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
# Species differ too much for a limit on these, but no tank's fish outlive such a reading.
LETHAL_BEYOND = {Parameter.PH: Limit(10, 4), Parameter.TEMPERATURE: Limit(36)}
# Liquid kits often show this much total ammonia in clean water, so it proves no free ammonia.
AMMONIA_IN_CLEAN_WATER = 0.25
POISONS = (Parameter.AMMONIA, Parameter.FREE_AMMONIA, Parameter.NITRITE)
MARINE_SALINITY = 25  # ppt; less is brackish
UNTESTED_AFTER = timedelta(weeks=8)
CYCLING_LASTS = timedelta(weeks=8)  # after which a poison's limit of "none" lapses

# The share of the water to change in one day, at most.
MOST_USUALLY, MOST_GENTLY, MOST_IN_ACID = 0.5, 0.25, 0.15
ACID_BELOW = {Parameter.PH: 6.5, Parameter.KH: 2, Parameter.ALKALINITY: 2}
NEGLECTED_BELOW, NEGLECTED_FOR = 0.25, timedelta(weeks=4)
PRACTICE_COUNTS_FOR = timedelta(weeks=8)  # fish are used to the changes of this long


def free_ammonia(total: Number, ph: Number, celsius: Number) -> Number:
    """The un-ionised part, by Emerson et al. (1975)."""
    pka = 0.09018 + 2729.92 / (celsius + 273.15)
    return total / (1 + 10 ** (pka - ph))
