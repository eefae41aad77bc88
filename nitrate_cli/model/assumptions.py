"""Every number that the default model takes on trust, each with its reason.

They are shares, times and counts of the kit's first step, so that scaling a log and its chart
scales the answer. The one in ppm is for a log that has no scale. Time is in weeks.
"""

# Tests
SIGMA = 0.33  # steps. A finer chart is made for fainter colours: the first step is three sd.
RHO = 0.18  # of the level. The eye can be a quarter of a swatch out, on a chart that doubles.
BOTCHED = 0.03  # of tests: an unshaken bottle, a miscounted drop, a slip of the pen.
MOST_MISS = 3.0  # sd. A wide miss hints at a higher, noisier level, but only to first order.
METER_STEP = 0.1  # of its first readings, for a meter of unstated accuracy: it shows two digits.
FINEST_METER = 0.01  # ppm, standing in for those readings while it has shown nothing but zero.

# The tank
DRIFT = 0.055  # of production, a √week. Fish grow and feeding changes, by 40% in a year.
WANDER = 0.015  # of the level, a √week. Water evaporates, and filters are rinsed.
FEEDING = 8.0  # weeks of production wander as the level does: meals differ by a third a day.
UPTAKE = 4.0  # of the level, a week. Hungry plants clear what there is within days.
JUMPS = 0.002  # a week. A dead fish or an overdose comes about once in ten years.

# The keeper
ROUTINE = 0.35  # of the water, a week. The usual advice is to change a quarter to a half.
UNSETTLED = 0.25  # of the level: how far a first test may lie from where that routine holds it.
UNLOGGED = 0.16  # of the water, a week. Whoever forgets to log changes forgets about half.
SIGMA_F = 0.03  # of the tank, in a usual change: a centimetre on the glass.
TAP_SHARE = 0.3  # of the tank's level, for an untested tap. Fish add to what comes in.
TAP_DRIFT = 0.05  # of the tap's level, a √week. Supplies swing by a third with the seasons.
SETTLING = 2.0  # weeks of entries that say as much as a guess does: two rounds of a routine.
MEMORY = 0.993  # of the evidence, kept at each test. Keepers and tanks change within years.

# How good a guess is
FAIR = 0.4  # sd, as a share, of a guess with something behind it: most priors are ×/ 1.4.
VAGUE = 0.5  # sd, as a share, of a guess with little behind it: a first level, or new fish.
WIDE = 2.0  # A factor for what differs greatly between tanks. Uptake has its square.
ABSENT = 0.5  # Unlogged changes, and uptake, are each as likely as not.

# Effort
SETS = 64  # sets of parameters, run side by side. Four times as many gain next to nothing.
NEGLIGIBLE = 0.05  # A less likely jump lies outside a 90% range, so it is dropped by degrees.
