"""The strategies that compare several models."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import logit, rel_entr
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from support.views import asked, blobs, campaign_of, partly_labelled, rng, view_of

from votewise.strategies import _bootstrap, bootstrap_lv, committee_em, iwal
from votewise.strategies._sampling import resamples, weighted_draw


@pytest.mark.parametrize(("k", "class_weight"), [(2, None), (2, "balanced"), (3, None)])
def test_one_newton_step_is_close_to_refitting_each_bootstrap(k, class_weight):
    features, gold = blobs(300, k, spread=1.5)
    view = view_of(features, gold[:150], classifier=LogisticRegression(class_weight=class_weight))
    items, counts = np.arange(300), resamples(150, 8, rng())
    stepped = _bootstrap.stepped_beliefs(view, items, counts, rng()) - view.proba
    refitted = _bootstrap.refitted_beliefs(view, items, counts) - view.proba
    assert np.corrcoef(stepped.ravel(), refitted.ravel())[0, 1] > 0.85
    assert stepped.std() == pytest.approx(refitted.std(), rel=0.2)


@pytest.mark.parametrize(
    ("ours", "theirs"), [("votes", "vote_entropy"), ("divergence", "KL_divergence")]
)
def test_committee_picks_what_scikit_activeml_values_most(ours, theirs):
    pytest.importorskip("skactiveml")
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import QueryByCommittee

    features, gold = blobs(80, 3)
    forest = RandomForestClassifier(15, min_samples_leaf=3, random_state=0)
    _, (values,) = QueryByCommittee(theirs).query(
        features, partly_labelled(80, gold[:30]), SklearnClassifier(forest), return_utilities=True
    )
    settings = {"classifier": forest, "max_votes": 1, "strategy_options": {"disagreement": ours}}
    picked = asked(campaign_of(features, gold[:30], "committee", **settings), 10)
    assert values[picked] == pytest.approx(np.sort(values[30:])[::-1][:10], abs=1e-4)


def test_density_is_the_mean_divergence_from_all_documents():
    counts = rng().poisson(1.0, (12, 9)) + np.eye(12, 9)
    words = counts / counts.sum(axis=1, keepdims=True)
    smoothed = (words + words.mean(axis=0)) / 2
    slow = np.exp(-3 * rel_entr(words[:, None], smoothed).sum(axis=2).mean(axis=0))
    fast = committee_em.Documents.of(sparse.csr_array(counts)).density
    assert fast / fast.sum() == pytest.approx(slow / slow.sum())


def test_without_noise_or_em_a_member_is_naive_bayes(monkeypatch):
    class Means:
        def gamma(self, shape):
            return shape

    monkeypatch.setattr(committee_em, "_EM_STEPS", 0)
    features, gold = blobs(40, dimensions=30)
    words = committee_em.Documents.of(features).words
    beliefs = committee_em.member_beliefs(view_of(features, gold[:10]), words, 2, Means())
    peer = MultinomialNB().fit(50 * words[:10], gold[:10])
    assert beliefs[1] == pytest.approx(peer.predict_proba(50 * words))


def test_committee_em_skips_what_the_pool_explains():
    # Words 0 and 1 are labelled. Word 2 comes with word 0; nothing says what word 3 means.
    rows = [[1, 0, 0, 0], [0, 1, 0, 0]] * 3 + [[1, 0, 1, 0]] * 9 + [[0, 0, 1, 0], [0, 0, 0, 1]]
    options = {"strategy_options": {"members": 30}}
    campaign = campaign_of(np.array(rows, float), [0, 1] * 3, "committee-em", **options)
    assert asked(campaign, 1) == [16]


MEMBERS = np.array([[[0.9, 0.1], [0.6, 0.4], [0.5, 0.5]], [[0.7, 0.3], [0.4, 0.6], [0.5, 0.5]]])


def test_local_variance_by_hand():
    assert bootstrap_lv.local_variance(MEMBERS, 1) == pytest.approx([0.02 / 0.2, 0.02 / 0.5, 0])


def test_weighted_draws_follow_the_weights():
    draw, weights = rng(), np.array([0.6, 0.3, 0.1, 0])
    draws = np.array([weighted_draw(np.arange(4), weights, 4, draw) for _ in range(2000)])
    assert np.bincount(draws[:, 0], minlength=4) / 2000 == pytest.approx(weights, abs=0.03)
    assert (draws[:, -1] == 3).all()


def test_acceptance_by_hand():
    assert iwal.acceptance(MEMBERS, 0.1) == pytest.approx([0.28, 0.28, 0.1])


def test_iwals_weights_undo_its_bias(monkeypatch):
    def odd_items_are_disputed(view, items, members, rng):
        return np.array([np.eye(2)[0 * items], np.eye(2)[items % 2]])

    monkeypatch.setattr(iwal, "bootstrap_beliefs", odd_items_are_disputed)
    features, gold = blobs(4000)
    campaign = campaign_of(features, gold[:2], "iwal")
    items = np.array(asked(campaign, 1000))
    weights = [campaign.memory["weights"][str(item)] for item in items]
    assert np.mean(items % 2) == pytest.approx(1 / 1.1, abs=0.03)
    assert np.average(items % 2, weights=weights) == pytest.approx(0.5, abs=0.07)


def test_iwals_weights_reach_training():
    features, gold = blobs()
    campaign = campaign_of(features, gold[:10], "iwal", classifier=LogisticRegression())
    campaign.tell([(item, "second", int(gold[item])) for item in asked(campaign, 20)])
    view = campaign.view()
    weights = [campaign.memory["weights"].get(str(item), 1) for item in view.labelled]
    peer = LogisticRegression().fit(features[view.labelled], view.labels, weights)
    assert max(weights) > 2
    assert logit(view.proba[:, 1]) == pytest.approx(peer.decision_function(features), abs=1e-3)
