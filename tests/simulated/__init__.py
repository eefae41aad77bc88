"""Simulated tanks and ponds, for tests, benchmarks and sample_logs/.

`python -m tests.simulated` writes the sample logs again.
"""

from tests.simulated.ponds import pond_table
from tests.simulated.tanks import API_CHART, DEFAULT_CHART, LAST_DAY, Keeper, swatch

__all__ = ["API_CHART", "DEFAULT_CHART", "LAST_DAY", "Keeper", "pond_table", "swatch"]
