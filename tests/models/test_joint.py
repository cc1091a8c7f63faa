from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from support.views import blobs, rng

from votewise import Campaign
from votewise.core.votes import Votes
from votewise.models.feature_set import FeatureSet
from votewise.models.joint import geometry
from votewise.models.joint.crowd import Crowd
from votewise.models.joint.ridge import ExactRidge, ridge_of


def campaign_with(votes, features, k=2, **settings):
    items = range(features.shape[0])
    campaign = Campaign(items, classes=list(range(k)), budget=1, features=features, **settings)
    campaign.tell(votes, price=0)
    return campaign


def crowd_votes(gold, accuracies, each, k=2):
    draw = rng(1)
    return [
        (item, int(worker), int(label if right else (label + draw.integers(1, k)) % k))
        for item, label in enumerate(gold)
        for worker in draw.permutation(len(accuracies))[:each]
        for right in [draw.random() < accuracies[worker]]
    ]


def test_held_out_scores_equal_refitting_without_each_item():
    features, _ = blobs(12)
    kernel = (features @ features.T).astype(np.float32)
    items, targets, noise = np.arange(2, 10), rng().normal(size=(2, 8)), rng().uniform(1, 2, 8)
    scores = ExactRidge(kernel).held_out(items, targets, noise)
    for item in range(12):
        rest = items != item
        system = kernel[np.ix_(items[rest], items[rest])] + np.diag(noise[rest])
        wanted = targets[:, rest] @ np.linalg.solve(system, kernel[items[rest], item])
        assert np.allclose(scores[:, item], wanted, atol=1e-4)


@pytest.mark.parametrize("form", ["narrow", "wide", "sparse", "mixed"])
def test_a_large_pool_is_scored_well_and_no_item_by_its_own_target(form, monkeypatch):
    monkeypatch.setattr(geometry, "LARGE_POOL", 100)
    narrow, gold = blobs(600, spread=0.5)
    wide = narrow @ rng().normal(size=(4, 520)) + 3
    blocks = {
        "narrow": {"a": narrow},
        "wide": {"a": wide},
        "sparse": {"a": sparse.csr_array(wide)},
        "mixed": {"a": narrow, "b": wide, "constant": np.ones((600, 1))},
    }[form]
    ridge, items = ridge_of(FeatureSet(lambda: blocks)), np.arange(200)
    targets = np.eye(2)[:, gold[items]] - 0.5
    scores = ridge.held_out(items, targets, np.ones(200))
    assert (scores.argmax(axis=0) == gold).mean() > 0.95

    targets[:, 7] *= -30
    changed = ridge.held_out(items, targets, np.ones(200))
    assert np.allclose(changed[:, 7], scores[:, 7], atol=1e-3)
    assert not np.allclose(changed, scores, atol=1e-2)


def test_belief_propagation_is_exact_on_a_tree(monkeypatch):
    monkeypatch.setattr(Crowd, "_learn_crowd", lambda *_: None)
    item, worker, label = [0, 1, 1, 2], [0, 0, 1, 1], [1, 1, 0, 1]
    prior = np.array([[0.9, 0.5, 0.3], [0.1, 0.5, 0.7]])
    crowd = Crowd(Votes(item, worker, label, 3, 2, 2))
    for _ in range(30):
        crowd.update(np.log(prior) + crowd.evidence(), 0)
    belief = prior * np.exp(crowd.evidence())

    matrices = np.array([crowd.confusion(kind) for kind in np.eye(len(crowd.population))])
    exact = np.zeros((2, 3))
    for a, b, c in product(range(2), repeat=3):
        first, second = matrices[:, a, 1] * matrices[:, b, 1], matrices[:, b, 0] * matrices[:, c, 1]
        chance = (first @ crowd.population) * (second @ crowd.population)
        exact[[a, b, c], range(3)] += chance * prior[[a, b, c], range(3)].prod()
    assert np.allclose(belief / belief.sum(axis=0), exact / exact.sum(axis=0))


