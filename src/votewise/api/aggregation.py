"""Fuse votes that are already collected."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from votewise.aggregators._agreement import krippendorff_alpha
from votewise.aggregators._doubt import vote_gain
from votewise.api.ballots import check_size, count_ballots
from votewise.api.gold import gold_series, known_labels
from votewise.api.vote_input import READING, are_files, is_path, vote_frame
from votewise.campaign.catalog import AGGREGATORS
from votewise.campaign.checks import amount, whole_number
from votewise.campaign.intake import row_number
from votewise.campaign.spec import Spec
from votewise.core.arrays import NO_LABEL, Beliefs, Ints
from votewise.core.errors import InputError
from votewise.platforms.items import read_items
from votewise.platforms.votes import LoadedVotes, load_votes

if TYPE_CHECKING:
    from votewise.aggregators._workers import WorkerReport
    from votewise.api.item_evidence import ItemEvidence


def aggregate(votes: Any, method: Any = "auto", **options: Any) -> pd.DataFrame:
    """One row an item: item, label, confidence, votes and p_<class>.

    >>> votes = [("a", "ann", "yes"), ("a", "bob", "yes"), ("b", "ann", "no"), ("b", "bob", "no")]
    >>> aggregate(votes).label.tolist()
    ['yes', 'no']

    The options are those of `Aggregation`, which also reports on the workers. Answers that did not
    count are named in a warning, and in the table's `attrs["left_out"]`.
    """
    aggregation = Aggregation(votes, method, **options)
    table = aggregation.labels()
    table.attrs["left_out"] = left_out = aggregation.left_out
    if left_out:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in left_out.items())
        warnings.warn(f"Answers left out: {reasons}.", stacklevel=2)
    return table


class Aggregation:
    """Votes fused into labels, and what they show of the workers. Each part is fitted when read.

    `votes` is a table, (item, worker, label) tuples, or one or more files; `item`, `worker` and
    `label` name its columns, and files take the other options of `read_votes`. `gold` maps some
    items to their true labels. `classes` declares the classes and their order, and `unsure` the
    answer that is no class. `items` is a table or file of the items' contents, from which a
    classifier adds its evidence; `features` is as in `Campaign`.
    A fit stops after `max_iter` sweeps, or when one moves no probability by `tol`.
    """

    def __init__(
        self,
        votes: Any,
        method: Any = "auto",
        *,
        gold: Any = None,
        classes: Sequence[Any] | None = None,
        unsure: str | None = Spec.unsure,
        items: Any = None,
        features: Any = None,
        max_iter: int | None = None,
        tol: float | None = None,
        **reading: Any,
    ) -> None:
        self._fuse = method if callable(method) else AGGREGATORS.load(str(method))
        self._limits: dict[str, float] = {}
        if max_iter is not None:
            self._limits["max_iter"] = whole_number("max_iter", max_iter, 1)
        if tol is not None:
            self._limits["tol"] = amount("tol", tol)

        table, loaded = _table_of(votes, reading)
        classes = None if classes is None else Spec(classes, budget=0).classes
        truth = None if gold is None else gold_series(gold, unsure, classes)
        self._contents = _contents_of(items, features)
        self._ballots = ballots = count_ballots(
            table,
            loaded.locate if loaded else row_number,
            classes=classes,
            gold_labels=() if truth is None else truth.unique().tolist(),
            unsure=unsure,
            pool=self._contents.ids if self._contents else None,
            unanswered=loaded.unanswered if loaded else (),
        )
        self._votes = ballots.votes
        self._known = None if truth is None or truth.empty else known_labels(truth, ballots)

        self.classes = ballots.classes
        self.uncounted = ballots.uncounted
        counts = asdict(ballots.uncounted)
        del counts["conflicting"]
        self.left_out = dict(Counter(loaded.left_out if loaded else {}) + Counter(counts))
        """How many answers did not count, by reason."""

    def labels(self) -> pd.DataFrame:
        """Item, label, confidence, votes and p_<class>. An item with no evidence has no label."""
        belief = self._belief
        chosen = belief.argmax(axis=1)
        confidence = belief.ravel().take(chosen + np.arange(0, belief.size, belief.shape[1]))
        names = pd.Series(self.classes)
        if len(self._unknowable):
            chosen[self._unknowable] = NO_LABEL
            # Whole numbers and truth values would turn into floats beside a missing one.
            names = names.convert_dtypes() if names.dtype.kind in "iub" else names
        columns = {
            "item": self._ballots.items.array.copy(),
            "label": names.array.take(chosen, allow_fill=bool(len(self._unknowable))),
            "confidence": confidence,
            "votes": self._votes.per_item.copy(),
        }
        columns |= {
            f"p_{name}": belief[:, number].copy() for number, name in enumerate(self.classes)
        }
        return pd.DataFrame(columns, copy=False)

    def doubtful(self, n: int | None = None) -> pd.DataFrame:
        """The items most worth another vote, best first; `gain` is the errors that it saves."""
        gain = vote_gain(self._votes, self._known, self._belief)
        table = self.labels()
        table.insert(4, "gain", gain)
        ranked = table[gain > 0].sort_values("gain", ascending=False, kind="stable")
        return ranked.iloc[: n and whole_number("n", n, 0)].reset_index(drop=True)

    def workers(self) -> pd.DataFrame:
        """Each worker's votes, accuracy with its 95% interval, and whether they look like spam."""
        quality = self._report.quality()
        return pd.DataFrame(
            {
                "worker": self._ballots.workers.array,
                "votes": self._votes.per_worker,
                "accuracy": quality.accuracy,
                "accuracy_low": quality.low,
                "accuracy_high": quality.high,
                "flagged": quality.flagged,
            }
        )

    def confusion(self) -> pd.DataFrame:
        """For each worker and true class, the chance of each vote: worker, true, p_<class>."""
        workers, k = self._ballots.workers, len(self.classes)
        check_size(len(workers) * k, "rows of confusion", k)
        rows = self._report.confusion().reshape(-1, k)
        table = pd.DataFrame(rows, columns=[f"p_{name}" for name in self.classes])
        table.insert(0, "worker", workers.repeat(k).array)
        table.insert(1, "true", pd.Series(self.classes).array.take(np.arange(len(rows)) % k))
        return table

    @property
    def alpha(self) -> float:
        """Krippendorff's alpha for nominal classes; NaN if no two votes can be compared."""
        return krippendorff_alpha(self._votes)

    @cached_property
    def _prior(self) -> Beliefs | None:
        if self._contents is None:
            return None
        return self._contents.prior(self._votes, self._known, self.classes)

    @cached_property
    def _unknowable(self) -> Ints:
        """The items with no vote, no known label and no contents to go by."""
        bare = (self._votes.per_item == 0) & (self._contents is None)
        return np.flatnonzero(bare if self._known is None else bare & (self._known == NO_LABEL))

    @cached_property
    def _belief(self) -> Beliefs:
        belief = self._fuse(self._votes, known=self._known, prior=self._prior, **self._limits)
        # Lopsided class shares would pass for knowledge of the item.
        belief[self._unknowable] = 1 / len(self.classes)
        return belief

    @cached_property
    def _report(self) -> "WorkerReport":
        from votewise.aggregators._workers import WorkerReport

        return WorkerReport(self._votes, self._known, self._prior)


def _table_of(votes: Any, reading: dict[str, Any]) -> tuple[pd.DataFrame, LoadedVotes | None]:
    for name in reading.keys() - READING:
        raise InputError(f"There is no option named {name!r}. See help(votewise.Aggregation).")
    if are_files(votes):
        votes = load_votes(votes, **reading)
    if isinstance(votes, LoadedVotes):
        return votes.table, votes
    return vote_frame(votes, **reading), None


def _contents_of(items: Any, features: Any) -> "ItemEvidence | None":
    if items is None:
        if features is not None:
            raise InputError("features describes the items, so give the items too.")
        return None
    # Imported only here: it brings in scikit-learn, which takes a second.
    from votewise.api.item_evidence import ItemEvidence

    return ItemEvidence(read_items(items) if is_path(items) else items, features)
