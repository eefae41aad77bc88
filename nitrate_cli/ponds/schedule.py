"""When a pond will be measured next."""

from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from nitrate_cli.ponds.pond import DAY, Pond, day_numbers


def usual_times(pond: Pond, end: datetime) -> pd.DatetimeIndex:
    """When the pond would be measured up to `end`, if its keeper went on as lately."""
    recent = pond.times.unique()[-200:]
    last, gap = recent[-1], pond.usual_gap
    if gap > 0.8 * DAY:
        gap = round(gap / DAY) * DAY
    elif np.mean(abs(np.diff(day_numbers(recent)) * (DAY / gap) - 1) < 0.1) > 0.7:
        gap = max(round(gap / timedelta(minutes=1)), 1) * timedelta(minutes=1)
    else:  # a few rounds a day, such as 8 am and 5 pm
        rounds = max(round(float(np.quantile(recent.normalize().value_counts(), 0.75))), 1)
        groups = np.array_split(np.sort(day_numbers(recent) % 1), rounds)
        clocks = (
            pd.to_timedelta([np.median(group) for group in groups], unit="D")
            .round("15min")
            .unique()
        )
        midnights = pd.date_range(last.normalize(), end + DAY)
        times = pd.DatetimeIndex([midnight + clock for midnight in midnights for clock in clocks])
        times = times[times > last + gap / 4]
        return times[(times <= pd.Timestamp(end + gap / 4)) | (times == times[0])]
    return pd.date_range(last + gap, max(end, last + gap), freq=gap)
