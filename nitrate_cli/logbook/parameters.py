"""What a keeper measures in the water."""

from enum import StrEnum
from math import inf


class Parameter(StrEnum):
    """Each is held in the unit that `unit` gives, whatever it was written in."""

    NITRATE = "nitrate"
    AMMONIA = "ammonia"  # the total, free and ionised
    FREE_AMMONIA = "free ammonia"
    NITRITE = "nitrite"
    PH = "ph"
    KH = "kh"
    GH = "gh"
    ALKALINITY = "alkalinity"
    PHOSPHATE = "phosphate"
    CALCIUM = "calcium"
    MAGNESIUM = "magnesium"
    SALINITY = "salinity"
    TDS = "tds"
    TEMPERATURE = "temperature"
    OXYGEN = "oxygen"

    @property
    def label(self) -> str:
        return _LABELS.get(self, self.value)

    @property
    def unit(self) -> str:
        return _UNITS.get(self, "ppm")


# A reading of these can be an emergency, so one that cannot be read is never just passed over.
DEADLY = frozenset([Parameter.AMMONIA, Parameter.FREE_AMMONIA, Parameter.NITRITE, Parameter.OXYGEN])

_LABELS = {Parameter.PH: "pH", Parameter.KH: "KH", Parameter.GH: "GH", Parameter.TDS: "TDS"}
_UNITS = {
    Parameter.PH: "",
    Parameter.KH: "dKH",
    Parameter.GH: "dGH",
    Parameter.ALKALINITY: "dKH",
    Parameter.SALINITY: "ppt",
    Parameter.TEMPERATURE: "°C",
    Parameter.OXYGEN: "mg/L",
}


def danger(parameter: str, level: float | None) -> float:
    """Puts readings of one deadly parameter in order, the worst last."""
    if level is None:
        return -inf
    return -level if parameter == Parameter.OXYGEN else level
