"""What the tank held at each entry, given the whole log."""

from collections.abc import Sequence

import numpy as np

from nitrate_cli.inference.filter import step
from nitrate_cli.inference.state import State
from nitrate_cli.model.actions import Dated
from nitrate_cli.model.belief import Array, Belief, collapse
from nitrate_cli.model.parameters import Bank

_NOW, _BEFORE = slice(0, 3), slice(3, 6)
_TWICE = np.tile(np.arange(3), 2)


def smooth(entries: Sequence[Dated], bank: Bank) -> tuple[Array, Array]:
    """Means (entries, 3) and covariances (entries, 3, 3).

    The filter carries a frozen copy of the previous state through each entry. That yields the
    joint Gaussian of two neighbours, so no transition has to be remembered or paired with a step.
    """
    means, covs = np.empty((len(entries), 6)), np.empty((len(entries), 6, 6))
    state = State.at_first(bank, entries[0].when)
    for at, entry in enumerate(entries):
        state = step(state._replace(belief=_with_copy(state.belief)), entry).after
        joint = collapse(*state.mixture, axis=(-2, -1))
        means[at], covs[at] = joint.mean[:, 0, 0], joint.cov[:, :, 0, 0]

    # x_before | x_now has gain G = C P⁺ and covariance P_before − G Cᵀ
    gains = covs[:, _BEFORE, _NOW] @ np.linalg.pinv(
        covs[:, _NOW, _NOW], rcond=1e-12, hermitian=True
    )
    left_over = covs[:, _BEFORE, _BEFORE] - gains @ covs[:, _NOW, _BEFORE]
    mean, cov = means[:, _NOW].copy(), covs[:, _NOW, _NOW].copy()
    for at in range(len(entries) - 1, 0, -1):
        mean[at - 1] = means[at, _BEFORE] + gains[at] @ (mean[at] - means[at, _NOW])
        cov[at - 1] = left_over[at] + gains[at] @ cov[at] @ gains[at].T
    return mean, (cov + cov.transpose(0, 2, 1)) / 2


def _with_copy(belief: Belief) -> Belief:
    return Belief(belief.mean[_TWICE], belief.cov[_TWICE[:, None], _TWICE])
