import numpy as np
from numpy.testing import assert_allclose
from scipy.linalg import block_diag

from nitrate_cli.inference.smoother import smooth
from nitrate_cli.model.actions import Change, Test, TopUp
from tests.building import basic_bank, entry, reading


def test_the_smoother_matches_the_joint_gaussian_of_the_whole_path():
    q, q_tap, sigma = 0.6, 0.2, 1.5
    story = [
        (0, reading("11", "meter")),
        (0, Change(0.3)),
        (2.5, reading("4", "meter", of_tap=True)),
        (13, reading("16.5", "meter")),
        (14, Change(1.0)),
        (14, TopUp(0.1)),
        (40, reading("19", "meter")),
        (41, Change(0.45)),
        (41.25, reading("9", "meter")),
        (60, Change(0.2)),
    ]
    # Every state is a linear map of the first state and of each gap's own noise.
    count = len(story)
    maps, noises, seen, values = [], [np.diag([20.0**2, 5**2, 10**2])], [], []
    current, previous = np.eye(3, 3 * (count + 1)), 0
    for at, (day, action) in enumerate(story):
        weeks, previous = (day - previous) / 7, day
        current = np.array([[1, weeks, 0], [0, 1, 0], [0, 0, 1]]) @ current
        current[:, 3 * (at + 1) : 3 * (at + 2)] += np.eye(3)
        drift = q * np.array([[weeks**3 / 3, weeks**2 / 2], [weeks**2 / 2, weeks]])
        noises.append(block_diag(drift, q_tap * weeks))
        if isinstance(action, Test):
            seen.append(3 * at + 2 * action.of_tap)
            values.append(action.low)
        else:
            kept = 1 - action.share * isinstance(action, Change)
            current = np.array([[kept, 0, action.share], [0, 1, 0], [0, 0, 1]]) @ current
        maps.append(current)
    path = np.vstack(maps)
    mean, cov = path[:, :3] @ [10, 2, 5], path @ block_diag(*noises) @ path.T
    gain = cov[:, seen] @ np.linalg.inv(cov[np.ix_(seen, seen)] + sigma**2 * np.eye(len(seen)))
    mean, cov = mean + gain @ (values - mean[seen]), cov - gain @ cov[seen]

    bank = basic_bank(q=q, q_tap=q_tap, sigma=sigma, sigma_f=0)
    means, covs = smooth([entry(day, action) for day, action in story], bank)
    assert_allclose(means.ravel(), mean, atol=1e-7)
    assert_allclose(
        covs, [cov[3 * at : 3 * at + 3, 3 * at : 3 * at + 3] for at in range(count)], atol=1e-7
    )
