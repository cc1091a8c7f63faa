import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import normalize
from support.views import asked, blobs, campaign_of, partly_labelled, rng, view_of

from votewise.strategies import quire


def min_max_objective(kernel, penalty, targets, item):
    """The paper's objective as written: the worst label, with the best labels for the rest."""
    loss = np.linalg.inv(kernel + penalty * np.eye(len(kernel)))
    fixed = [*range(len(targets)), item]
    free = np.setdiff1d(np.arange(len(kernel)), fixed)
    values = []
    for label in 2 * np.eye(targets.shape[1]) - 1:
        labels = np.zeros((len(kernel), len(label)))
        labels[fixed] = np.vstack([targets, label])
        pull = loss[np.ix_(free, fixed)] @ labels[fixed]
        labels[free] = -np.linalg.solve(loss[np.ix_(free, free)], pull)
        values.append(np.trace(labels.T @ loss @ labels) / 2)
    return max(values)


@given(st.integers(0, 99), st.integers(2, 4), st.floats(0.1, 5), st.floats(0.1, 5))
def test_the_closed_form_is_the_min_max_objective_less_a_constant(seed, k, gamma, penalty):
    features, gold = blobs(20, k, seed=seed)
    items = np.arange(8, 20)
    kernel = rbf_kernel(features, gamma=gamma / features.var(axis=0).sum())
    targets = 2 * np.eye(k)[gold[:8]] - 1
    slow = [min_max_objective(kernel, penalty, targets, item) for item in items]
    fast = quire.added_loss(view_of(features, gold[:8]), items, rng(), gamma, penalty)
    assert np.ptp(slow - fast) < 1e-8


def test_it_ranks_tf_idf_as_scikit_activeml_does():
    pool = pytest.importorskip("skactiveml.pool")
    features, gold = blobs(50, dimensions=12)
    features = normalize(features.clip(0) + 0.01)
    # The peer codes each class as 0 or 1 against the rest, where the paper has -1 or +1.
    peer = pool.Quire([0, 1], metric_dict={"gamma": 1})
    expected = peer.query(features, partly_labelled(50, gold[:14]), batch_size=36)
    campaign = campaign_of(sparse.csr_array(features), gold[:14], "quire", max_votes=1)
    assert asked(campaign, 36) == expected.tolist()


def test_a_second_vote_lowers_an_items_appeal():
    features, gold = blobs()
    campaign = campaign_of(features, gold[:20])
    before = quire.added_loss(campaign.view(), np.array([3]), rng(), 1, 1)
    campaign.tell([(3, "second", 1)])
    assert quire.added_loss(campaign.view(), np.array([3]), rng(), 1, 1) > before


def test_no_matrix_over_the_pool_is_made():
    features, gold = blobs(4000)
    view = view_of(features, gold[:100])
    tracemalloc.start()
    quire.select(view, 10, rng())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000**2 / 2
