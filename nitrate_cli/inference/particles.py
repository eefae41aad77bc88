"""A particle filter on the same equations, which shows what the Gaussian shape loses.

A particle is a belief with no variance, so the model's own steps move it and weigh it. The
Gaussian filter runs alongside only to keep the books: what has been tested, changed and dosed.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from nitrate_cli.inference.filter import WEEK, run_filter
from nitrate_cli.inference.weighing import doubts
from nitrate_cli.model import likelihood, start
from nitrate_cli.model.actions import Dated, Test
from nitrate_cli.model.belief import NITRATE, Array, Belief
from nitrate_cli.model.dynamics import act, keep_positive, pass_time
from nitrate_cli.model.habits import allow_for_dosing
from nitrate_cli.model.parameters import Bank


def run_particles(
    entries: Iterable[Dated], bank: Bank, count: int, rng: np.random.Generator
) -> Iterator[Array]:
    """Samples of nitrate after each entry, for a bank of one set that allows no jumps."""

    def draw(belief: Belief) -> Belief:
        cov = np.moveaxis(belief.cov[:, :, 0], -1, 0)
        root = np.linalg.cholesky(cov * (1 + 1e-9 * np.eye(3)) + 1e-12 * np.eye(3))
        noise = (root @ rng.standard_normal((count, 3, 1))).T.transpose(1, 0, 2)
        return keep_positive(Belief(belief.mean + noise, np.zeros((3, 3, 1, count))), bank)

    cloud = draw(start.prior(bank))
    now = None
    for entry, before, after, _, _ in run_filter(entries, bank):
        if now and entry.when > now:
            cloud = draw(pass_time(cloud, bank, (entry.when - now) / WEEK, entry.tap_share))
        now, action = entry.when, entry.action
        if not isinstance(action, Test):
            cloud = act(cloud, bank, action, entry.tap_share)
            cloud = draw(allow_for_dosing(cloud, bank, before.habits.dosing, after.habits.dosing))
        elif before.knows_nothing_of(action):
            cloud = draw(start.centre_on(cloud, bank, action))
            cloud = _resampled(cloud, likelihood.fit(cloud, bank, action).log_chance[0], rng)
            if not action.of_tap:
                cloud = start.assume_kept(cloud, bank, before.tap.times > 0, entry.tap_share)
                cloud = draw(allow_for_dosing(cloud, bank, 0, after.habits.dosing))
        else:
            log_chance = likelihood.fit(cloud, bank, action).log_chance[0]
            if bank.botched:
                wild = doubts(before, action).wild.chance(action)
                odds = bank.botched / (1 - bank.botched)
                log_chance = np.logaddexp(log_chance, np.log(odds * wild))
            cloud = _resampled(cloud, log_chance, rng)
        yield cloud.mean[NITRATE, 0]


def _resampled(cloud: Belief, log_weights: Array, rng: np.random.Generator) -> Belief:
    weights = np.exp(log_weights - np.logaddexp.reduce(log_weights))
    points = (np.arange(len(weights)) + rng.random()) / len(weights)
    kept = np.searchsorted(np.cumsum(weights), points)
    return Belief(cloud.mean.take(kept, axis=-1, mode="clip"), cloud.cov)
