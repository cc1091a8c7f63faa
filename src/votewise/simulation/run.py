"""One simulated campaign: a crowd answers what the loop asks, and gold scores the decisions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from votewise.campaign.checks import whole_number
from votewise.campaign.engine import Engine
from votewise.campaign.results import belief_of
from votewise.campaign.spec import Spec
from votewise.core.arrays import Beliefs
from votewise.core.risk import decide
from votewise.simulation.dataset import Dataset
from votewise.simulation.metrics import score
from votewise.simulation.protocols import Protocol, protocol_named
from votewise.simulation.replay import Crowd
from votewise.simulation.synthetic import CrowdModel, SimulatedCrowd


@dataclass(frozen=True, eq=False)
class Run:
    """`scores` has two rows a scored round: `decisions` is "ml" or "hybrid".

    Its other columns are round, offered (the budget so far), votes, training_size and the metrics.
    The campaign's items are the dataset's row numbers. `reason` says why it stopped early, if so.
    """

    scores: pd.DataFrame
    campaign: Engine
    reason: str | None


def run(
    dataset: Dataset,
    *,
    protocol: str = "strict",
    budget: int | None = None,
    crowd: CrowdModel | None = None,
    seed: int = 0,
    score_every: int | None = 1,
    on_round: Callable[[], object] = lambda: None,
    **settings: Any,
) -> Run:
    """`settings` are the campaign's. The last round is scored even if `score_every` is None."""
    rules = protocol_named(protocol)
    budget = budget_of(dataset, rules, budget)
    campaign = _campaign(dataset, rules, budget=budget, seed=seed, **settings)
    if dataset.votes is None or crowd is not None:
        voters: Crowd = SimulatedCrowd(
            crowd or CrowdModel(), dataset.gold, len(dataset.classes), seed
        )
    else:
        voters = rules.replay(dataset.votes, seed)

    schedule = rules.schedule(budget)
    rows, bought, reason = [], 0, None
    for number, offered in enumerate(schedule, start=1):
        votes, reason = buy(campaign, voters, offered - bought)
        bought += campaign.tell(votes).accepted
        if number == len(schedule) or (score_every and number % score_every == 0):
            progress = {"round": number, "offered": offered, "votes": bought}
            rows += [progress | scores for scores in _scores(campaign, dataset, rules)]
        on_round()
    return Run(pd.DataFrame(rows), campaign, reason)


def budget_of(dataset: Dataset, rules: Protocol, budget: int | None) -> int:
    return rules.default_budget(dataset) if budget is None else whole_number("budget", budget, 0)


def buy(campaign: Engine, crowd: Crowd, wanted: int) -> tuple[list[tuple[Any, ...]], str | None]:
    """One round's votes, and the reason if they are too few.

    A request that nobody can answer costs nothing: its item is retired, and another is asked for.
    """
    votes: list[tuple[Any, ...]] = []
    while len(votes) < wanted:
        batch = campaign.ask(wanted - len(votes))
        unanswered = []
        for request in batch:
            if answer := crowd.answer(request.item, request.avoid, request.worker):
                votes.append((request.item, answer[0], campaign.spec.classes[answer[1]]))
            else:
                unanswered.append(request.item)
        if unanswered:
            campaign.retire(unanswered)
        elif not batch or batch.stop in ("strategy", "target"):
            return votes, batch.reason
    return votes, None


def _campaign(dataset: Dataset, rules: Protocol, **settings: Any) -> Engine:
    settings = rules.completed(settings) | {"classes": dataset.classes, "expiry": None}
    if isinstance(settings.get("features"), str | None):
        settings["features"] = dataset.features(str(Spec.of(**settings).features))
    campaign = Engine(range(len(dataset)), **settings)
    if seeds := rules.seeds(dataset):
        campaign.declare(seeds)
    return campaign


def beliefs(campaign: Engine) -> dict[str, Beliefs]:
    """What the classifier believes alone ("ml"), and what it does with the votes ("hybrid")."""
    view = campaign.view()
    alone = view.joint.prior if campaign.spec.decider == "joint" else view.proba
    return {"ml": alone, "hybrid": belief_of(view, campaign.spec)}


def _scores(campaign: Engine, dataset: Dataset, rules: Protocol) -> Iterator[dict[str, Any]]:
    view = campaign.view()
    cost = view.problem.cost
    for name, belief in beliefs(campaign).items():
        decisions = decide(belief, cost) if rules.weighs_costs else belief.argmax(axis=1)
        about = {"decisions": name, "training_size": len(view.labelled)}
        yield about | score(decisions, belief, dataset.gold, cost)
