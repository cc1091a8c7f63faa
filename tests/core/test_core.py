import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from support.pools import blob_campaign

from votewise.core.risk import decide, miss_cost, risk
from votewise.core.seeding import stream
from votewise.core.strategy import best
from votewise.core.votes import Votes


def test_the_threshold_for_a_miss_cost_of_three_is_a_quarter():
    belief = np.array([[0.76, 0.24], [0.74, 0.26]])
    assert decide(belief, miss_cost(3)).tolist() == [0, 1]
    assert np.allclose(risk(belief, miss_cost(3)), [0.72, 0.74])


def test_items_and_classes_without_votes_keep_their_place():
    votes = Votes([2, 2, 0], [0, 1, 1], [1, 1, 0], n_items=4, n_workers=3, n_classes=3)
    assert votes.tally.tolist() == [[1, 0, 0], [0, 0, 0], [0, 2, 0], [0, 0, 0]]
    assert votes.per_worker.tolist() == [1, 2, 0]


def test_streams_depend_on_seed_and_purpose_alone():
    keys = [(0, "ask", 1), (0, "ask", 1), (0, "ask", 2), (0, "ties", 1), (1, "ask", 1)]
    assert len({stream(*key).random() for key in keys}) == 4


@given(st.lists(st.integers(0, 5)), st.integers(0, 12))
def test_best_equals_a_full_sort(scores, size):
    scores = np.array(scores, int)
    chosen = best(np.arange(len(scores)), scores, size, np.random.default_rng(0))
    assert len(set(chosen)) == len(chosen)
    assert scores[chosen].tolist() == sorted(scores, reverse=True)[:size]


def test_a_view_fits_only_what_is_read_and_only_once():
    campaign, _ = blob_campaign(strategy="random")
    campaign.tell([("i0", "ann", "a"), ("i1", "ann", "b")])
    campaign.ask(5)
    assert "model" not in campaign.view().cache
    model = campaign.view().model
    campaign.ask(5)
    assert campaign.view().model is model
    campaign.tell([("i2", "ann", "a")])
    assert campaign.view().model is not model
