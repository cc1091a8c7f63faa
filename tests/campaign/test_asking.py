from contextlib import ExitStack
from functools import partial
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.pools import blob_campaign, right_answers

from votewise import Campaign, Source, VotewiseError
from votewise.core.strategy import traits


def items_of(batch):
    return [request.item for request in batch]


@pytest.fixture(params=["uncertainty", "auto"])
def strategy(request):
    return request.param


def test_a_second_ask_allows_for_the_first(strategy):
    campaign, _ = blob_campaign(budget=30, strategy=strategy)
    first, second = campaign.ask(20), campaign.ask(20)
    assert (len(first), first.stop) == (20, None)
    assert (len(second), second.stop) == (10, "budget")
    assert "promised" in second.reason
    assert campaign.ask(1) == []


def test_items_with_a_request_out_wait_until_last():
    campaign, _ = blob_campaign(n=10, strategy="random")
    assert len({*items_of(campaign.ask(6)), *items_of(campaign.ask(4))}) == 10
    assert len(campaign.ask(3)) == 3


def test_no_candidates_left_gives_an_empty_batch_and_the_reason():
    campaign, truth = blob_campaign(n=6, max_votes=1, strategy="uncertainty")
    batch = campaign.ask(50)
    assert (len(batch), batch.stop) == (6, "exhausted")
    campaign.tell(right_answers(batch, truth))
    assert campaign.ask(5) == []
    assert campaign.ask(5).reason == "No item can take another vote."


def test_released_requests_are_refunded_once(strategy):
    campaign, _ = blob_campaign(budget=10, strategy=strategy)
    batch = campaign.ask(10)
    assert campaign.release(batch[:4]) == 4
    assert campaign.release(batch[:4]) == 0
    assert len(campaign.ask(10)) == 4


