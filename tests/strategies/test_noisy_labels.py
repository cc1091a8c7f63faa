"""relabel, mislabel and annotator-aware."""

import numpy as np
import pytest
from scipy.optimize import check_grad
from scipy.special import entr
from support.views import asked, blobs, campaign_of, rng, view_of

from votewise import Source
from votewise.strategies import _expertise, mislabel, relabel

LINE = np.r_[np.linspace(-5, -1, 10), np.linspace(1, 5, 10), -4.9, 0, 4.9][:, None]
SIDES = [0] * 10 + [1] * 10


def test_inconsistency_is_the_entropy_of_the_nearest_votes():
    view = view_of(LINE, [1, *SIDES[1:]])
    conflict = relabel.inconsistency(view, np.array([20, 22]), 4, rng())
    assert conflict == pytest.approx([entr([0.25, 0.75]).sum(), 0])


def test_relabel_breaks_a_tie_first_and_leaves_a_settled_item_until_last():
    campaign = campaign_of(LINE, SIDES, "relabel")
    campaign.tell([(17, "second", 0), (9, "second", 0)])
    order = asked(campaign, 23)
    assert (order[:2], order[-1]) == ([17, 21], 9)


def test_mislabel_suspects_the_flipped_labels_and_the_one_with_more_sway_most():
    labels = np.array(SIDES)
    labels[[0, 6]] = 1
    harm = mislabel.expected_harm(view_of(LINE, labels), rng())
    assert np.argsort(-harm)[:2].tolist() == [0, 6]
    assert not harm[10:].any()


def test_mislabel_stops_asking_once_the_crowd_insists():
    campaign = campaign_of(LINE, [1, *SIDES[1:]], "mislabel", strategy_options={"share": 0.99})
    batch = campaign.ask(2)
    assert [request.item for request in batch] == [0, 21]
    campaign.release(batch)
    campaign.tell([(0, "second", 1)])
    assert 0 not in asked(campaign, 3)


def specialists(**settings):
    """Left is right on the left half of the pool and guesses on the other; Right, the reverse."""
    draw = rng()
    features = draw.standard_normal((300, 2)) * [2, 1]
    gold = (features[:, 1] > 0).astype(int)
    campaign = campaign_of(features, gold[:200], "annotator-aware", **settings)
    for worker, knows in (("left", features[:, 0] < 0), ("right", features[:, 0] > 0)):
        labels = np.where(knows, gold, draw.integers(2, size=300))
        campaign.tell([(item, worker, int(labels[item])) for item in range(200)])
    return campaign, features


def test_the_joint_model_finds_where_each_worker_is_right():
    campaign, features = specialists()
    view = campaign.view()
    model = _expertise.fit_expertise(features / 2, view.votes, view.known)
    _, left, right = model.edges(np.arange(300)).T
    assert np.mean((left > right) == (features[:, 0] < 0)) > 0.9
    assert np.mean(model.belief[200:].argmax(axis=1) == (features[200:, 1] > 0)) > 0.9


def test_each_item_goes_to_its_specialist():
    campaign, features = specialists()
    campaign.exclude(["first"])
    requests = [r for r in campaign.ask(60) if r.item >= 200 and abs(features[r.item, 0]) > 1.5]
    assert len(requests) > 5
    assert all(r.worker == ("left" if features[r.item, 0] < 0 else "right") for r in requests)


def test_specialists_are_named_wherever_their_source_is_listed():
    campaign, _ = specialists(sources=[Source("expert", 5), Source("crowd", 1)])
    campaign.exclude(["first"])
    campaign.tell([(item, "eve", item % 2) for item in range(5)], source="expert")
    requests = campaign.ask(60)
    assert {request.source for request in requests} == {"crowd"}
    assert {"left", "right"} <= {request.worker for request in requests}
    assert {request.worker for request in campaign.ask(20, "expert")} <= {"eve", None}


def test_nobody_is_named_for_an_item_that_they_voted_on():
    campaign, _ = specialists()
    assert {request.worker for request in campaign.ask(300) if request.item < 200} == {None}


def test_the_likelihoods_gradient_is_right(monkeypatch):
    features, gold = blobs(30, 3)
    campaign = campaign_of(features, gold[:20])
    campaign.tell([(item, "second", item % 2) for item in range(10)])
    campaign.declare({25: 1, 3: 2})
    view, errors, minimize = campaign.view(), [], _expertise.minimize

    def checked(loss, start, **settings):
        point = rng().standard_normal(len(start))
        errors.append(check_grad(lambda x: loss(x)[0], lambda x: loss(x)[1], point))
        return minimize(loss, start, **settings)

    monkeypatch.setattr(_expertise, "minimize", checked)
    _expertise.fit_expertise(features, view.votes, view.known)
    assert errors[0] < 1e-3
