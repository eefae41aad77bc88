"""All that the filter knows after an entry, which is all that the next step needs."""

from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np

from nitrate_cli.inference.mixture import Mixture
from nitrate_cli.model import start
from nitrate_cli.model.actions import Test
from nitrate_cli.model.belief import Array, Belief
from nitrate_cli.model.habits import Habits
from nitrate_cli.model.parameters import Bank

WEEK = timedelta(weeks=1)


class Tested(NamedTuple):
    """How often one water has been tested, and when last."""

    times: int
    last: datetime


class Odds(NamedTuple):
    """How likely each history and set is. Only a test moves these."""

    evidence: Array  # (histories, sets): log chances of the readings
    log_prior: Array  # (1, sets)
    weights: Array  # in proportion to the two together

    @classmethod
    def of(cls, evidence: Array, log_prior: Array) -> "Odds":
        log_weights = evidence + log_prior
        weights = np.exp(log_weights - log_weights.item(log_weights.argmax()))
        return cls(evidence, log_prior, weights / weights.sum())


class State(NamedTuple):
    """After a surprising tank test there are two histories: the water stayed, or it jumped."""

    belief: Belief
    odds: Odds
    now: datetime
    habits: Habits
    tank: Tested
    tap: Tested
    began: datetime
    bank: Bank

    @classmethod
    def at_first(cls, bank: Bank, when: datetime) -> "State":
        never, even = Tested(0, when), np.zeros((1, len(bank)))
        return cls(start.prior(bank), Odds.of(even, even), when, Habits(), never, never, when, bank)

    @property
    def weeks(self) -> float:
        return (self.now - self.began) / WEEK

    @property
    def mixture(self) -> Mixture:
        return Mixture(self.belief, self.odds.weights)

    def tested(self, test: Test) -> Tested:
        return self.tap if test.of_tap else self.tank

    def knows_nothing_of(self, test: Test) -> bool:
        """Whether no test has yet said anything of this one's water. A tank test tells of both."""
        return self.bank.adaptive and not self.tank.times and not self.tested(test).times
