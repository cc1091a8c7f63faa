import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pools import blob_campaign

from votewise import Campaign, RefusedVotesError, Source, VotewiseError
from votewise.campaign.offers import set_unavailable
from votewise.core.strategy import Picks, traits
from votewise.strategies import _source_worth

MODEL, CROWD, EXPERT = Source("model", 0.001, "model"), Source("crowd", 0.05), Source("expert", 1)
MIX = [MODEL, CROWD, EXPERT]


def answer(campaign, requests, truth):
    for request in requests:
        worker = request.source if "model" in request.source else f"w{request.id}"
        campaign.tell([(request.item, worker, truth[request.item])], source=request.source)


def sources_of(requests):
    return {request.source for request in requests}


@given(
    st.sampled_from(["auto", "random", "one-each"]),
    st.sampled_from([0.004, 0.3, 3]),
    st.sampled_from([None, 1, 2]),
    st.lists(st.tuples(st.integers(1, 30), st.booleans()), min_size=1, max_size=3),
)
def test_a_model_is_never_asked_twice_nor_the_budget_overspent(strategy, budget, most, rounds):
    sources = [EXPERT, MODEL, CROWD, Source("model-2", 0.002, "model")]
    campaign, truth = blob_campaign(
        n=8, budget=budget, strategy=strategy, sources=sources, max_votes=most
    )
    asked = []
    for size, is_answered in rounds:
        batch = campaign.ask(size)
        asked += batch
        answer(campaign, batch if is_answered else [], truth)
    to_models = [(r.item, r.source) for r in asked if "model" in r.source]
    assert asked and len(to_models) == len(set(to_models))
    prices = {source.name: source.price for source in sources}
    assert sum(prices[request.source] for request in asked) <= budget + 1e-9


def test_a_strategy_that_names_no_source_gets_the_cheapest_that_is_left():
    campaign, _ = blob_campaign(n=5, strategy="random", sources=[EXPERT, CROWD, MODEL])
    first = campaign.ask(5)
    campaign.tell([(request.item, "model", "can't tell") for request in first])
    assert (sources_of(first), sources_of(campaign.ask(5))) == ({"model"}, {"crowd"})
    assert sources_of(campaign.ask(2, sources=["expert"])) == {"expert"}
    assert campaign.ask(2, sources=["model"]).stop == "exhausted"


@pytest.mark.parametrize(("items", "sources"), [([0, 0], [0, 0]), ([0], [2]), ([0], [7])])
def test_a_strategy_cannot_name_a_source_that_is_not_on_offer(items, sources):
    @traits(needs_labels=False)
    def select(view, size, rng):
        return Picks(np.array(items), np.array(sources))

    campaign, _ = blob_campaign(strategy=select, sources=MIX)
    with pytest.raises(VotewiseError, match=r"view\.offered"):
        campaign.ask(2, sources=["model", "crowd"])


def test_a_model_gets_each_control_question_once_and_nothing_once_excluded():
    campaign, truth = blob_campaign(strategy="random", sources=[MODEL], control_share=0.5)
    campaign.declare({"i0": truth["i0"]}, control=True)
    for _ in range(4):
        answer(campaign, campaign.ask(8), truth)
    assert campaign.votes()["item"].tolist().count("i0") == 1 and not campaign.pending()
    campaign.exclude("model")
    assert not campaign.ask(8)


def test_people_are_not_mistaken_for_a_model():
    campaign, _ = blob_campaign(n=2, strategy="random", sources=MIX)
    first, second = campaign.ask(2)
    campaign.tell([(first.item, "gpt", "a"), (second.item, "ann", "a"), ("i0", "expert", "b")])
    workers = campaign.workers()
    assert dict(zip(workers["worker"], workers["source"], strict=True)) == {
        "gpt": "model",
        "ann": "crowd",
        "expert": "expert",
    }
    with pytest.raises(RefusedVotesError, match="is one worker, 'gpt'"):
        campaign.tell([(first.item, "gpt-again", "a")], source="model")
    with pytest.raises(RefusedVotesError, match="belongs to the source 'model'"):
        campaign.tell([(second.item, "gpt", "a")], source="crowd")


def test_auto_asks_the_model_first_and_keeps_a_small_budget_from_the_expert():
    campaign, truth = blob_campaign(budget=1, sources=MIX)
    first = campaign.ask(40)
    answer(campaign, first, truth)
    assert sources_of(first) == {"model"}
    while batch := campaign.ask(20):
        answer(campaign, batch, truth)
    assert set(campaign.votes()["source"]) == {"model", "crowd"}
    assert campaign.status().available < CROWD.price


