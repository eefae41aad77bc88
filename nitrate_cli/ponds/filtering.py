"""The state-space model is run through a pond's rows, and can go on from where it stopped."""

from copy import deepcopy
from typing import NamedTuple

import numpy as np

from nitrate_cli.model.belief import Array
from nitrate_cli.ponds.state_space import PARTS, TREND, Bank, Motion, Prior

_OTHER_RUNS_KEPT = 1  # each holds about a megabyte
# Each row's covariance is most of a run's memory, so only its upper half is kept, in single
# precision. It sets the width of a range, and is never filtered further.
_ONE, _OTHER = np.triu_indices(PARTS)
_COUNTED = np.where(_ONE == _OTHER, 1, 2).astype(np.float32)


class Beliefs(NamedTuple):
    """The bank's weighted mean after each row."""

    prior: Prior
    days: Array
    paces: Array
    mean: Array  # (rows, parts, variables)
    cov: Array  # (rows, pairs of parts, variables)
    drift: Array  # (rows, parts, variables)
    noise: Array  # (rows, variables)

    def project(self, rows: Array | slice, days: Array) -> tuple[Array, Array]:
        """The centre and spread of a reading on each day, from the matching row, or from one."""
        motion = Motion.between(self.days[rows], days, self.paces[rows], self.prior)
        seen = motion.loading * motion.kept
        seen[:, TREND] = motion.reach
        single = seen.astype(np.float32)
        pairs = single[:, _ONE] * single[:, _OTHER] * _COUNTED
        variance = (
            (pairs[:, None] @ self.cov[rows])[:, 0]
            + np.einsum("ri,riv->rv", motion.loading**2 * motion.drift, self.drift[rows])
            + self.noise[rows]
        )
        return np.einsum("ri,riv->rv", seen, self.mean[rows]), np.sqrt(variance.clip(min=1e-24))


class Bookmark(NamedTuple):
    """A run as it stood before its last row, which may yet change as an hour's readings arrive."""

    seen: Array  # the days, values and steps of the rows before that
    bank: Bank
    beliefs: Beliefs


Bookmarks = dict[tuple[Prior, bytes], Bookmark]  # by each run's prior and first row


def follow(
    days: Array, values: Array, steps: Array, prior: Prior, bookmarks: Bookmarks | None = None
) -> Beliefs:
    """Filter every row. NaN is a cell that was not measured. `steps` are what cells resolve.

    A bookmark whose rows begin these saves filtering them again, and changes no result.
    """
    (rows, variables), seen = values.shape, np.column_stack([days, values, steps])
    paces = np.maximum((days - days[0]) / np.maximum(np.arange(rows), 1), 1)
    bookmarks, key = {} if bookmarks is None else bookmarks, (prior, seen[0].tobytes())
    first, bank, means = _resume(bookmarks.pop(key, None), seen, prior, variables)
    found = Beliefs(prior, days, paces, *means)
    for oldest in list(bookmarks)[:-_OTHER_RUNS_KEPT]:
        bookmarks.pop(oldest, None)

    motion = Motion.between(np.r_[days[0], days[:-1]], days, paces, prior)
    for row in range(first, rows):
        if row == rows - 1:
            bookmarks[key] = Bookmark(seen[:-1], deepcopy(bank), found)
        bank.advance(motion.kept[row], motion.reach[row], motion.drift[row])
        bank.observe(motion.loading[row], values[row, :, None], steps[row, :, None])
        found.mean[row], cov, found.drift[row], found.noise[row] = bank.average()
        found.cov[row] = cov[_ONE, _OTHER]
    found.mean.transpose(0, 2, 1)[np.cumsum(~np.isnan(values), axis=0) == 0] = np.nan
    return found


def _resume(
    mark: Bookmark | None, seen: Array, prior: Prior, variables: int
) -> tuple[int, Bank, list[Array]]:
    """The row to go on from, the bank before it, and room for the bank's means."""
    mean, drift = np.empty((2, len(seen), PARTS, variables))
    cov = np.empty((len(seen), len(_ONE), variables), np.float32)
    means: list[Array] = [mean, cov, drift, np.empty((len(seen), variables))]
    if not (mark and np.array_equal(mark.seen, seen[:-1][: len(mark.seen)], equal_nan=True)):
        return 0, Bank(variables, prior), means
    first = len(mark.seen)
    for new, old in zip(means, mark.beliefs[3:], strict=True):
        new[:first] = old[:first]
    return first, mark.bank, means
