import numpy as np
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from votewise.models.classifiers import small_forest, svm
from votewise.models.classifiers._smoothed import Smoothed


@pytest.fixture(params=[(2, False), (3, True)], ids=["two-dense", "three-sparse-weighted"])
def problem(request):
    classes, harder = request.param
    features, labels = make_classification(
        120, n_informative=5, n_classes=classes, weights=[0.2] * (classes - 1), random_state=0
    )
    if not harder:
        return features, labels + 3, None
    weights = np.random.default_rng(0).uniform(0.5, 2, len(labels))
    return sparse.csr_array(features * (features > 0)), labels, weights


def test_the_forest_is_scikit_learns_tree_for_tree(problem):
    ours = small_forest.build().fit(*problem)
    theirs = RandomForestClassifier(10, class_weight="balanced_subsample", random_state=2020)
    theirs.fit(*problem)
    assert (ours.predict_proba(problem[0]) == theirs.predict_proba(problem[0])).all()
    assert (ours.predict(problem[0]) == theirs.predict(problem[0])).all()
    assert np.array_equal(ours.estimators_samples_, theirs.estimators_samples_)


def test_the_forest_takes_wide_indices_and_leaves_them_as_they_were():
    features = sparse.csr_array(np.eye(4, dtype=np.float32))
    features.indices, features.indptr = features.indices.astype(int), features.indptr.astype(int)
    forest = small_forest.build().fit(features, [0, 0, 1, 1])
    assert (forest.predict_proba(features) == forest.predict_proba(np.eye(4))).all()
    assert features.indices.dtype == int


def test_the_svm_is_scikit_learns_calibrated_one(problem):
    theirs = CalibratedClassifierCV(LinearSVC(class_weight="balanced", C=0.1)).fit(*problem)
    ours = svm.build().fit(*problem)
    assert ours.predict_proba(problem[0]) == pytest.approx(
        theirs.predict_proba(problem[0]), abs=1e-4
    )


@pytest.mark.parametrize("labels", [[0, 1, 1, 1], [0, 0, 1, 1]])
def test_the_svm_fits_fewer_labels_than_folds_even_on_constant_features(labels):
    for features in (np.c_[labels], np.ones((4, 1))):
        belief = svm.build().fit(features, np.array(labels)).predict_proba(features)
        assert belief.sum(axis=1) == pytest.approx(1)
        assert belief[0, 0] >= belief[3, 0]


def test_smoothing_trains_towards_the_soft_labels():
    smoothed = Smoothed(LogisticRegression(C=1e6), 0.3).fit(np.eye(3), np.arange(3))
    assert smoothed.predict_proba(np.eye(3)) == pytest.approx(0.7 * np.eye(3) + 0.1, abs=1e-3)