@pytest.mark.parametrize(("budget", "source"), [(0.06, "model"), (3, "crowd"), (60, "expert")])
def test_with_one_vote_an_item_auto_buys_the_best_that_the_budget_allows(budget, source):
    campaign, _ = blob_campaign(budget=budget, sources=MIX, max_votes=1)
    batch = campaign.ask(60)
    assert len(batch) == 60 and sources_of(batch) == {source}


def test_a_model_leaves_an_items_only_vote_to_people_who_are_asked_elsewhere():
    campaign, _ = blob_campaign(n=20, budget=5, sources=MIX, max_votes=1)
    batch = campaign.ask(20, sources=["model"], sharing=True)
    assert not batch
    assert "better spent on: crowd" in batch.reason
    assert len(campaign.ask(20, sources=["model"])) == 20
    unlimited, _ = blob_campaign(n=20, budget=5, sources=MIX)
    assert len(unlimited.ask(20, sources=["model"], sharing=True)) == 20


def test_an_expert_is_asked_about_an_item_once_in_a_batch():
    campaign, truth = blob_campaign(n=40, budget=100, sources=MIX)
    for _ in range(3):
        answer(campaign, campaign.ask(20, sources=["crowd"]), truth)
    asked = [request.item for request in campaign.ask(35, sources=["expert"])]
    assert len(asked) == len(set(asked)) == 35


def test_the_crowd_tests_what_is_nearly_certain_before_an_expert_does(monkeypatch):
    def votes_before_experts():
        campaign, truth = blob_campaign(n=200, budget=40, sources=MIX)
        while batch := campaign.ask(40):
            answer(campaign, batch, truth)
            if "expert" in sources_of(batch) and campaign.status().votes > 300:
                break
        return campaign.status().votes

    softened = votes_before_experts()
    monkeypatch.setattr(_source_worth, "_SURENESS", 1)
    assert softened > votes_before_experts()


def test_a_source_that_is_no_cheaper_is_still_tried():
    campaign, truth = blob_campaign(budget=100, sources=[Source("first"), Source("second")])
    for _ in range(3):
        answer(campaign, campaign.ask(10), truth)
    assert campaign.votes()["source"].value_counts().min() >= 10


def test_money_is_kept_for_priced_people_who_are_asked_elsewhere():
    campaign, _ = blob_campaign(budget=3, sources=[CROWD, EXPERT])
    assert campaign.release(campaign.ask(3, sources=["expert"])) == 3
    batch = campaign.ask(3, sources=["expert"], sharing=True)
    assert not batch and batch.reason == "The rest of the budget is better spent on: crowd."
    with campaign.journal.writing():
        set_unavailable(campaign.journal, "crowd", range(60), unavailable=True)
    assert len(campaign.ask(3, sources=["expert"], sharing=True)) == 3
    campaign, _ = blob_campaign(budget=6, sources=[Source("crowd"), Source("model", 2, "model")])
    assert len(campaign.ask(5, sources=["model"], sharing=True)) == 3


def test_a_receipt_names_conflicting_rows_and_ids_that_lost_their_zeros():
    campaign = Campaign({"item": ["013"], "text": ["fun"]}, ["no", "yes"], 5, strategy="random")
    rows = [("013", "ann", "no"), ("013", "ann", "yes"), (13, "bob", "no")]
    said = str(campaign.tell(rows, skip_refused=True))
    assert "row 2: worker 'ann' now says 'yes' on item '013'" in said
    assert "row 3: the campaign has no item 13; if it is '013', a spreadsheet" in said


@pytest.mark.parametrize("wrong", ["crowd", "model"])
@pytest.mark.parametrize("right", ["expert", {"eve": "expert"}])
def test_an_import_under_the_wrong_source_can_be_put_right(wrong, right):
    campaign, _ = blob_campaign(sources=MIX)
    votes = [("i1", "eve", "a"), ("i2", "eve", "b")]
    campaign.undo(campaign.tell(votes, source=wrong).number)
    campaign.undo(campaign.tell(votes, source=right).number)
    campaign.tell(votes)
    assert campaign.votes()["source"].tolist() == ["expert", "expert"]
    assert campaign.status().spent == 2
    assert campaign.tell([("i1", "small", "a")], source="model").accepted == 1


def test_a_model_is_not_asked_what_it_answered_while_the_batch_was_planned():
    @traits(needs_labels=False)
    def interrupted(view, size, rng):
        campaign.tell([(item, "small", "a") for item in truth], source="model")
        return view.candidates[:size]

    campaign, truth = blob_campaign(strategy=interrupted, sources=[CROWD, MODEL])
    assert not campaign.ask(5, "model")
