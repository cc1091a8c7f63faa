"""margin, entropy and selective-sampling."""

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC
from support.views import asked, blobs, campaign_of, partly_labelled


@pytest.mark.parametrize(
    ("name", "method"), [("margin", "margin_sampling"), ("entropy", "entropy")]
)
def test_the_ranking_is_scikit_activemls(name, method):
    pytest.importorskip("skactiveml")
    from skactiveml.classifier import SklearnClassifier
    from skactiveml.pool import UncertaintySampling

    features, gold = blobs(80, 4)
    classifier = LogisticRegression()
    expected = UncertaintySampling(method).query(
        features, partly_labelled(80, gold[:24]), SklearnClassifier(classifier), batch_size=20
    )
    campaign = campaign_of(features, gold[:24], name, classifier=classifier, max_votes=1)
    assert asked(campaign, 20) == expected.tolist()


def test_margin_is_the_distance_to_a_machines_boundary():
    features = np.array([[-1.0], [-2], [3], [4], [1.2], [0], [0.9], [2.5]])
    machine = SVC(kernel="linear")
    campaign = campaign_of(features, [0, 0, 1, 1], "margin", classifier=machine)
    assert asked(campaign, 4) == [6, 4, 5, 7]


@pytest.mark.parametrize("built_in", [True, False])
def test_margin_looks_past_calibration(built_in):
    features, gold = blobs(200)
    labels = gold[:40] * (np.arange(40) < 16)
    svm = CalibratedClassifierCV(LinearSVC(C=0.1, class_weight="balanced"))
    campaign = campaign_of(features, labels, "margin", classifier="svm" if built_in else svm)
    view = campaign.view()
    folds = svm.fit(features[:40], labels).calibrated_classifiers_
    distance = np.abs(sum(fold.estimator.decision_function(features) for fold in folds))
    nearest = distance.argsort()[:10].tolist()
    assert nearest != view.proba.max(axis=1).argsort()[:10].tolist()
    assert asked(campaign, 10) == nearest


def test_selective_sampling_draws_at_random_from_between_the_labels():
    line = np.r_[-3, -2, 2, 3, np.linspace(-6, 6, 241)]
    batches = [
        asked(campaign_of(line[:, None], [0, 0, 1, 1], "selective-sampling", seed=seed), 5)
        for seed in range(4)
    ]
    assert np.abs(line[batches]).max() < 2
    assert len(np.unique(batches)) > 10
