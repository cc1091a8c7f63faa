"""The strategies that work out what one more label would do."""

import numpy as np
import pytest
from scipy.special import entr
from scipy.stats import beta, spearmanr
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from support.views import asked, blobs, campaign_of, partly_labelled, rng, view_of

from votewise.strategies import error_reduction, probabilistic, variance_reduction


def retrained_losses(view, classifier, items, loss):
    """The expected change in the other items' loss, by refitting."""

    def losses(belief):
        return (
            entr(belief).sum(axis=1) if loss == "log" else (belief @ view.problem.cost).min(axis=1)
        )

    expected = np.zeros(len(items))
    for row, item in enumerate(items):
        for label, chance in enumerate(view.proba[item]):
            classifier.fit(view.features[[*view.labelled, item]], [*view.labels, label])
            change = losses(classifier.predict_proba(view.features)) - losses(view.proba)
            expected[row] += chance * np.delete(change, item).sum()
    return expected


@pytest.mark.parametrize("loss", ["log", "zero-one"])
@pytest.mark.parametrize(("k", "agreement"), [(2, 0.97), (3, 0.9)])
def test_error_reduction_ranks_much_as_retraining_does(k, agreement, loss):
    features, gold = blobs(120, k, dimensions=20)
    features /= np.sqrt(20)
    classifier = LogisticRegression(C=10, tol=1e-8, solver="newton-cholesky")
    view, items = view_of(features, gold[:45], classifier=classifier), np.arange(45, 85)
    fast = error_reduction.expected_losses(view, items, loss, rng())
    assert spearmanr(fast, retrained_losses(view, classifier, items, loss)).statistic > agreement


def test_variance_reduction_is_the_drop_in_the_a_optimal_trace():
    features, gold = blobs(50)
    view = view_of(features, gold[:20], classifier=LogisticRegression(C=2))
    design, slope = np.c_[features, np.ones(50)], view.proba.prod(axis=1)
    fisher = (design[:20].T * slope[:20]) @ design[:20] + np.diag([1 / 2] * 4 + [1 / 100])
    slow = []
    for item, row in enumerate(design):
        gradients = np.delete(design * slope[:, None], item, axis=0)
        drop = np.linalg.inv(fisher) - np.linalg.inv(fisher + slope[item] * np.outer(row, row))
        slow.append(np.trace(gradients @ drop @ gradients.T))
    fast = variance_reduction.variance_drops(view, np.arange(50), rng())
    assert fast / fast.sum() == pytest.approx(slow / np.sum(slow), rel=1e-2, abs=1e-5)


@pytest.mark.parametrize("counts", [(0, 0), (1, 1), (2.5, 2), (0.2, 0.9), (5, 1)])
def test_the_probabilistic_gain_is_the_papers_integral(counts):
    negative, positive = counts

    def accuracy(truth, lead):
        return truth if lead > 0 else 1 - truth

    def gain(truth):
        lead = positive - negative
        after = truth * accuracy(truth, lead + 1) + (1 - truth) * accuracy(truth, lead - 1)
        return after - accuracy(truth, lead)

    expected = beta(positive + 1, negative + 1).expect(gain)
    assert probabilistic.gains(np.array([counts]), 1 - np.eye(2)) == pytest.approx(
        expected, abs=1e-7
    )


def test_probabilistic_picks_as_scikit_activeml_does():
    pytest.importorskip("skactiveml")
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import ProbabilisticAL

    features, gold = blobs(80, 3)
    gamma, classifier = 2 / features.var(axis=0).sum(), LogisticRegression()
    expected = ProbabilisticAL(metric="rbf", metric_dict={"gamma": gamma}).query(
        features,
        partly_labelled(80, gold[:15]),
        SklearnClassifier(classifier),
        utility_weight=rbf_kernel(features, gamma=gamma).sum(axis=1),
        batch_size=10,
    )
    campaign = campaign_of(features, gold[:15], "probabilistic", classifier=classifier, max_votes=1)
    assert asked(campaign, 10) == expected.tolist()
