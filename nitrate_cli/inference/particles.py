"""A particle filter on the same equations, which shows what the Gaussian shape loses.

A particle is a belief with no variance, so the model's own steps move it and weigh it.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.special import softmax

from nitrate_cli.inference.filter import WEEK
from nitrate_cli.model import likelihood, start
from nitrate_cli.model.actions import Dated, Test
from nitrate_cli.model.belief import NITRATE, Array, Belief
from nitrate_cli.model.dynamics import act, keep_positive, pass_time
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

    cloud, now = draw(start.prior(bank)), None
    tested: set[int] = set()
    for entry in entries:
        if now and entry.when > now:
            cloud = draw(pass_time(cloud, bank, (entry.when - now) / WEEK, entry.tap_share))
        now, action = entry.when, entry.action
        if isinstance(action, Test):
            first = start.sets_the_scale(bank, action, tested)
            cloud = draw(start.centre_on(cloud, action)) if first else cloud
            log_chance = likelihood.fit(cloud, bank, action).log_chance[0]
            if bank.botched and not first:
                odds = bank.botched / (1 - bank.botched)
                log_chance = np.logaddexp(log_chance, np.log(odds * likelihood.wild_chance(action)))
            cloud = _resampled(cloud, softmax(log_chance), rng)
            if first and not action.of_tap:
                cloud = draw(start.assume_kept(cloud, bank, bool(tested), entry.tap_share))
            tested.add(likelihood.water_of(action))
        else:
            cloud = draw(act(cloud, bank, action, entry.tap_share))
        yield cloud.mean[NITRATE, 0]


def _resampled(cloud: Belief, weights: Array, rng: np.random.Generator) -> Belief:
    points = (np.arange(len(weights)) + rng.random()) / len(weights)
    kept = np.searchsorted(np.cumsum(weights), points)
    return Belief(cloud.mean.take(kept, axis=-1, mode="clip"), cloud.cov)
