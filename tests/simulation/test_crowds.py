import numpy as np
import pandas as pd
import pytest

from votewise.simulation.replay import PaperReplay, StrictReplay
from votewise.simulation.synthetic import CrowdModel, SimulatedCrowd

RECORDED = pd.DataFrame({"item": [0, 0, 0, 1], "worker": list("abca"), "label": [0, 1, 1, 0]})


def drain(crowd, item, avoid=()):
    return list(iter(lambda: crowd.answer(item, avoid, None), None))


def test_strict_replay_gives_each_vote_once_in_an_order_set_by_the_seed():
    assert sorted(drain(StrictReplay(RECORDED, 0), 0)) == [("a", 0), ("b", 1), ("c", 1)]
    assert len({tuple(drain(StrictReplay(RECORDED, seed), 0)) for seed in range(40)}) == 6
    asked_elsewhere_first = StrictReplay(RECORDED, 3)
    drain(asked_elsewhere_first, 1)
    assert drain(asked_elsewhere_first, 0) == drain(StrictReplay(RECORDED, 3), 0)


def test_strict_replay_passes_over_avoided_workers_and_prefers_a_named_one():
    assert drain(StrictReplay(RECORDED, 0), 0, avoid={"a", "c"}) == [("b", 1)]
    assert {StrictReplay(RECORDED, seed).answer(0, (), "c") for seed in range(9)} == {("c", 1)}
    assert drain(StrictReplay(RECORDED, 0), 2) == []


def test_paper_replay_draws_with_replacement_and_every_draw_counts():
    crowd = PaperReplay(RECORDED, 0)
    workers, labels = zip(*(crowd.answer(0, {"a"}, None) for _ in range(600)), strict=True)
    assert len(set(workers)) == 600
    assert np.mean(labels) == pytest.approx(2 / 3, abs=0.05)


def answers(**model):
    """Whether each worker (a column) was right on each item, the gold, and the crowd."""
    gold = np.arange(400) % 2
    crowd = SimulatedCrowd(CrowdModel(**model), gold, 2, seed=0)
    given = pd.DataFrame([dict(drain(crowd, item)) for item in range(400)])[crowd.names]
    return given.to_numpy() == gold[:, None], gold, crowd


def test_simulated_workers_are_as_accurate_as_their_skill():
    right, _, crowd = answers(skill=0.8)
    assert right.mean() == pytest.approx(0.8, abs=0.04)
    assert right.mean(axis=0) == pytest.approx(crowd.skill, abs=0.08)


def test_bias_makes_the_second_class_easy_to_miss():
    right, gold, _ = answers(skill=1, bias=0.6)
    assert right[gold == 0].all()
    assert right[gold == 1].mean() == pytest.approx(0.4, abs=0.03)


def test_spammers_are_right_by_chance():
    right, _, crowd = answers(skill=1, spammers=0.4)
    assert crowd.is_spammer.sum() == 12
    assert right[:, ~crowd.is_spammer].all()
    assert right[:, crowd.is_spammer].mean(axis=0) == pytest.approx(0.5, abs=0.1)


def test_difficult_items_get_more_wrong_votes():
    right, _, crowd = answers(skill=1, difficulty=0.4)
    assert np.corrcoef(right.mean(axis=1), crowd.difficulty)[0, 1] < -0.8
