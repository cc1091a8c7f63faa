import numpy as np
import pytest
from support.views import asked, blobs, campaign_of, rng, view_of

from votewise.strategies import min_exp_error


def refitted_error(features, labels, cost, item, label):
    """Leave out each labelled item in turn, and fit a ridge to the others and the new one."""
    design = np.c_[features / np.sqrt(features.var(axis=0).sum()), np.ones(len(features))]
    total = 0
    for held in range(len(labels)):
        rows = [row for row in range(len(labels)) if row != held]
        taught = labels[rows]
        if item != held:
            rows, taught = [*rows, item], [*taught, label]
        x, y = design[rows], 2 * np.eye(len(cost))[taught] - 1
        weights = np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ y)
        total += cost[labels[held], np.argmax(design[held] @ weights)]
    return total / len(labels)


@pytest.mark.parametrize("cost", [1 - np.eye(2), np.array([[0, 1], [5, 0]]), 1 - np.eye(3)])
def test_the_errors_are_those_of_refitting(cost):
    k = len(cost)
    features, gold = blobs(30, k, spread=1.5)
    labels, items = gold[:12], np.arange(30)
    chances = rng().dirichlet(np.ones(k), 30)
    slow = [[refitted_error(features, labels, cost, i, c) for c in range(k)] for i in items]
    fast = min_exp_error.expected_errors(
        view_of(features, labels, cost=cost), items, chances, rng()
    )
    assert np.ptp(slow) > 0.1
    assert fast == pytest.approx((chances * slow).sum(axis=1))


def test_it_takes_the_item_that_mends_a_held_out_mistake():
    # Item 5 alone teaches the third feature, and item 8 is its twin.
    features = np.eye(3)[[0, 0, 0, 1, 1, 2, 0, 1, 2]]
    campaign = campaign_of(features, [0, 0, 0, 0, 0, 1], "min-exp-error", max_votes=1)
    assert asked(campaign, 1) == [8]
