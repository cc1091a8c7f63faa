"""What a campaign has concluded, as tables and figures."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from votewise.campaign.budget import shown
from votewise.campaign.catalog import DECIDERS
from votewise.campaign.snapshot import answer_arrays
from votewise.campaign.spec import Spec
from votewise.campaign.state import State
from votewise.core.arrays import NO_LABEL, Beliefs, Bools
from votewise.core.risk import decide
from votewise.core.view import View

_ACCURACY = ["accuracy", "accuracy_low", "accuracy_high"]


class Loss(NamedTuple):
    """The share of wrong decisions, and the mean cost of an item."""

    error: float
    cost: float


def belief_of(view: View, spec: Spec, decider: str | None = None) -> Beliefs:
    return DECIDERS.load(str(decider or spec.decider))(view)


def expected_loss(view: View, spec: Spec) -> Loss:
    """Whatever makes the decisions, the joint model judges them: only it is calibrated."""
    cost, belief = view.problem.cost, view.joint.belief
    chosen = np.arange(len(belief)), decide(belief_of(view, spec), cost)
    return Loss(float(1 - belief[chosen].mean()), float((belief @ cost)[chosen].mean()))


def decision_table(view: View, state: State, decider: str | None = None) -> pd.DataFrame:
    decider = decider or state.spec.decider
    belief = belief_of(view, state.spec, decider)
    decisions = decide(belief, view.problem.cost)
    source = np.zeros(len(belief), int)
    if decider != "ml":
        source[view.votes.per_item > 0] = 1
        source[view.known != NO_LABEL] = 2
    classes, by_model = state.spec.classes, _are_models(state)[view.votes.worker]
    return pd.DataFrame(
        {
            "item": state.items.ids,
            "label": pd.Series(classes).array.take(decisions),
            "confidence": belief[np.arange(len(belief)), decisions],
            "source": pd.array(["model", "votes", "known"], dtype="str").take(source),
            "votes": view.votes.per_item,
        }
        | _if_models(state, model_votes=view.votes.where(by_model).per_item)
        | {f"p_{name}": belief[:, number] for number, name in enumerate(classes)}
    )


def worker_table(view: View, state: State) -> pd.DataFrame:
    quality = view.joint.workers
    _, worker, label = answer_arrays(state)
    count = len(state.workers)
    table = pd.DataFrame(
        {
            "worker": state.workers.ids,
            "votes": np.bincount(worker[label != NO_LABEL], minlength=count),
            "accuracy": quality.accuracy,
            "accuracy_low": quality.low,
            "accuracy_high": quality.high,
            "flagged": flagged_workers(view, state),
            "excluded": np.isin(np.arange(count), list(state.excluded)),
            "unsure": np.bincount(worker[label == NO_LABEL], minlength=count),
            "source": [state.spec.sources[source].name for source in state.worker_source],
        }
        | _if_models(state, model_labelled=_are_models(state))
    )
    for number, (votes, accuracy) in state.past.items():
        if votes and not view.votes.per_worker[number]:
            right, wrong = votes * accuracy + 1, votes * (1 - accuracy) + 1
            low, high = betaincinv(right, wrong, [0.025, 0.975])
            table.loc[number, _ACCURACY] = right / (right + wrong), low, high
    # With their votes left out, the model knows nothing of them.
    table.loc[table["excluded"], _ACCURACY] = np.nan
    return table


def vote_table(state: State) -> pd.DataFrame:
    item, worker, label = answer_arrays(state)
    sources = np.array([source.name for source in state.spec.sources])
    return pd.DataFrame(
        {
            "item": pd.Series(state.items.ids).array.take(item),
            "worker": pd.Series(state.workers.ids).array.take(worker),
            # NO_LABEL is -1, which picks the last of these.
            "label": np.array(state.spec.choices, dtype=object)[label],
            "source": sources[np.array(state.worker_source, int)[worker]],
            "excluded": np.isin(worker, list(state.excluded)),
        }
        | _if_models(state, model_labelled=_are_models(state)[worker])
    ).infer_objects()


def import_table(state: State) -> pd.DataFrame:
    rows = [
        (number, one.entry.at, votes, shown(one.cost), one.entry.data["note"])
        for number, one in state.imports.items()
        if (votes := len(one.entry.data["items"]) - len(one.retracted))
    ]
    table = pd.DataFrame(rows, columns=["number", "time", "votes", "cost", "note"])
    return table.assign(time=pd.to_datetime(table["time"], unit="s", utc=True).dt.floor("s"))


def flagged_workers(view: View, state: State) -> Bools:
    """Those who seem to answer without looking, here or in a campaign that they came from."""
    return view.joint.workers.flagged | np.isin(np.arange(len(state.workers)), [*state.distrusted])


def _are_models(state: State) -> Bools:
    """Which workers are models."""
    kinds = np.array([source.kind for source in state.spec.sources])
    return (kinds == "model")[np.array(state.worker_source, int)]


def _if_models(state: State, **columns: Any) -> dict[str, Any]:
    """A model's votes must never pass for a person's."""
    return columns if any(source.kind == "model" for source in state.spec.sources) else {}