def one_item(store=None):
    def same_item(view, size, rng):
        return np.zeros(size, int)

    strategy = traits(needs_labels=False)(same_item)
    campaign, _ = blob_campaign(n=2, budget=20, max_votes=9, strategy=strategy, store=store)
    return campaign


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize("answered", [{0}, {1}, {2}, {0, 2}, {1, 2}])
@pytest.mark.parametrize("askers", [1, 3])
def test_a_release_frees_its_price_whichever_request_a_vote_settled(
    tmp_path, order, answered, askers
):
    with ExitStack() as stack:
        first = stack.enter_context(one_item(tmp_path / "c.db"))
        reopen = partial(Campaign.open, tmp_path / "c.db", strategy=first.spec.strategy)
        campaigns = [first, *(stack.enter_context(reopen()) for _ in range(askers - 1))]
        asked = [(one, request) for one in campaigns for request in one.ask(3 // askers)]
        for done, turn in enumerate(order, 1):
            campaign, request = asked[turn]
            if turn in answered:
                campaign.tell([("i0", f"w{turn}", "a")])
            else:
                assert (campaign.release(request), campaign.release(request)) == (1, 0)
            assert len(first.pending()) == 3 - done


def test_releasing_an_answered_batch_spares_another_on_the_same_item():
    campaign = one_item()
    first, second = campaign.ask(1), campaign.ask(1)
    campaign.tell([("i0", "ann", "a")])
    assert campaign.release(first) == 0
    assert [request.id for request in campaign.pending()] == [second[0].id]


def test_releasing_a_long_answered_request_spares_a_new_one():
    campaign = one_item()
    requests = campaign.ask(2)
    campaign.tell([("i0", "ann", "a"), ("i0", "bob", "a")])
    later = campaign.ask(1)
    assert campaign.release(requests[0]) == 0
    assert campaign.pending() == later != []


def test_a_retired_item_is_refunded_never_asked_and_still_decided(strategy):
    campaign, _ = blob_campaign(n=8, budget=8, max_votes=1, strategy=strategy)
    gone = items_of(campaign.ask(8))[:3]
    campaign.retire(gone)
    assert len(campaign.pending()) == 5
    assert campaign.ask(8) == []
    assert set(gone) < set(campaign.decide()["item"])


def test_an_expired_request_is_refunded_and_asked_again(monkeypatch):
    campaign, _ = blob_campaign(n=4, budget=4, strategy="one-each", expiry=60)
    monkeypatch.setattr("time.time", lambda: 1000.0)
    first = campaign.ask(4)
    monkeypatch.setattr("time.time", lambda: 1059.0)
    assert campaign.ask(4) == []
    monkeypatch.setattr("time.time", lambda: 1061.0)
    assert sorted(items_of(campaign.ask(4))) == sorted(items_of(first))


def test_avoid_names_earlier_voters_and_excluded_workers():
    campaign, _ = blob_campaign(n=2, strategy="random")
    campaign.tell([("i0", "ann", "a"), ("i0", 7, "can't tell"), ("i1", "bob", "b")])
    campaign.exclude("bob")
    avoid = {request.item: request.avoid for request in campaign.ask(2)}
    assert avoid == {"i0": {"ann", 7, "bob"}, "i1": {"bob"}}


def test_the_cold_start_spreads_over_new_items_until_two_classes_are_seen():
    calls = []

    def select(view, size, rng):
        calls.append(size)
        return view.candidates[:size]

    campaign, _ = blob_campaign(n=20, strategy=select)
    first = campaign.ask(10)
    campaign.tell([(item, "ann", "a") for item in items_of(first)])
    second = campaign.ask(10)
    assert not calls
    assert not {*items_of(first)} & {*items_of(second)}
    campaign.tell([(second[0].item, "ann", "b")])
    campaign.ask(3)
    assert calls == [3]


@pytest.mark.parametrize("picks", [[0, 0], [99], [-1], [0, 1, 2]])
def test_a_strategy_that_breaks_the_contract_buys_nothing(picks):
    campaign, _ = blob_campaign(max_votes=1, strategy=lambda view, size, rng: np.array(picks))
    campaign.tell([("i5", "ann", "a"), ("i6", "ann", "b")])
    with pytest.raises(VotewiseError, match="Nothing was requested"):
        campaign.ask(2)
    assert campaign.pending() == []


def test_a_budget_in_money_is_counted_exactly():
    campaign, truth = blob_campaign(budget=0.3, sources=[Source("crowd", 0.1)], strategy="random")
    batch = campaign.ask(10)
    assert len(batch) == 3
    campaign.tell(right_answers(batch, truth))
    assert (campaign.status().spent, campaign.status().available) == (0.3, 0)


def test_known_items_are_asked_about_only_as_control_questions():
    campaign, truth = blob_campaign(n=200, budget=200, strategy="random", control_share=0.2)
    known, controls = ([f"i{row}" for row in rows] for rows in (range(20), range(20, 60)))
    campaign.declare({item: truth[item] for item in known})
    campaign.declare({item: truth[item] for item in controls}, control=True)
    asked = items_of(campaign.ask(100))
    assert len(asked) == 100
    assert not set(asked) & set(known)
    assert 10 <= sum(item in controls for item in asked) <= 30


def test_asking_stops_at_the_target_error():
    campaign, truth = blob_campaign(n=200, budget=2000, target_error=0.1)
    while batch := campaign.ask(20):
        campaign.tell(right_answers(batch, truth))
    status = campaign.status()
    assert batch.stop == status.stop == "target"
    assert status.expected_error <= 0.1
    assert status.spent < 200


@given(
    st.lists(st.tuples(st.sampled_from(["ask", "tell", "release", "retire"]), st.integers(0, 9))),
    st.integers(0, 25),
    st.sampled_from([1, 3, None]),
)
def test_no_order_of_calls_breaks_the_budget_or_the_limit(steps, budget, max_votes):
    campaign, truth = blob_campaign(n=10, budget=budget, max_votes=max_votes, strategy="random")
    for action, n in steps:
        if action == "ask":
            campaign.ask(n)
        elif action == "tell":
            campaign.tell(right_answers(campaign.pending()[:n], truth))
        elif action == "release":
            campaign.release(campaign.pending()[:n])
        else:
            campaign.retire([f"i{n}"])
        asked = [*campaign.votes()["item"], *items_of(campaign.pending())]
        assert len(asked) <= budget
        assert all(asked.count(item) <= (max_votes or budget) for item in asked)
