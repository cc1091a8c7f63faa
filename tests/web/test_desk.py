"""Random rounds of visits against a plain record of what each voter was told."""

import random

import pytest
from support.databases import DATABASES, vacant
from support.serving import NearAnalyst

from votewise import Campaign
from votewise.web.findings import refit
from votewise.web.service import Service
from votewise.web.visits import Visit

NAMES, QUOTA, BUDGET, MOST = "abcde", 6, 23, 3


@pytest.mark.parametrize("database", DATABASES)
@pytest.mark.parametrize("seed", range(2))
def test_the_ledger_holds_what_voters_were_told_whatever_they_do(tmp_path, database, seed):
    rng = random.Random(seed)
    with vacant(database, tmp_path) as place:
        settings = {"strategy": "random", "max_votes": MOST, "features": "tfidf", "store": place}
        with Campaign([f"text {k}" for k in range(9)], ["no", "yes"], BUDGET, **settings):
            play(place, rng)


def play(place, rng):
    analyst, told, shown, screens = NearAnalyst(place), {}, {}, {}
    for _ in range(5):
        with Campaign.open(place) as campaign:
            service = Service(campaign, analyst, quota=QUOTA)
            for turn in range(15):
                names = rng.sample(NAMES, 3)
                visits = [random_visit(name, screens.get(name), shown, rng) for name in names]
                for visit, screen in zip(visits, service.desk.serve(visits), strict=True):
                    follow(visit, screens.get(visit.worker), screen, told, shown)
                    screens[visit.worker] = screen
                check(campaign, told)
                if turn % 5 == 4:
                    service._adopt(analyst.run(refit, 0, 5, service.desk.present()))
            if rng.random() < 0.5:
                service.desk.close()
    analyst.campaign.close()
    assert len(told) > BUDGET / 2


def random_visit(name, screen, shown, rng):
    if screen is None:
        return Visit("next", name, name)
    action = rng.choice(["next", "vote", "vote", "vote", "undo", "leave"])
    ticket = screen.undo if action == "undo" else screen.ticket
    if rng.random() < 0.2:
        ticket = rng.choice([None, *shown])
    return Visit(action, name, name, ticket, rng.randrange(2))


def follow(visit, before, screen, told, shown):
    name = visit.worker
    if visit.action == "vote" and not screen.dropped:
        told.setdefault((shown[visit.ticket], name), visit.answer)
    if visit.action == "undo" and screen.votes < before.votes:
        del told[shown[visit.ticket], name]
        assert screen.card.text == f"text {shown[visit.ticket]}"
    if screen.card:
        shown[screen.ticket] = int(screen.card.text.split()[1])
        assert (shown[screen.ticket], name) not in told
    assert screen.votes == sum(worker == name for _, worker in told) <= QUOTA


def check(campaign, told):
    state = campaign.journal.current()
    names = state.workers.ids
    assert told == {
        (item, names[worker]): label
        for item, answers in state.answers.items()
        for worker, label in answers.items()
    }
    assert state.budget.spent == len(told) <= BUDGET - len(state.orders)
    assert len({order.holder for order in state.orders.values()}) == len(state.orders)
    for item, answers in state.answers.items():
        assert len(answers) + len(state.orders_for(item)) <= MOST
