"""Votes and trusted labels in from files, and all votes out."""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any, TextIO
from unicodedata import normalize

import numpy as np
import pandas as pd

from votewise.api.batches import shown_items
from votewise.api.reviews import Review
from votewise.api.sheet_guard import check_replaceable, digest_of, note_blank, note_told
from votewise.campaign.audit.audit import Audit
from votewise.campaign.engine import Engine
from votewise.campaign.pool import load_contents
from votewise.campaign.receipt import Receipt
from votewise.core.errors import InputError
from votewise.core.spelling import id_key
from votewise.core.wording import counted
from votewise.platforms.items import has_usual_names, read_labels
from votewise.platforms.sheets import sheet_table, write_sheet
from votewise.platforms.votes import load_votes, vote_files
from votewise.tables.names import named
from votewise.tables.read import PathLike, about, read_rows
from votewise.tables.write import write_delimited

_FILES_NAMED = 3
_SHEET_COLUMNS = ("item", "label", "worker", "avoid", "source", "gold")


class VoteFiles:
    """Files that have been read, with the `reading` options of `load_votes`, and can be told."""

    def __init__(self, paths: PathLike | Iterable[PathLike], **reading: Any) -> None:
        files = vote_files(paths)
        # Taken first: what is typed into a file from now on is not among the votes.
        self._digests = list(map(digest_of, files))
        self.loaded = load_votes(files, **reading)
        self._layout = {n: reading[n] for n in ("sheet", "encoding", "header") if n in reading}
        in_part = (
            reading.get("sheet") or reading.get("label") or {*self.loaded.left_out} - {"blank"}
        )
        self._is_whole = not (in_part or self.loaded.table.empty)
        names = [file.name for file in files]
        self._note = ", ".join(names) if len(names) <= _FILES_NAMED else counted(len(names), "file")

    def lookalikes(self, campaign: Engine) -> list[list[str]]:
        """Groups of workers, one of them in these files, whose names differ only in spelling."""
        own = set(self.loaded.table["worker"].unique())
        groups = defaultdict(list)
        for name in sorted({*map(id_key, campaign.journal.current().workers.ids), *own}):
            groups[normalize("NFKC", name).casefold().strip(". ")].append(name)
        return [names for names in groups.values() if len(names) > 1 and own.intersection(names)]

    def passed_over(self, campaign: Engine) -> list[str]:
        """The columns that people have added to a batch, which may hold votes too."""
        batches = [
            file.columns
            for file in self.loaded.files
            if file.platform is None and named([file.origin.get("label", "")], "label")
        ]
        return _added_columns(campaign, list(dict.fromkeys(chain(*batches))))

    def tell(self, campaign: Engine, **options: Any) -> Receipt:
        options = {"note": self._note, **options}
        if options.get("source") is None and len(sources := campaign.spec.sources) > 1:
            options["source"] = self._listed_sources([source.name for source in sources])
        receipt = self._tell_reviewed(campaign, **options)
        receipt.blank += self.loaded.left_out.get("blank", 0)
        left = receipt.refused or receipt.conflicting or self.passed_over(campaign)
        if self._is_whole and not (options.get("dry_run") or left):
            note_told(campaign.journal, self._digests)
        return receipt

    def _tell_reviewed(self, campaign: Engine, **options: Any) -> Receipt:
        table, locate = self.loaded.table, options.pop("locate", self.loaded.locate)
        for_real = not options.get("dry_run")
        with campaign.journal.writing() as state:
            review = Review(state, self.loaded, self._digests)
            # First, so that new votes in these files can answer the requests that reopen.
            for vote in review.withdrawn if for_real else ():
                campaign.retract(*vote)
            kept = np.delete(np.arange(len(table)), review.outdated)
            receipt = Engine.tell(
                campaign, table.take(kept), locate=lambda at: locate(kept[at]), **options
            )
            if for_real:
                review.record(campaign)
        receipt.retracted = len(review.withdrawn)
        receipt.repeated += len(review.outdated)
        return receipt

    def _listed_sources(self, names: list[str]) -> dict[str, str]:
        """For each worker, what the `source` column of a sheet has in the first of their rows."""
        cells: list[Any] = []
        for file in self.loaded.files:
            # A pipe cannot be read twice.
            is_sheet = file.platform is None and file.path.is_file()
            table = pd.DataFrame()
            # Which of several sheets holds the votes is not clear from a `source` column alone.
            with suppress(InputError):
                if is_sheet:
                    table = read_rows(file.path, suits=_has_sources, **self._layout)
            cells += table.reindex(file.rows, columns=["source"])["source"].tolist()
        rows = zip(self.loaded.table["worker"], cells, strict=True)
        return {worker: cell for worker, cell in reversed(list(rows)) if cell in names}


def _added_columns(campaign: Engine, columns: list[str]) -> list[str]:
    """Those that no sheet of this campaign was written with."""
    own = named(columns, *_SHEET_COLUMNS, *(f"item's {name}" for name in _SHEET_COLUMNS))
    if others := [name for name in columns if name not in own]:
        with campaign.journal.lock:
            own = named(others, *load_contents(campaign.journal.ledger, 1).columns)
    return [name for name in others if name not in own]


def _has_sources(table: pd.DataFrame) -> bool:
    return "source" in table


def write_audit_sheet(campaign: Engine, audit: Audit, output: PathLike | TextIO) -> None:
    """The items that wait for a trusted label. The decisions are not shown, lest they sway it."""
    table, spec = sheet_table(shown_items(campaign, audit.waiting), gold=""), campaign.spec
    if not isinstance(output, str | os.PathLike):
        write_delimited(table, output)
        return
    path = check_replaceable(campaign.journal, output)
    write_sheet(table, path, "gold", spec.choices, spec.instructions)
    note_blank(campaign.journal, path)


def tell_audit_file(campaign: Engine, path: PathLike, number: int | None = None) -> Audit:
    digest, labels = digest_of(path), read_labels(path)
    with about(path):
        audit = Engine.tell_audit(campaign, labels, number)
    # A pipe has no digest, and cannot be read twice.
    if digest and len(labels) and not _added_columns(campaign, _columns_of(path)):
        note_told(campaign.journal, [digest])
    return audit


def _columns_of(path: PathLike) -> list[str]:
    return list(read_rows(path, suits=has_usual_names))


def crowd_data(campaign: Engine) -> pd.DataFrame:
    """Every vote in the CrowdData format, with the known labels as gold.

    `source`, `excluded` and `model_labelled` follow where they tell some votes from others.
    """
    with campaign.journal.lock:
        state, votes = campaign.journal.current(), campaign.votes()
        items = shown_items(campaign, votes["item"].tolist())
        known = {state.items.ids[item]: state.spec.classes[c] for item, c in state.known.items()}
    table = pd.DataFrame(
        {
            "workerID": votes["worker"],
            "taskID": votes["item"],
            "response": votes["label"],
            "goldLabel": np.array([known.get(item) for item in votes["item"]], dtype=object),
            "taskContent": items.get("text"),
        }
    )
    telling = {
        "source": len(state.spec.sources) > 1,
        "excluded": votes["excluded"].any(),
        "model_labelled": "model_labelled" in votes,
    }
    return table.join(votes[[name for name, tells in telling.items() if tells]])
