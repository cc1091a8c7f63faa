from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support.pools import blob_dataset

import votewise
from votewise.simulation.loading import load_dataset
from votewise.simulation.protocols import PROTOCOLS
from votewise.simulation.run import run


def hybrid(result):
    return result.scores[result.scores["decisions"] == "hybrid"]


def test_the_strict_protocol_spends_one_vote_an_item_in_twenty_equal_rounds():
    result = run(blob_dataset(n=60), strategy="one-each")
    assert hybrid(result)["votes"].tolist() == list(range(3, 61, 3))
    assert hybrid(result)["training_size"].iloc[-1] == 60


def test_a_request_that_nobody_can_answer_is_free_and_replaced():
    dataset = blob_dataset(n=40, votes_each=2)
    half = replace(dataset, votes=dataset.votes[dataset.votes["item"] < 20])
    result = run(half, strategy="random", budget=60)
    assert hybrid(result)["votes"].tolist() == [*range(3, 40, 3), *[40] * 7]
    assert result.reason == "No item can take another vote."


def test_another_seed_gives_another_run():
    first, second = (run(blob_dataset(), strategy="random", seed=seed) for seed in (0, 1))
    assert not first.campaign.votes().equals(second.campaign.votes())


def test_the_papers_seeds_are_the_first_of_each_class_by_text():
    dataset = blob_dataset(n=30)
    dataset = replace(
        dataset,
        items=dataset.items.assign(text=[f"{29 - row:02}" for row in range(30)]),
        gold=(np.arange(30) < 4).astype(int),
    )
    expected = dict.fromkeys(range(20, 30), "a") | dict.fromkeys(range(4), "b")
    assert PROTOCOLS["paper"].seeds(dataset) == expected


def test_the_paper_protocol_brings_its_own_parts_and_never_asks_about_a_seed():
    dataset = blob_dataset(n=80)
    result = run(dataset, protocol="paper", strategy="uncertainty")
    spec = result.campaign.spec
    assert (spec.classifier, spec.aggregator) == ("small-forest", "majority")
    assert hybrid(result)["votes"].tolist() == [20, 40, 60]
    assert not set(result.campaign.votes()["item"]) & set(PROTOCOLS["paper"].seeds(dataset))


def test_the_paper_protocol_scores_a_cost_but_cuts_at_one_half():
    plain, costly = (
        hybrid(run(blob_dataset(n=80), protocol="paper", strategy="random", cost=cost)).iloc[-1]
        for cost in (None, [[0, 1], [100, 0]])
    )
    assert costly["f1"] == plain["f1"]
    assert costly["loss"] > plain["loss"]


def test_a_study_averages_its_repeats():
    dataset = blob_dataset()
    summary = votewise.simulate(dataset, strategy="one-each", repeats=2, seed=5).summary()
    alone = [hybrid(run(dataset, strategy="one-each", seed=seed)).iloc[-1] for seed in (5, 6)]
    assert summary["seeds"] == [5, 6]
    assert summary["hybrid"]["f1"] == pytest.approx(np.mean([scores["f1"] for scores in alone]))


def test_one_each_matches_the_published_rival(real_data):
    rivals = pd.read_csv(real_data / "pools" / "rivals.csv").set_index(["pool", "policy"])
    dataset = load_dataset(real_data / "pools" / "rte")
    runs = [run(dataset, strategy="one-each", seed=seed, score_every=None) for seed in range(3)]
    error = np.mean([100 * (1 - hybrid(result)["accuracy"].iloc[-1]) for result in runs])
    assert error == pytest.approx(rivals.loc[("rte", "one-each"), "r20"], abs=2.5)
