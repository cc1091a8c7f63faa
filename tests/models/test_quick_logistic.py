import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from support.views import blobs, rng

from votewise.models import quick_logistic


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("weights", [None, rng().uniform(0.1, 5, 40)])
def test_the_model_is_scikit_learns(k, layout, weights):
    features, gold = blobs(80, k, dimensions=8)
    features[:40, [2, 7]] = 0
    features, labels, like = layout(features), 2 * gold[:40], LogisticRegression(C=3)
    theirs = clone(like).fit(features[:40], labels, weights)
    ours = quick_logistic.fit(like, features[:40], labels, weights)
    expected = pytest.approx(theirs.predict_proba(features), abs=1e-8)
    assert quick_logistic.probabilities(ours, features) == expected
    assert ours.predict_proba(features) == expected
    assert np.array_equal(ours.predict(features), theirs.predict(features))
    assert not hasattr(like, "coef_")


@pytest.mark.parametrize(
    "setting", [{"class_weight": "balanced"}, {"l1_ratio": 1}, {"fit_intercept": False}, {"C": -1}]
)
def test_any_other_setting_is_left_to_scikit_learn(setting):
    assert quick_logistic.covers(LogisticRegression(C=10, max_iter=5))
    assert not quick_logistic.covers(LogisticRegression(**setting))


def test_it_warns_when_it_stops_short():
    with pytest.warns(ConvergenceWarning):
        quick_logistic.fit(LogisticRegression(max_iter=1), *blobs(), None)
