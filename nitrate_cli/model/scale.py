"""What a log's kits say of its scale. All that the default model holds in ppm follows from it."""

from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from nitrate_cli.model import assumptions as assumed
from nitrate_cli.model.actions import Dated, Test
from nitrate_cli.model.kit import NO3_PER_NITROGEN, Kit


class Scale(NamedTuple):
    kit: Kit  # of the first tank test: `sigma` and `rho` are its noise
    meter_level: float  # what a meter, if there is one, showed at first

    def step(self, kit: Kit) -> float:
        """A chart's first step, or its like for a meter, in the kit's own units."""
        if kit.labels:
            return kit.labels[1]
        if kit.meter_noise:
            return kit.meter_noise[0] / assumed.SIGMA
        return assumed.METER_STEP * self.meter_level

    def noise(self, kit: Kit) -> tuple[float, float]:
        """A first guess at one reading's sd: near zero, and as a share of the level."""
        # A meter does not depend on the eye.
        share = assumed.RHO if kit.labels else assumed.RHO / assumed.WIDE
        return kit.meter_noise or (assumed.SIGMA * self.step(kit), share)

    @property
    def faint(self) -> float:
        """The level that the first kit can just tell from zero, in ppm of NO3."""
        return self._in_ppm(self.step(self.kit) / 2)

    @property
    def middle(self) -> float:
        """The level that the first kit was made for, in ppm of NO3."""
        labels = self.kit.labels
        return self._in_ppm(labels[len(labels) // 2] if labels else self.meter_level)

    def _in_ppm(self, shown: float) -> float:
        return shown * (NO3_PER_NITROGEN if self.kit.as_nitrogen else 1)


def meter_level(entries: Iterable[Dated]) -> float:
    """The mean of a meter's first weeks of readings, from the first that is not zero."""
    shown: list[float] = []
    for entry in entries:
        test = entry.action
        if not isinstance(test, Test) or test.kit.labels or not (shown or test.face_value):
            continue
        if not shown:
            until = entry.when + timedelta(weeks=assumed.SETTLING)
        if entry.when > until:
            break
        shown.append(test.face_value / test.scale)
    return sum(shown) / len(shown) if shown else assumed.FINEST_METER
