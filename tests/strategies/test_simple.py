"""The paper's simple strategies, on probabilities chosen by hand."""

import numpy as np
import pytest
from support.pools import blob_campaign

from votewise.campaign.catalog import STRATEGIES

POSITIVE = np.array([0.02, 0.1, 0.2, 0.3, 0.48, 0.55, 0.75, 0.85, 0.99])


def picks(strategy, size, positive=POSITIVE, seed=0, **settings):
    view = blob_campaign(n=len(positive), **settings)[0].view()
    view.cache["proba"] = np.column_stack([1 - positive, positive])
    return STRATEGIES.load(strategy)(view, size, np.random.default_rng(seed)).tolist()


def test_uncertainty_starts_nearest_one_half():
    assert picks("uncertainty", 3) == [4, 5, 3]


def test_certainty_starts_at_either_end():
    assert picks("certainty", 3) == [8, 0, 1]


@pytest.mark.parametrize(
    ("miss", "expected"),
    [(1, [0, 1, 8, 7]), (3, [0, 1, 2, 8]), (100, [0, 1, 2, 8]), (0.01, [8, 7, 6, 5])],
)
def test_block_certainty_splits_the_batch_by_the_miss_cost(miss, expected):
    assert picks("block-certainty", 4, cost=[[0, 1], [miss, 0]]) == expected


def test_ties_fall_at_random():
    firsts = {picks("uncertainty", 1, np.full(4, 0.5), seed)[0] for seed in range(30)}
    assert firsts == {0, 1, 2, 3}


def test_one_each_asks_once_about_everything_and_stops():
    campaign, _ = blob_campaign(n=9, strategy="one-each")
    batches = [campaign.ask(4) for _ in range(4)]
    assert sorted(r.item for batch in batches for r in batch) == [f"i{n}" for n in range(9)]
    assert batches[-1].reason == "Every item has been asked about once."
