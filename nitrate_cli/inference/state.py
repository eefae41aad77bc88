"""All that the filter knows after an entry, which is all that the next step needs."""

from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.mixture import Mixture
from nitrate_cli.model import start
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import Array, Belief
from nitrate_cli.model.habits import Habits, log_odds
from nitrate_cli.model.parameters import Bank

WEEK = timedelta(weeks=1)


class Tested(NamedTuple):
    """How often one water has been tested, and when last."""

    times: int
    last: datetime
    showed: float = 0  # ppm


class State(NamedTuple):
    """After a surprising tank test there are two histories: the water stayed, or it jumped."""

    belief: Belief
    evidence: Array  # (histories, sets): log weights, less a constant
    now: datetime
    habits: Habits
    tank: Tested
    tap: Tested
    began: datetime
    bank: Bank

    @classmethod
    def at_first(cls, bank: Bank, when: datetime) -> "State":
        never, evidence = Tested(0, when), np.zeros((1, len(bank)))
        return cls(start.prior(bank), evidence, when, Habits(), never, never, when, bank)

    @property
    def weeks(self) -> float:
        return (self.now - self.began) / WEEK

    @property
    def log_weights(self) -> Array:
        return np.asarray(
            self.evidence + log_odds(self.bank, self.habits.changed, self.weeks, self.tank.showed)
        )

    @property
    def mixture(self) -> Mixture:
        log_weights = self.log_weights
        weights = np.exp(log_weights - log_weights.max())
        return Mixture(self.belief, weights / weights.sum())

    def tested(self, test: Test) -> Tested:
        return self.tap if test.of_tap else self.tank

    def knows_nothing_of(self, test: Test) -> bool:
        """Whether no test has yet said anything of this one's water. A tank test tells of both."""
        return self.bank.adaptive and not self.tank.times and not self.tested(test).times
