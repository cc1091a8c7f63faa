"""Features and classifiers that are hard on the closed forms, and pools past their limits."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier
from support.views import asked, blobs, campaign_of, view_of

from votewise.campaign.catalog import STRATEGIES
from votewise.strategies import _kernels, _ridge, _sampling

NAMES = [name for name in STRATEGIES.names() if name != "auto"]
FEATURES, GOLD = blobs(40, 3)
CASES = {
    "identical items": (np.ones((40, 3)), {}),
    "no features at all": (sparse.csr_array((40, 5)), {}),
    "one column": (FEATURES[:, :1], {}),
    "timestamps": (FEATURES * [1, 1, 1, 1e7] + [0, 0, 0, 1.7e9], {}),
    "a class that is never seen": (FEATURES, {"n_classes": 5}),
    "a classifier of certainties": (FEATURES, {"classifier": KNeighborsClassifier(1)}),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("strategy", NAMES)
def test_the_batch_is_full(strategy, case):
    features, settings = CASES[case]
    assert len(set(asked(campaign_of(features, GOLD[:15], strategy, **settings), 6))) == 6


@pytest.mark.parametrize("strategy", NAMES)
def test_past_the_limits_it_works_on_samples(strategy, monkeypatch):
    monkeypatch.setattr(_ridge, "TRAINING_LIMIT", 10)
    monkeypatch.setattr(_sampling, "SHORTLIST", 10)
    monkeypatch.setattr(_sampling, "REFERENCE", 10)
    assert len(set(asked(campaign_of(FEATURES, GOLD[:25], strategy), 2))) == 2


def test_remembered_products_are_right_and_bounded(monkeypatch):
    monkeypatch.setattr(_kernels, "_REMEMBERED_PRODUCTS", 8 * 40)
    space = _kernels.geometry(view_of(sparse.csr_array(FEATURES), GOLD[:3]))
    columns = np.array([7, 0, 39])
    for rows in map(np.array, ([1, 2, 3], [3, 4, 1], range(10, 17), range(20), [2, 10])):
        assert space.dots(rows, columns) == pytest.approx(FEATURES[rows] @ FEATURES[columns].T)
        assert len(space._rows) <= 8
