import json
from dataclasses import replace

import numpy as np
import pytest
from support.views import asked, blobs, campaign_of, rng, view_of

from votewise import Source
from votewise.strategies import _exp4, _portfolio, albl, comb, deal, lsa

BANDITS = ["comb", "albl", "lsa", "deal"]
PARITIES = ["even", "odd"]
FEATURES, GOLD = blobs(200)


def parity_expert(name):
    return lambda view, size, rng: np.arange(PARITIES.index(name), 200, 2)[:size]


def scripted_view(budget=200):
    view = view_of(FEATURES, GOLD[:10], budget=budget)
    return replace(view, learners=replace(view.learners, load_strategy=parity_expert))


def answered(view, items):
    votes, count = view.votes, len(items)
    worker = np.r_[votes.worker, votes.n_workers + np.arange(count)]
    item, label = np.r_[votes.item, items], np.r_[votes.label, GOLD[items]]
    votes = replace(votes, item=item, worker=worker, label=label, n_workers=worker.max() + 1)
    return replace(view, votes=votes)


def odd_shares(bandit, monkeypatch, paying, **options):
    """Whether each play took an odd item, when only items of the parity `paying[play]` pay."""
    view, draw, taken = scripted_view(len(paying)), rng(), []

    def reward(*_):
        return float(taken[-1] % 2 == paying[len(taken) - 1])

    monkeypatch.setattr(bandit, "reward" if bandit is comb else "weighted_accuracy", reward)
    for _ in paying:
        taken.extend(bandit.select(view, 1, draw, portfolio=PARITIES, **options))
        view = answered(view, taken[-1:])
    return np.array(taken) % 2


@pytest.mark.parametrize("bandit", [comb, albl, lsa])
@pytest.mark.parametrize("paying", [0, 1])
def test_a_bandit_learns_which_strategy_pays(bandit, paying, monkeypatch):
    assert np.mean(odd_shares(bandit, monkeypatch, [paying] * 200)[-80:] == paying) > 0.8


def test_deal_follows_a_change_that_comb_is_slow_to(monkeypatch):
    paying = [0] * 300 + [1] * 150
    assert odd_shares(deal, monkeypatch, paying, period=50)[-150:].mean() > 0.65
    assert odd_shares(comb, monkeypatch, paying)[-150:].mean() < 0.35


def test_an_exp4_update_by_hand():
    view = scripted_view()
    (item,) = _exp4.play(view, 1, rng(), PARITIES, plays=100)
    explore = np.sqrt(2 * np.log(2) / ((np.e - 1) * 100))
    advice = np.exp(-(item // 2)) / np.exp(-np.arange(5)).sum()
    chance = (1 - explore) * advice / 2 + explore / 10
    _exp4.learn(answered(view, [item]), PARITIES, lambda items, chances: 0.8)
    trust = view.memory["trust"]
    gap = trust[PARITIES[item % 2]] - trust[PARITIES[1 - item % 2]]
    assert gap == pytest.approx(explore / 2 * 0.8 * advice / chance, abs=1e-5)


def test_an_exp4p_update_by_hand():
    bonus = np.sqrt(np.log(20) / 200)
    gains = albl.gains(0.5, np.array([[1.25, 0]]), np.array([[0.8, 0.2]]), floor=0.1, plays=100)
    assert gains == pytest.approx([0.05 * (0.625 + bonus / 0.8), 0.05 * bonus / 0.2])


def test_combs_reward_spans_zero_to_one():
    assert [comb.reward(1, 0), comb.reward(0.3, 0.3), comb.reward(0, 1)] == pytest.approx(
        [0, 0.5, 1]
    )
    view = view_of(np.array([[-1.0], [1], [-2], [2], [3], [4]]), [0, 1])
    assert comb.split_entropy(view) == pytest.approx(0.811, abs=1e-3)


def test_accuracy_is_weighted_by_the_inverse_chance():
    view = view_of(np.array([[-2.0], [-1], [1], [2], [-1.5], [3]]), [0, 0, 1, 1, 1, 1])
    accuracy = _portfolio.weighted_accuracy(view, np.array([3, 4]), np.array([0.5, 0.25]))
    assert accuracy == pytest.approx(2 / 6)


def test_experience_carries_to_another_pool():
    portfolio = ["uncertainty", "certainty"]
    first = campaign_of(FEATURES, GOLD[:10], "lsa", strategy_options={"portfolio": portfolio})
    for turn in range(4):
        first.tell([(item, f"w{turn}", int(GOLD[item])) for item in asked(first, 5)])
    experience = json.loads(json.dumps(first.memory["experience"]))
    assert experience["uncertainty"] != experience["certainty"]

    features, gold = blobs(seed=1)
    options = {"portfolio": portfolio, "experience": experience, "explore": 1e-6}
    second = campaign_of(features, gold[:10], "lsa", strategy_options=options)
    favourite = campaign_of(features, gold[:10], max(portfolio, key=experience.get))
    assert asked(second, 1) == asked(favourite, 1)
    assert second.memory["experience"] == pytest.approx(experience)


@pytest.mark.parametrize("name", BANDITS)
def test_a_late_vote_still_counts_and_a_released_one_is_forgotten(name):
    campaign = campaign_of(FEATURES, GOLD[:10], name)
    late, never = campaign.ask(2)

    def waiting():
        campaign.release(campaign.ask(1))
        return {play[0] for play in campaign.memory["open"][:-1]}

    assert waiting() == {late.item, never.item}
    campaign.release(never)
    assert waiting() == {late.item}
    before = campaign.memory
    campaign.tell([(late.item, "slow", int(GOLD[late.item]))])
    assert waiting() == set()
    learned = "gram" if name == "lsa" else "trust"
    assert campaign.memory[learned] != before.get(learned)


@pytest.mark.parametrize("name", BANDITS)
@pytest.mark.parametrize("portfolio", [["margin"], ["iwal", "annotator-aware", "comb"]])
def test_any_strategies_make_a_portfolio(name, portfolio):
    campaign = campaign_of(FEATURES, GOLD[:10], name, strategy_options={"portfolio": portfolio})
    for turn in range(2):
        votes = [(item, f"w{turn}", int(GOLD[item])) for item in asked(campaign, 5)]
        assert campaign.tell(votes).accepted == 5
    assert "weights" not in campaign.memory


@pytest.mark.parametrize(
    ("sources", "votes"),
    [
        ([Source("expert", 5), Source("crowd", 0.5)], 40),
        ([Source("llm", 0.05, "model"), Source("crowd", 0.5)], 200 + 20),
        ([Source("llm", 0.05, "model")], 200),
        ([Source("crowd", 1), Source("llm", 0.5, "model")], 40),
    ],
)
def test_the_horizon_is_what_the_cheapest_sources_can_give(sources, votes):
    view = view_of(FEATURES, GOLD[:10], budget=20, sources=sources)
    assert _portfolio.horizon(view) == votes
