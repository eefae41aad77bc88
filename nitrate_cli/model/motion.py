"""One move of the state, x ← F x + w, with a noise w that grows with the state.

    m ← F m        P ← F P Fᵀ + least + gain : (P + y yᵀ)

y is the mean at which the noise is taken. The new P is linear in P and y yᵀ, so a move that has
been worked out once costs two products however often it is made.
"""

from typing import NamedTuple

import numpy as np

from nitrate_cli.model.belief import Array, Belief

IDENTITY = np.eye(3)[..., None]


class Motion(NamedTuple):
    of_mean: Array  # (6, 3, sets): F, over the rows that give y
    of_cov: Array  # (3, 3, 6, 3, sets): weighs P, over y yᵀ
    least: Array  # (3, 3, 1, sets)

    @classmethod
    def of(cls, matrix: Array, gain: Array, least: Array, noise_at: float) -> "Motion":
        """`noise_at` says where y lies, from 0 for the old mean to 1 for the new."""
        both_sides = np.einsum("iks,jls->ijkls", matrix, matrix)
        return cls(
            np.concatenate([matrix, IDENTITY + noise_at * (matrix - IDENTITY)]),
            np.concatenate([both_sides + gain, gain], axis=2),
            least[:, :, None],
        )

    def move(self, belief: Belief) -> Belief:
        mean, cov = belief
        if len(mean) > 3:
            return self._carrying(belief)
        means = np.einsum("ijs,jhs->ihs", self.of_mean, mean)
        y = means[3:]
        cov = np.einsum("ijkls,klhs->ijhs", self.of_cov, np.concatenate([cov, y[:, None] * y]))
        return Belief(means[:3], cov + self.least)

    def _carrying(self, belief: Belief) -> Belief:
        """Further components stay as they are, and their covariance with the state follows F."""
        mean, cov = belief.mean.copy(), belief.cov.copy()
        mean[:3], cov[:3, :3] = self.move(Belief(mean[:3], cov[:3, :3]))
        cov[:3, 3:] = np.einsum("ijs,jkhs->ikhs", self.of_mean[:3], cov[:3, 3:])
        cov[3:, :3] = cov[:3, 3:].swapaxes(0, 1)
        return Belief(mean, cov)
