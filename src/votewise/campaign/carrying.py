"""Taking what one campaign learned of its workers into another."""

from typing import Any

import numpy as np
import pandas as pd

from votewise.campaign.checks import plain
from votewise.campaign.spec import Spec
from votewise.campaign.state import State
from votewise.core.track_record import TrackRecord

_MOST_VOTES = 50
"""Another task says only so much about this one, so that new votes can overturn any past."""
_STANDARD_ERRORS = 2 * 1.96


def carried_columns(workers: pd.DataFrame, old: Spec, new: Spec) -> dict[str, list[Any]]:
    """A ledger entry's data, from the old campaign's `workers()`.

    A worker joins the source of the same name, or else the first of the same kind.
    """
    alike = {
        source.name: min(fitting)[1]
        for source in old.sources
        if (
            fitting := [
                (other.name != source.name, number)
                for number, other in enumerate(new.sources)
                if other.kind == source.kind
            ]
        )
    }
    workers = workers[workers["source"].isin(alike)]
    accuracy, width = workers["accuracy"], workers["accuracy_high"] - workers["accuracy_low"]
    # A vote that nothing could be compared with says little, which shows in the interval.
    informative = accuracy * (1 - accuracy) / (width / _STANDARD_ERRORS) ** 2
    votes = np.minimum(workers["votes"], informative.clip(upper=_MOST_VOTES)).fillna(0)
    by_chance, by_chance_here = 1 / len(old.classes), 1 / len(new.classes)
    skill = ((accuracy - by_chance) / (1 - by_chance)).clip(lower=0).fillna(0)
    return {
        "workers": list(map(plain, workers["worker"])),
        "sources": workers["source"].map(alike).tolist(),
        "votes": votes.tolist(),
        "accuracy": (by_chance_here + skill * (1 - by_chance_here)).tolist(),
        "flagged": workers["flagged"].tolist(),
        "excluded": workers["excluded"].tolist(),
    }


def track_record(state: State) -> TrackRecord:
    votes, accuracy = np.zeros((2, len(state.workers)))
    for worker, past in state.past.items():
        votes[worker], accuracy[worker] = past
    return TrackRecord(votes, votes * accuracy)
