"""What every strategy in the catalog must do. Being there is what enrols it."""

from dataclasses import replace

import numpy as np
import pytest
from support.pools import blob_campaign, blob_dataset, right_answers

from votewise import Campaign, InputError
from votewise.campaign.catalog import STRATEGIES
from votewise.core.strategy import traits_of
from votewise.simulation.run import run

pytestmark = pytest.mark.parametrize("strategy", STRATEGIES.names())


def test_the_same_seed_gives_the_same_run_whatever_the_gold(strategy):
    dataset = blob_dataset(n=40)
    shuffled = replace(dataset, gold=np.random.default_rng(0).permutation(dataset.gold))
    first, second = (
        run(data, strategy=strategy, budget=14, score_every=None).campaign
        for data in (dataset, shuffled)
    )
    assert len(first.votes()) == 14
    assert first.votes().equals(second.votes())
    assert first.decide().equals(second.decide())


def test_it_learns_within_the_budget_and_the_limit(strategy):
    campaign, truth = blob_campaign(budget=40, max_votes=2, strategy=strategy)
    while batch := campaign.ask(12):
        assert campaign.tell(right_answers(batch, truth)).accepted == len(batch)
    decisions = campaign.decide()
    assert batch.reason
    assert 12 <= decisions["votes"].sum() <= 40
    assert decisions["votes"].max() <= 2
    assert (decisions["label"] == decisions["item"].map(truth)).mean() > 0.8


def test_it_handles_a_late_third_class_or_refuses_at_the_start(strategy):
    if traits_of(STRATEGIES.load(strategy)).two_classes_only:
        with pytest.raises(InputError, match="two classes"):
            blob_campaign(k=3, strategy=strategy)
        return
    campaign, truth = blob_campaign(k=3, strategy=strategy)
    for name in "abc":
        items = [item for item, label in truth.items() if label == name]
        campaign.tell([(item, "ann", name) for item in items[:2]])
        batch = campaign.ask(4)
        assert len(batch) == 4
        campaign.release(batch)


def test_it_copes_with_late_votes_and_the_last_few_candidates(strategy):
    campaign, truth = blob_campaign(n=12, max_votes=1, strategy=strategy)
    campaign.tell([(item, "ann", truth[item]) for item in list(truth)[:7]])
    asked = [request.item for size in (2, 2, 9, 9) for request in campaign.ask(size)]
    assert len(set(asked)) == len(asked)
    assert set(asked) <= set(list(truth)[7:])
    assert asked


def test_it_takes_sparse_text_with_duplicates_and_blanks(strategy):
    texts = ["fine and good", "bad and dull", "", "so good", "so bad", "fine and good"] * 4
    campaign = Campaign(texts, ["a", "b"], 20, strategy=strategy, features="tfidf")
    campaign.tell([(0, "ann", "a"), (1, "ann", "b"), (3, "bob", "a"), (4, "bob", "b")])
    assert len(campaign.ask(4)) == 4


def test_it_has_a_summary(strategy):
    assert len(STRATEGIES.summary(strategy)) > 20
