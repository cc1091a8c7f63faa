"""What every aggregator in the catalog must do."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.crowds import accuracy, simulated, votes_of

import votewise
from votewise.campaign.catalog import AGGREGATORS
from votewise.core.arrays import NO_LABEL

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
NAMES = AGGREGATORS.names()
WEIGHING = [name for name in NAMES if name != "majority"]


@pytest.fixture(params=NAMES)
def fuse(request):
    return AGGREGATORS.load(request.param)


@st.composite
def evidence(draw):
    n, k = draw(st.integers(1, 5)), draw(st.integers(1, 4))
    pairs = st.tuples(st.integers(0, n - 1), st.integers(0, 4))
    answers = draw(st.dictionaries(pairs, st.integers(0, k - 1)))
    known = draw(st.none() | st.lists(st.integers(NO_LABEL, k - 1), min_size=n, max_size=n))
    prior = np.random.default_rng(n).dirichlet(np.ones(k), n) if draw(st.booleans()) else None
    votes = votes_of([(*pair, label) for pair, label in answers.items()], k, n)
    return votes, known and np.array(known), prior


@pytest.mark.parametrize("name", NAMES)
@settings(max_examples=25)
@given(evidence())
def test_any_votes_give_a_belief(name, case):
    votes, known, prior = case
    belief = AGGREGATORS.load(name)(votes, known=known, prior=prior, max_iter=10)
    assert belief.shape == (votes.n_items, votes.n_classes)
    np.testing.assert_allclose(belief.sum(axis=1), 1)
    free = np.ones(votes.n_items, bool) if known is None else known == NO_LABEL
    assert (belief[free] > 0).all()
    if known is not None:
        assert (belief[~free, known[~free]] == 1).all()
    if prior is not None:
        unvoted = free & (votes.per_item == 0)
        np.testing.assert_allclose(belief[unvoted], prior[unvoted], atol=1e-6)


@pytest.mark.parametrize("n_items", [0, 3])
def test_no_votes_say_nothing(fuse, n_items):
    np.testing.assert_allclose(fuse(votes_of([], 4, n_items)), np.full((n_items, 4), 0.25))


@pytest.mark.parametrize("shares", [(0.5, 0.5), (0.92, 0.08), (0.85, 0.1, 0.05)])
def test_a_lone_vote_is_followed_but_is_no_certainty(fuse, shares):
    votes, _ = simulated([0.9] * 6, per_item=1, shares=shares)
    belief = fuse(votes)
    assert (belief.argmax(axis=1) == votes.label).all()
    assert belief.min(axis=1).min() > 0.001


def test_a_class_that_nobody_chose_stays_possible(fuse):
    belief = fuse(votes_of([(item, worker, 0) for item in range(4) for worker in range(3)], 3))
    assert (belief.argmax(axis=1) == 0).all()
    assert (belief > 0).all()


def test_a_class_that_is_always_outvoted_stays_possible(fuse):
    rows = [(item, worker, int(worker == item % 5)) for item in range(20) for worker in range(5)]
    belief = fuse(votes_of(rows))
    assert (belief.argmax(axis=1) == 0).all()
    assert (belief[:, 1] > 0).all()


def test_a_tie_shows(fuse):
    np.testing.assert_allclose(fuse(votes_of([(0, 0, 0), (0, 1, 1)])), [[0.5, 0.5]], atol=1e-6)


def test_the_order_of_the_votes_does_not_matter(fuse):
    votes, _ = simulated([0.3, 0.5, 0.7, 0.9], 60, 3, (0.3, 0.3, 0.4))
    backwards = replace(
        votes, item=votes.item[::-1], worker=votes.worker[::-1], label=votes.label[::-1]
    )
    assert (fuse(votes) == fuse(votes)).all()
    np.testing.assert_allclose(fuse(backwards), fuse(votes), atol=1e-6)


def test_a_prior_breaks_a_tie_and_is_left_as_it_was(fuse):
    prior = np.array([[0.1, 0.9], [0.9, 0.1]])
    belief = fuse(votes_of([(0, 0, 0), (0, 1, 1), (1, 0, 0), (1, 1, 1)]), prior=prior)
    assert belief.argmax(axis=1).tolist() == [1, 0]
    assert prior.tolist() == [[0.1, 0.9], [0.9, 0.1]]


def test_thousands_of_votes_on_an_item_do_not_underflow(fuse):
    # The losing class comes first, and leads by more than a float can hold.
    rows = [(item, w, int((w < 1200) == item)) for item in range(2) for w in range(3000)]
    rows += [(item, w, item % 2) for item in range(2, 6) for w in range(3000)]
    assert fuse(votes_of(rows), max_iter=5).argmax(axis=1).tolist() == [1, 0, 0, 1, 0, 1]


@pytest.mark.parametrize("name", WEIGHING)
def test_spammers_are_outweighed(name):
    votes, truth = simulated([0.0] * 5 + [0.85] * 5, 400)
    plain = accuracy(AGGREGATORS.load("majority")(votes), truth)
    assert accuracy(AGGREGATORS.load(name)(votes), truth) > plain + 0.04


@pytest.mark.parametrize("name", WEIGHING)
def test_five_gold_items_expose_a_spammer(name):
    truth = np.arange(25) % 2
    rows = [(item, 0, label) for item, label in enumerate(truth)]
    rows += [(item, 1, 1 - label) for item, label in enumerate(truth)]
    known = np.where(np.arange(25) < 5, truth, NO_LABEL)
    fuse = AGGREGATORS.load(name)
    assert fuse(votes_of(rows)).max() < 0.6
    assert (fuse(votes_of(rows), known=known).argmax(axis=1) == truth).all()


@pytest.mark.parametrize("name", WEIGHING)
def test_the_default_stop_is_close_to_the_fixed_point(name):
    votes, _ = simulated([0.2, 0.4, 0.6, 0.8, 0.9, 0.9], 150)
    fuse = AGGREGATORS.load(name)
    settled = fuse(votes, max_iter=600, tol=1e-7)
    assert np.abs(fuse(votes) - settled).max() < 0.03
    assert np.abs(fuse(votes, max_iter=1) - settled).max() > 0.03


@pytest.mark.parametrize("name", NAMES)
def test_it_works_inside_a_campaign(name):
    items = {"item": range(12), "size": [item % 2 for item in range(12)]}
    campaign = votewise.Campaign(items, ["a", "b", "c"], 36, strategy="random", aggregator=name)
    for worker in range(3):
        campaign.tell([(item, worker, "ab"[item % 2]) for item in range(12)])
    decisions = campaign.decide()
    assert "".join(decisions["label"]) == "ab" * 6
    assert (decisions["p_c"] > 0).all()
