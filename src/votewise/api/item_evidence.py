"""What the items' own contents say of their classes."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from votewise.api.numbering import number_ids
from votewise.campaign.parts import learners_of
from votewise.campaign.pool import Part, answer_columns
from votewise.campaign.spec import Spec
from votewise.core.arrays import NO_LABEL, Beliefs, Ints, Matrix
from votewise.core.view import View
from votewise.core.votes import Votes
from votewise.models.feature_set import FeatureSet
from votewise.models.features.blocks import build_blocks, check_name


class ItemEvidence:
    """The items in the order of their ids, with `features` as a name or the user's own matrix."""

    def __init__(self, items: Any, features: Any) -> None:
        named = isinstance(features, str | None)
        self._name = (features or "auto") if named else "auto"
        check_name(self._name)
        self._part = Part.of(items, None if named else features)
        numbers, self.ids = number_ids(pd.Series(self._part.ids))
        self._rows = np.argsort(numbers)

    def prior(self, votes: Votes, known: Ints | None, classes: Sequence[Any]) -> Beliefs:
        """The campaign's classifier, held out from each item's own votes so none counts twice."""
        if votes.n_classes < 2:
            return np.ones((votes.n_items, 1))
        spec = Spec(classes, budget=0)
        nothing = np.zeros(votes.n_items, np.int32)
        view = View(
            spec.problem(votes.n_items),
            learners_of(spec, FeatureSet(lambda: self._blocks(spec))),
            spec.seed,
            votes=votes,
            known=nothing + NO_LABEL if known is None else known,
            unsure=nothing,
            worker_source=np.zeros(votes.n_workers, np.int32),
            room=nothing,
            pending=nothing[:, None],
            budget=0,
            available=0,
        )
        return view.joint.prior

    def _blocks(self, spec: Spec) -> dict[str, Matrix]:
        if self._part.blocks is not None:
            return {name: block[self._rows] for name, block in self._part.blocks.items()}
        contents = self._part.contents.iloc[self._rows].reset_index(drop=True)
        return build_blocks(
            contents.drop(columns=answer_columns(contents, spec.answers)), self._name
        )