@given(
    k=st.integers(2, 4),
    answers=st.dictionaries(st.tuples(st.integers(0, 5), st.integers(0, 3)), st.integers(0, 3)),
)
def test_any_votes_in_any_order_give_the_same_proper_beliefs(k, answers):
    votes = [(item, worker, label % k) for (item, worker), label in answers.items()]
    one, other = (campaign_with(v, blobs(6)[0], k).view().joint for v in (votes, votes[::-1]))
    assert np.allclose(one.belief, other.belief, atol=1e-4)
    assert np.allclose(one.belief.sum(axis=1), 1)
    assert (one.belief > 0).all()
    assert ((one.workers.low < one.workers.accuracy) & (one.workers.accuracy < 1)).all()
    assert (one.workers.low < one.workers.high).all()


def test_a_tie_shows_in_the_confidence():
    joint = campaign_with([(0, "a", 0), (0, "b", 1)], np.ones((3, 1))).view().joint
    assert np.allclose(joint.belief, 0.5)


def test_five_declared_items_expose_a_spammer_whose_other_votes_then_count_for_nothing():
    gold = [0, 1, 0, 1, 0]
    votes = [(i, "good", g) for i, g in enumerate(gold)]
    votes += [(i, "spammer", 1 - g) for i, g in enumerate(gold)]
    campaign = campaign_with([*votes, (5, "good", 1), (6, "spammer", 1)], np.ones((8, 1)))
    campaign.declare(dict(enumerate(gold)))
    joint = campaign.view().joint
    assert joint.workers.flagged.tolist() == joint.workers.avoided.tolist() == [False, True]
    assert joint.belief[5, 1] > 0.75
    assert abs(joint.belief[6, 1] - joint.belief[7, 1]) < 0.1
    assert joint.belief[:5].tolist() == np.eye(2)[gold].tolist()


@pytest.mark.parametrize("k", [2, 4])
def test_intervals_cover_the_workers_accuracies_and_only_spammers_are_flagged(k):
    features, gold = blobs(400, k)
    accuracies = np.r_[np.linspace(0.75, 0.95, 16), np.full(4, 1 / k)]
    table = campaign_with(crowd_votes(gold, accuracies, 4, k), features, k).workers()
    table = table.sort_values("worker")
    assert ((table.accuracy_low < accuracies) & (accuracies < table.accuracy_high)).sum() >= 17
    assert (table.accuracy_high - table.accuracy_low).mean() < 0.35
    assert not table.flagged[:16].any()
    assert table.flagged[16:].sum() >= 3


def test_useless_features_are_ignored_and_useful_ones_are_not():
    features, gold = blobs(600)
    votes = crowd_votes(gold[:400], np.full(10, 0.85), 1)
    useless = campaign_with(votes, rng(5).normal(size=(600, 30))).view().joint
    useful = campaign_with(votes, features).view().joint
    assert np.abs(useless.prior - 0.5).mean() < 0.06
    assert (useful.prior[400:].argmax(axis=1) == gold[400:]).mean() > 0.78
    assert useful.fluke < 0.01 < 0.7 < useless.fluke


def test_the_users_classifier_does_not_count_an_items_votes_twice():
    features, gold = blobs(200)
    votes = crowd_votes(gold, np.full(10, 0.9), 1)
    on_noise = campaign_with(votes, rng(5).normal(size=(200, 30)), classifier="small-forest")
    on_signal = campaign_with(votes, features, classifier="logistic")
    assert (on_noise.view().joint.prior.argmax(axis=1) == gold).mean() < 0.62
    assert (on_signal.view().joint.prior.argmax(axis=1) == gold).mean() > 0.78


def test_declared_items_show_how_often_the_whole_crowd_is_wrong():
    features, gold = blobs(400)
    campaign = campaign_with(crowd_votes(gold, np.full(10, 0.85), 7), features)
    presumed = campaign.status().expected_error
    campaign.declare(dict(enumerate(gold[:200].tolist())))
    assert 1 - campaign.view().joint.belief[200:].max(axis=1).mean() < presumed / 2


def test_a_unanimous_crowd_is_doubted_more_where_the_classifier_disagrees():
    features, gold = blobs(300, spread=0.5)
    votes = [vote for vote in crowd_votes(gold, np.full(10, 0.85), 3) if vote[0] > 1]
    assert gold[0] != gold[1]
    votes += [(item, worker, int(gold[0])) for item in (0, 1) for worker in range(10)]
    agreed, disputed = campaign_with(votes, features).view().joint.belief[:2, gold[0]]
    assert agreed > 0.97
    assert 0.5 < disputed < 0.9
