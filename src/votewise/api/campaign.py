"""The public `Campaign`."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from votewise.campaign.engine import Engine
from votewise.campaign.receipt import Receipt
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
        self._note_image_folder(items)
        if store is not None:
            from votewise.store.ledger import SqlLedger

            self._attach(SqlLedger.create(store, self.journal.ledger), self.spec)

    @classmethod
    def open(cls, store: "Location", **objects: Any) -> Self:
        """Take up a stored campaign. Any number of threads and processes may, at once.

        A `strategy`, `classifier` or `aggregator` that was a Python object must be passed again.
        """
        from votewise.store.ledger import SqlLedger

        ledger, campaign = SqlLedger.open(store), cls.__new__(cls)
        try:
            campaign._attach(ledger, Spec.from_json(ledger.read(0, 1)[0].data["spec"], **objects))
        except BaseException:
            ledger.close()
            raise
        return campaign

    def save(self, store: "Location") -> None:
        """Copy the campaign as it stands to a new file or database, and go on where it was."""
        from votewise.store.ledger import SqlLedger

        with self.journal.lock:
            SqlLedger.create(store, self.journal.ledger).close()

    def close(self) -> None:
        """Give back the connections to a database. Every change is stored already."""
        self.journal.ledger.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def tell(self, votes: Any, **options: Any) -> Receipt:
        """Store votes: a table, (item, worker, label) tuples, or a file that `read_votes` reads."""
        if not _is_path(votes):
            return super().tell(votes, **options)
        from votewise.platforms.votes import load_votes

        loaded = load_votes(votes)
        return super().tell(loaded.table, **{"locate": loaded.locate, **options})

    def add_items(self, items: Any, features: Any = None) -> None:
        table = _items(items)
        with self.journal.writing():
            super().add_items(table, features)
            self._note_image_folder(items)

    def image_folder(self, item: Any) -> Path | None:
        """The folder that the item's `image` is relative to: that of the file that listed it."""
        with self.journal.lock:
            state = self.journal.current()
            number = state.items.number(item)
            for entry in reversed(state.records["folder"]):
                if number in range(*entry.data["items"]):
                    return Path(entry.data["path"])
        return None

    def _note_image_folder(self, items: Any) -> None:
        """Record where the newest items came from."""
        if _is_path(items):
            with self.journal.writing() as state:
                folder = Path(items).expanduser().resolve().parent
                self.journal.write("folder", path=str(folder), items=state.newest_items)


def _is_path(data: Any) -> bool:
    return isinstance(data, str | PathLike)


def _items(items: Any) -> Any:
    if not _is_path(items):
        return items
    from votewise.platforms.items import read_items

    return read_items(items)
