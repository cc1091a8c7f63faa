import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from support.pools import blob_campaign, blob_dataset

from votewise import Campaign, Source
from votewise.core.arrays import NO_LABEL
from votewise.models.joint._arrays import softmax
from votewise.models.joint.stacking import Stack
from votewise.simulation.mixes import Model, People, SimulatedModel, run_mix
from votewise.simulation.synthetic import CrowdModel

CROWD, EXPERT = Source("crowd", 0.05), Source("expert", 1)


def with_models(count, x):
    sources = [CROWD, *(Source(f"m{number}", 0.001, "model") for number in range(count))]
    return Campaign(pd.DataFrame({"item": range(len(x)), "x": x}), [0, 1], 999, sources=sources)


def vote(campaign, worker, labels, items=None):
    items = range(len(labels)) if items is None else items
    campaign.tell([(item, worker, labels[item]) for item in items])


def test_the_stack_finds_the_optimum_that_a_search_without_gradients_finds():
    rng = np.random.default_rng(0)
    said, scores = rng.integers(NO_LABEL, 3, size=(2, 30)), rng.normal(size=(1, 3, 30))
    evidence, stack = 2 * rng.normal(size=(3, 30)), Stack(said, scores, np.ones(1))
    stack.fit(np.arange(30), evidence)

    def loss(shift):
        prior = softmax(stack._logits(shift, said, scores))
        return shift @ shift / 2 - np.log((prior * np.exp(evidence)).sum(axis=0)).sum()

    assert loss(stack._shift) == pytest.approx(minimize(loss, 0 * stack._shift).fun, abs=1e-3)


def test_copies_of_a_model_are_not_independent_evidence():
    rng = np.random.default_rng(0)
    gold = rng.integers(2, size=400)
    said = gold ^ (rng.random(400) < 0.2)
    campaign = with_models(4, np.zeros(400))
    for number in range(4):
        vote(campaign, f"m{number}", said)
    # Four independent voters who are 80% right would make it 99.6%.
    assert campaign.decide()["confidence"].mean() < 0.92
    for worker in "abc":
        vote(campaign, worker, gold, range(150))
    assert campaign.decide()["confidence"][150:].mean() == pytest.approx(0.8, abs=0.06)


@pytest.mark.parametrize("threshold", [-9, 0, 1.5])
def test_a_consistent_model_is_no_better_than_presumed_until_people_check_it(threshold):
    x = np.random.default_rng(0).uniform(-2, 2, 300)
    campaign = with_models(1, x)
    vote(campaign, "m0", (x > threshold).astype(int))
    assert campaign.status().expected_error == pytest.approx(0.2, abs=0.02)


def test_trust_in_a_model_grows_with_the_items_that_people_have_checked():
    campaign, errors = with_models(1, np.random.default_rng(0).uniform(-2, 2, 300)), []
    vote(campaign, "m0", np.ones(300, int))
    for checked in (1, 10, 100):
        vote(campaign, "ann", np.ones(300, int), range(checked))
        errors.append(campaign.status().expected_error)
    assert errors[0] > 0.15 > errors[1] > 0.05 > errors[2]


def test_people_expose_where_a_model_is_always_wrong():
    x = np.random.default_rng(0).uniform(-2, 2, 300)
    gold, said = (x > 0).astype(int), (x > 0.9).astype(int)
    campaign = with_models(1, x)
    vote(campaign, "m0", said)
    misjudged = np.flatnonzero((gold != said) & (np.arange(300) >= 100))
    assert (campaign.decide()["label"][misjudged] == 1).mean() < 0.1
    before = campaign.workers().iloc[0]
    vote(campaign, "ann", gold, range(100))
    assert (campaign.decide()["label"][misjudged] == 1).mean() > 0.7
    after = campaign.workers().iloc[0]
    assert after.accuracy_low < (gold == said).mean() < after.accuracy_high
    assert (
        after.accuracy_high - after.accuracy_low < (before.accuracy_high - before.accuracy_low) / 2
    )


def test_a_model_that_guesses_loses_its_weight():
    gold, said = np.random.default_rng(0).integers(2, size=(2, 400))
    campaign = with_models(1, np.zeros(400))
    vote(campaign, "m0", said)
    for worker in "ab":
        vote(campaign, worker, gold, range(150))
    assert campaign.decide()["confidence"][150:].mean() < 0.6


def test_an_expert_overrules_a_crowd_that_is_wrong_as_one():
    campaign, truth = blob_campaign(sources=[CROWD, EXPERT], budget=999)
    misread = {item: "ab"[label == "a"] for item, label in list(truth.items())[:6]}
    for worker in "abcdefg":
        campaign.tell(
            [(i, worker, label) for i, label in (truth | misread).items()], source="crowd"
        )
    campaign.tell([(item, "eve", truth[item]) for item in list(truth)[:30]], source="expert")
    assert campaign.decide()["label"].tolist() == list(truth.values())


def test_a_simulated_models_errors_follow_the_contents():
    pool = blob_dataset(n=600, k=3)

    def errors(name, systematic):
        model = SimulatedModel(Model(name, 0.001, 0.8, systematic), pool, "auto", seed=0)
        return model.labels != pool.gold

    assert errors("a", 0.6).mean() == pytest.approx(0.2, abs=0.005)
    assert errors("a", 0.6)[errors("b", 0.6)].mean() > 0.35 > errors("a", 0)[errors("b", 0)].mean()


def test_a_mix_beats_each_of_its_sources_and_a_large_budget_reaches_the_expert():
    pool = blob_dataset(n=150, k=6)
    mix = [
        Model("model", 0.001, 0.8),
        People("crowd", 0.05, CrowdModel(workers=2, skill=0.8)),
        People("expert", 1, CrowdModel(workers=2, skill=0.99)),
    ]

    def error(campaign):
        return (campaign.decide()["label"] != np.array(pool.classes)[pool.gold]).mean()

    mixed = run_mix(pool, mix, 40, rounds=6)
    assert error(mixed) < min(error(run_mix(pool, [one], 40, rounds=4)) for one in mix)
    assert mixed.status().spent > 38 and "expert" in set(mixed.votes()["source"])
