import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support.views import rng

from votewise import Campaign
from votewise.models.feature_set import FeatureSet
from votewise.models.joint import fit, geometry
from votewise.models.joint.cues import Cues


def cues_of(**blocks):
    return Cues.of(FeatureSet(lambda: blocks))


def texts_with_a_keyword(n_items=300):
    draw, gold = rng(), np.arange(n_items) % 2
    words = ["".join(letters) for letters in draw.choice(list("bcdfhklnprst"), (400, 6))]
    texts = [" ".join([*draw.choice(words, 150), *["game"] * label]) for label in gold]
    return pd.DataFrame({"item": range(n_items), "text": texts}), gold


def test_cues_are_terms_and_upper_halves_that_neither_few_items_have_nor_lack():
    terms = np.arange(12)[:, None] < np.array([3, 4, 6, 9])
    numbers = np.c_[np.arange(12), np.ones(12)]
    cues = cues_of(words=sparse.csr_array(0.3 * terms), numbers=numbers, wide=np.eye(12, 100))
    wanted = np.c_[terms[:, 1:3], np.arange(12) > 5]
    assert (np.unpackbits(cues.bits, axis=1, count=3) == wanted).all()
    assert np.allclose(cues.variance, wanted.var(axis=0))


def test_an_items_own_target_does_not_choose_the_cue_that_scores_it():
    present = rng().random((60, 40)) < 0.5
    cues, items = cues_of(words=sparse.csr_array(present)), np.arange(22)
    # So few items that the cue's chance hangs on each of them.
    targets = np.array([-1, 1])[:, None] * (present[items, 7] - 0.5)
    targets[:, :2] *= -1
    before = cues.blended(np.zeros((2, 60)), items, targets, np.ones(22))
    targets[:, 5] *= -1
    moved = np.abs(cues.blended(np.zeros((2, 60)), items, targets, np.ones(22)) - before)[1]
    assert moved[5] < moved[6:22].mean() / 3


def test_noise_is_not_taken_for_a_cue():
    cues = cues_of(words=sparse.csr_array(rng().random((200, 1000)) < 0.4))
    targets = np.eye(2)[:, rng(1).integers(2, size=100)] - 0.5
    scores = cues.blended(np.zeros((2, 200)), np.arange(100), targets, np.ones(100))
    assert np.abs(scores).max() < 0.05


@pytest.mark.parametrize("large_pool", [4000, 100])
def test_a_keyword_that_the_kernel_drowns_is_found_from_a_few_noisy_votes(large_pool, monkeypatch):
    monkeypatch.setattr(geometry, "LARGE_POOL", large_pool)
    items, gold = texts_with_a_keyword()

    def accuracy():
        campaign = Campaign(items, classes=[0, 1], budget=70, features="tfidf")
        campaign.tell([(item, item % 5, gold[item] ^ (item % 7 == 0)) for item in range(70)])
        return (campaign.decide()["label"] == gold)[70:].mean()

    assert accuracy() > 0.97
    monkeypatch.setattr(fit, "MOST_ITEMS", 0)
    assert accuracy() < 0.85
