"""Free ammonia, worked out from the total and the pH and temperature taken with it."""

from typing import TypeAlias

import numpy as np
import pandas as pd

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.logbook.quantities import Quantity
from nitrate_cli.ponds.meanings import Meanings, measuring
from nitrate_cli.ponds.pond import DAY, TOGETHER, Pond
from nitrate_cli.tanks.safety import AMMONIA_IN_CLEAN_WATER, free_ammonia

Readings: TypeAlias = "pd.Series[float]"

FREE_AMMONIA = "free ammonia (mg/L)"
NEEDED = (Parameter.AMMONIA, Parameter.PH, Parameter.TEMPERATURE)


def with_free_meaning(meanings: Meanings) -> Meanings:
    """Adds free ammonia, where the table has the columns for it."""
    if not all(measuring(meanings, parameter) for parameter in NEEDED):
        return meanings
    return {FREE_AMMONIA: Quantity(Parameter.FREE_AMMONIA), **meanings}


def with_free_ammonia(pond: Pond) -> Pond:
    """The pond with one more variable, unless it cannot be worked out or has just been measured."""
    if FREE_AMMONIA in pond.meanings or not all(pond.measuring(each) for each in NEEDED):
        return pond
    total = highest(pond, Parameter.AMMONIA).dropna()
    if total.empty or not lacks_free(pond, total).iloc[-1]:
        return pond
    ph, celsius = (_taken_with(pond, highest(pond, each)).to_numpy() for each in NEEDED[1:])
    free = free_ammonia(highest(pond, Parameter.AMMONIA).to_numpy(), ph, celsius)
    if np.isnan(free).all():
        return pond
    frame = pond.frame.assign(**{FREE_AMMONIA: free})
    return pond._replace(frame=frame, meanings=with_free_meaning(pond.meanings))


def free_at_worst(pond: Pond) -> float:
    """What the latest total would give in the water since, up to a day back."""
    total, ph, celsius = (highest(pond, each) for each in NEEDED)
    if (known := total.dropna()).empty:
        return 0
    latest = known.iloc[-1]
    recent = (pond.times > pond.times[-1] - DAY) & (pond.times >= known.index[-1])
    free = free_ammonia(np.array(latest), *(each.to_numpy()[recent] for each in (ph, celsius)))
    return float(np.nan_to_num(free).max()) if latest > AMMONIA_IN_CLEAN_WATER else 0


def highest(pond: Pond, parameter: Parameter) -> Readings:
    """On each row, in the parameter's own unit. A column that may be the free part is no total."""
    values = np.full(len(pond.frame), np.nan)
    for variable in pond.measuring(parameter):
        if (quantity := pond.meanings[variable]) and not quantity.maybe_free:
            values = np.fmax(values, quantity.convert(pond.frame[variable].to_numpy()))  # type: ignore[arg-type]
    return pd.Series(values, pond.times)


def lacks_free(pond: Pond, totals: Readings) -> "pd.Series[bool]":
    """For each reading of total ammonia, whether its free part is unknown."""
    free = _taken_with(pond, highest(pond, Parameter.FREE_AMMONIA))
    return pd.Series(~totals.index.isin(free.dropna().index), totals.index)


def _taken_with(pond: Pond, values: Readings) -> Readings:
    """Each row's own value, or else the nearest of the same round."""
    known = values.dropna()
    if known.empty:
        return values
    known = known[~known.index.duplicated(keep="last")]
    near = known.reindex(pond.times.unique(), method="nearest", tolerance=pd.Timedelta(TOGETHER))
    return pd.Series(np.where(values.notna(), values, near.reindex(pond.times)), pond.times)
