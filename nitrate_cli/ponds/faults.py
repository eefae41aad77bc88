"""Numbers that the water cannot have given. They are kept out of every model."""

from math import inf

import numpy as np

from nitrate_cli.logbook.parameters import Parameter
from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.meanings import SATURATION, Meanings
from nitrate_cli.tables.cells import words_of

_ERROR_CODES = (-99.9, -99.99, -999, -999.9, -999.99, -9999, -99999, -32768)
_NEAR_ZERO = -0.5  # a probe in water that has none may read a little under zero
_POSSIBLE = {  # in each parameter's own unit
    Parameter.PH: (0.01, 14),
    Parameter.TEMPERATURE: (-60, 60),
    Parameter.OXYGEN: (_NEAR_ZERO, 70),
    Parameter.AMMONIA: (_NEAR_ZERO, 900),
    Parameter.FREE_AMMONIA: (_NEAR_ZERO, 900),
    Parameter.NITRITE: (_NEAR_ZERO, 900),
}
_POSSIBLE_SATURATION = (-5, 900)
_FAR_FROM_FREEZING = 8  # °C
_NEVER_ZERO = frozenset(["ec", "cond", "conductivity", "conductividad", "tds"])


def sound_values(values: Array, meanings: Meanings) -> Array:
    """One pond's cells, with NaN for each fault. A low oxygen reading, alone, is never one."""
    values, faults, zeros = values.copy(), np.isin(values, _ERROR_CODES), values == 0
    for at, (variable, quantity) in enumerate(meanings.items()):
        column, fault, zero = values[:, at], faults[:, at], zeros[:, at]
        if not _NEVER_ZERO.isdisjoint(words_of(variable)) and (column > 0).any():
            fault |= zero
        if quantity is None:
            continue
        least, most = _POSSIBLE.get(quantity.parameter, (_NEAR_ZERO, inf))
        if quantity == SATURATION:
            least, most = _POSSIBLE_SATURATION
        fault |= (column < quantity.as_written(least)) | (column > quantity.as_written(most))
        if quantity.parameter is not Parameter.TEMPERATURE:
            column[column < 0] = 0
        elif (sound := np.flatnonzero(~(zero | fault | np.isnan(column)))).size:
            previous = sound[(np.searchsorted(sound, np.arange(len(column))) - 1).clip(min=0)]
            fault |= zero & (column[previous] > quantity.as_written(_FAR_FROM_FREEZING))
    # Where one channel is at an impossible zero, the row's other zeros are no readings either.
    faults |= zeros & (zeros & faults).any(axis=1, keepdims=True)
    return np.where(faults, np.nan, values)
