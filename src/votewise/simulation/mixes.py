"""Simulated mixes of sources: language models, crowds and experts, each at its own price."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict

from votewise.campaign.engine import Engine
from votewise.campaign.offers import set_unavailable
from votewise.core.arrays import NO_LABEL, Floats, Ints
from votewise.core.problem import Source
from votewise.core.seeding import stream
from votewise.simulation.dataset import Dataset
from votewise.simulation.replay import Crowd, StrictReplay
from votewise.simulation.synthetic import CrowdModel, SimulatedCrowd

_TOPICS = 12
# How a model's systematic error divides among its causes.
_MISLEADING, _TOPIC, _FAVOURITE = 0.4, 0.4, 0.2


@dataclass(frozen=True)
class People:
    """Simulated workers; or, with no `crowd`, the dataset's recorded ones."""

    name: str
    price: float
    crowd: CrowdModel | None = None


@dataclass(frozen=True)
class Model:
    """A model that is right on the share `accuracy` of the pool, and always answers the same.

    The share `systematic` of the variance in its judgement has causes that every simulated model
    has in common: wording that misleads a classifier too, a slant on each topic, and a liking for
    some classes. The rest belongs to the model and the item.
    """

    name: str
    price: float
    accuracy: float
    systematic: float = 0.6


class SimulatedModel:
    def __init__(self, model: Model, dataset: Dataset, features: str, seed: int) -> None:
        self._name = model.name
        scored, k = dataset.gold != NO_LABEL, len(dataset.classes)
        quirks = stream(seed, "quirks", model.name).normal(size=(len(dataset), k))
        error = (1 - model.systematic) ** 0.5 * quirks
        error += model.systematic**0.5 * _systematic_error(dataset, features, seed)
        truth = np.eye(k, dtype=bool)[dataset.gold]
        needed = np.where(truth, -np.inf, error).max(axis=1) - error[truth]
        insight = np.quantile(needed[scored], model.accuracy)
        self.labels: Ints = np.where(scored, (error + insight * truth).argmax(axis=1), NO_LABEL)

    def answer(self, item: int, avoid: Container[Any], worker: Any) -> tuple[Any, int] | None:
        return None if self.labels[item] == NO_LABEL else (self._name, int(self.labels[item]))


def run_mix(
    dataset: Dataset,
    mix: Sequence[People | Model],
    budget: float,
    *,
    seed: int = 0,
    rounds: int = 12,
    features: str = "auto",
    **settings: Any,
) -> Engine:
    """Spend a budget in equal rounds. A member answers the same in any mix and at any budget."""
    sources = [Source(m.name, m.price, "model" if isinstance(m, Model) else "people") for m in mix]
    voters = {member.name: _voters(member, dataset, features, seed) for member in mix}
    settings |= {"classes": dataset.classes, "budget": budget, "seed": seed, "expiry": None}
    campaign = Engine(
        range(len(dataset)), features=dataset.features(features), sources=sources, **settings
    )
    while _round(campaign, voters, budget / rounds, len(dataset)):
        pass
    return campaign


def _round(campaign: Engine, voters: dict[str, Crowd], money: float, most: int) -> bool:
    """Answer the best requests until `money` is spent, and say whether there were any."""
    prices = {source.name: source.price for source in campaign.spec.sources}
    batch = campaign.ask(min(most, max(1, round(money / min(prices.values())))))
    votes: dict[str, list[tuple[Any, ...]]] = {name: [] for name in prices}
    with campaign.journal.writing():
        for request in batch:
            if money <= 0:
                break
            if answer := voters[request.source].answer(request.item, request.avoid, None):
                vote = request.item, answer[0], campaign.spec.classes[answer[1]]
                votes[request.source].append(vote)
                money -= prices[request.source]
            else:
                set_unavailable(campaign.journal, request.source, [request.item], unavailable=True)
        for source, given in votes.items():
            if given:
                campaign.tell(given, source=source)
        campaign.release(batch)
    return bool(batch)


def _voters(member: People | Model, dataset: Dataset, features: str, seed: int) -> Crowd:
    if isinstance(member, Model):
        return SimulatedModel(member, dataset, features, seed)
    if member.crowd is None and dataset.votes is not None:
        return StrictReplay(dataset.votes, seed)
    crowd = member.crowd or CrowdModel()
    return SimulatedCrowd(crowd, dataset.gold, len(dataset.classes), seed, prefix=member.name)


def _systematic_error(dataset: Dataset, features: str, seed: int) -> Floats:
    """Shape (n, k), with a variance of about one."""
    k, rng = len(dataset.classes), stream(seed, "systematic")
    misleading, topic = _traits(dataset, features)
    slant, liking = rng.normal(size=(_TOPICS, k)), rng.normal(size=k)
    liking = (liking - liking.mean()) / liking.std(ddof=1)
    return _MISLEADING**0.5 * misleading + _TOPIC**0.5 * slant[topic] + _FAVOURITE**0.5 * liking


@lru_cache(maxsize=8)
def _traits(dataset: Dataset, features: str) -> tuple[Floats, Ints]:
    """How far each item looks like each class, more than its own class does; and its topic."""
    blocks = list(dataset.features(features).blocks.values())
    matrix = next((block for block in blocks if not sparse.issparse(block)), blocks[0])
    truth = np.eye(len(dataset.classes))[dataset.gold]
    folds = np.arange(len(dataset)) % 5
    splits = [(np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(5)]
    looks = cross_val_predict(Ridge(), matrix, truth, cv=splits)
    looks -= truth @ np.linalg.lstsq(truth, looks)[0]
    topic = KMeans(min(_TOPICS, len(dataset)), random_state=0).fit_predict(matrix)
    # A row sums to zero, so with few classes its cells pull against each other.
    return looks / looks.std() * (1 - 1 / truth.shape[1]) ** 0.5, topic
