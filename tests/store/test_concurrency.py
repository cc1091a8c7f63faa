from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from support import voters
from support.databases import warm_processes
from support.pools import blob_campaign, blobs

from votewise import Campaign, Source
from votewise.campaign.state import State
from votewise.core.strategy import traits

PROCESSES = 8


def together(target, store, *arguments):
    context = warm_processes()
    barrier, results = context.Barrier(PROCESSES), context.Queue()
    processes = [
        context.Process(target=target, args=(store, f"p{number}", *arguments, barrier, results))
        for number in range(PROCESSES)
    ]
    for process in processes:
        process.start()
    outcomes = [results.get(timeout=300) for _ in processes]
    for process in processes:
        process.join()
    return outcomes


def test_eight_processes_neither_overspend_nor_lose_or_double_a_vote(store):
    settings = {"budget": 7.5, "sources": [Source("crowd", 0.05)], "max_votes": 2}
    campaign, _ = blob_campaign(100, store=store, **settings)
    shared = [(f"i{row}", "everyone's", "a") for row in range(10)]
    campaign.retire([item for item, _, _ in shared])
    requests, votes, accepted = zip(*together(voters.vote_until_spent, store, shared), strict=True)

    assert sum(accepted) == len(shared)
    assert sum(map(bool, votes)) > 1
    assert max(Counter(number for own in requests for number in own).values()) == 1
    stored = campaign.votes()[["item", "worker", "label"]]
    told = shared + [vote for own in votes for vote in own]
    assert sorted(stored.itertuples(index=False, name=None)) == sorted(told)
    assert stored["item"].value_counts().max() <= 2
    state = State(campaign.spec)
    for entry in campaign.journal.ledger.read(0):
        state.apply(entry)
        assert state.budget.spent + state.budget.promised <= state.budget.total
    assert (len(told) - len(shared), state.budget.spent, state.orders) == (150, 7.5, {})
    campaign.close()


def test_one_of_eight_simultaneous_creations_wins(store):
    outcomes = together(voters.create_beside_others, store)
    with Campaign.open(store) as campaign:
        outcomes.remove(campaign.spec.instructions)
    assert all("already a campaign" in outcome for outcome in outcomes)


def test_threads_share_one_campaign(store):
    with blob_campaign(budget=40, strategy="random", store=store)[0] as campaign:

        def vote(_):
            return campaign.tell([(r.item, r.id, "a") for r in campaign.ask(3)]).accepted

        with ThreadPoolExecutor(6) as pool:
            assert sum(pool.map(vote, range(20))) == len(campaign.votes()) == 40


def test_a_vote_that_arrives_during_planning_counts_against_the_limit(store):
    @traits(needs_labels=False)
    def first_with_room(view, size, rng):
        if not other.votes().size:
            other.tell([("i0", "ann", "a")])
        return np.flatnonzero(view.room)[:size]

    settings = {"strategy": first_with_room, "max_votes": 1, "store": store}
    with Campaign(blobs(4)[0], ["a", "b"], 9, **settings) as campaign:
        other = Campaign.open(store, strategy="random")
        assert [request.item for request in campaign.ask(2)] == ["i1", "i2"]
        other.close()
