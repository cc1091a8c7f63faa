"""The public `Campaign`. What reads files or databases is imported when it is first needed."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import pandas as pd

from votewise.api.vote_input import READING, are_files, is_path, vote_frame
from votewise.campaign.audit.audit import Audit
from votewise.campaign.carrying import carried_columns
from votewise.campaign.engine import Engine
from votewise.campaign.receipt import Receipt
from votewise.campaign.requests import Batch
from votewise.campaign.spec import Spec

if TYPE_CHECKING:
    from votewise.store.address import Location


class Campaign(Engine):
    """Decide every item of a pool within a budget of votes.

    >>> campaign = Campaign(
    ...     {"item": ["a", "b"], "text": ["great fun", "a dull mess"]},
    ...     classes=["no", "yes"], budget=2, strategy="one-each",
    ... )
    >>> truth = {"a": "yes", "b": "no"}
    >>> campaign.tell([(r.item, "ann", truth[r.item]) for r in campaign.ask(5)]).accepted
    2
    >>> campaign.decide().label.tolist()
    ['yes', 'no']

    `items` is a table or a file with an `item` column. The other settings are the fields of
    `votewise.campaign.spec.Spec`: `cost`, `strategy`, `classifier`, `aggregator`, `features`,
    `max_votes`, `seed` and more. With `store`, the path of a new SQLite file or a PostgreSQL URL,
    every change is on disk before its call returns, and `Campaign.open` takes it up again.
    """

    location: str | None = None
    """Where the campaign is stored, with any password hidden."""

    def __init__(
        self,
        items: Any,
        classes: Sequence[Any],
        budget: float,
        *,
        store: "Location | None" = None,
        **settings: Any,
    ) -> None:
        super().__init__(_items(items), classes=classes, budget=budget, **settings)
        if is_path(items):
            self.note_image_folder(items)
        if store is not None:
            from votewise.store.ledger import SqlLedger

            ledger = SqlLedger.create(store, self.journal.ledger)
            self._attach(ledger, self.spec)
            self.location = str(ledger.address)

    @classmethod
    def open(cls, store: "Location", **objects: Any) -> Self:
        """Take up a stored campaign. Any number of threads and processes may, at once.

        A `strategy`, `classifier` or `aggregator` that was a Python object must be passed again.
        """
        from votewise.store.ledger import SqlLedger

        ledger, campaign = SqlLedger.open(store), cls.__new__(cls)
        try:
            campaign._attach(ledger, Spec.from_json(ledger.settings(), **objects))
        except BaseException:
            ledger.close()
            raise
        campaign.location = str(ledger.address)
        return campaign

    def save(self, store: "Location") -> None:
        """Copy the campaign as it stands to a new file or database, and go on where it was."""
        from votewise.store.ledger import SqlLedger, check_vacant

        check_vacant(store)
        with self.journal.writing():
            SqlLedger.create(store, self.journal.ledger).close()

    def close(self) -> None:
        """Give back the connections to a database. Every change is stored already."""
        self.journal.ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def write_batch(self, path: Any, n: int | None = None, **options: Any) -> Batch:
        """Ask for up to `n` votes and write them as a sheet; with no `n`, the open requests.

        The options are `platform`, for an upload instead, `source` and `workers`.
        """
        from votewise.api.batches import BatchWriter

        writer = BatchWriter(self, path, **options)
        return writer.again() if n is None else writer.ask(n)

    def tell(self, votes: Any, **options: Any) -> Receipt:
        """Store votes: a table, (item, worker, label) tuples, or files that `read_votes` reads.

        It takes the options of `read_votes` too, such as `item`, `worker` and `label`.
        """
        reading = {name: options.pop(name) for name in READING if name in options}
        if not are_files(votes):
            return super().tell(vote_frame(votes, **reading), **options)
        from votewise.api.vote_files import VoteFiles

        return VoteFiles(votes, **reading).tell(self, **options)

    def tell_audit(self, labels: Any, number: int | None = None) -> Audit:
        if not is_path(labels):
            return super().tell_audit(labels, number)
        from votewise.api.vote_files import tell_audit_file

        return tell_audit_file(self, labels, number)

    def declare(self, labels: Any, *, control: bool = False) -> None:
        if not is_path(labels):
            return super().declare(labels, control=control)
        from votewise.platforms.items import read_labels
        from votewise.tables.read import about

        table = read_labels(labels)
        with about(labels):
            return super().declare(table, control=control)

    def add_items(self, items: Any, features: Any = None) -> None:
        table = _items(items)
        with self.journal.writing():
            super().add_items(table, features)
            if is_path(items):
                self.note_image_folder(items)

    def predict(self, items: Any, features: Any = None) -> pd.DataFrame:
        return super().predict(_items(items), features)

    def carry_workers(self, earlier: "Campaign | Location") -> None:
        """Start from what an earlier campaign learned of its workers.

        Its accuracies become priors, whoever was flagged is avoided, and exclusions hold.
        """
        if not isinstance(earlier, Campaign):
            with Campaign.open(earlier) as opened:
                return self.carry_workers(opened)
        workers, old_spec = earlier.workers(), earlier.spec
        with self.journal.writing() as state:
            return self.journal.write("carried", **carried_columns(workers, old_spec, state.spec))

    def crowd_data(self) -> pd.DataFrame:
        """Every vote, as CrowdData has them: workerID, taskID, response, goldLabel, taskContent."""
        from votewise.api.vote_files import crowd_data

        return crowd_data(self)

    def report(self, path: Any) -> None:
        """Write where the campaign stands as one HTML page, with plots."""
        from votewise.api.report import write_report

        write_report(self, self.location, path)

    def image_folder(self, item: Any) -> Path | None:
        """The folder that the item's `image` is relative to: that of the file that listed it."""
        with self.journal.lock:
            state = self.journal.current()
            number = state.items.number(item)
            for entry in reversed(state.records["folder"]):
                if number in range(*entry.data["items"]):
                    return Path(entry.data["path"])
        return None

    def note_image_folder(self, items_file: Any) -> None:
        """Record which file listed the newest items, if they have images."""
        with self.journal.writing() as state:
            contents = self.journal.ledger.get(f"items/{state.parts - 1}")
            if any("image" in str(name).lower() for name in ([] if contents is None else contents)):
                folder = Path(items_file).expanduser().resolve().parent
                self.journal.write("folder", path=str(folder), items=state.newest_items)


def _items(items: Any) -> Any:
    if not is_path(items):
        return items
    from votewise.platforms.items import read_items

    return read_items(items)
