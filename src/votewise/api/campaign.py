"""The public `Campaign`."""

from collections.abc import Sequence
from os import PathLike
from typing import Any

from votewise.campaign.engine import Engine
from votewise.campaign.receipt import Receipt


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
    `max_votes`, `seed` and more.
    """

    def __init__(self, items: Any, classes: Sequence[Any], budget: float, **settings: Any) -> None:
        super().__init__(_items(items), classes=classes, budget=budget, **settings)

    def tell(self, votes: Any, **options: Any) -> Receipt:
        """Store votes: a table, (item, worker, label) tuples, or a file that `read_votes` reads."""
        if not _is_path(votes):
            return super().tell(votes, **options)
        from votewise.platforms.votes import load_votes

        loaded = load_votes(votes)
        return super().tell(loaded.table, **{"locate": loaded.locate, **options})

    def add_items(self, items: Any, features: Any = None) -> None:
        super().add_items(_items(items), features)


def _is_path(data: Any) -> bool:
    return isinstance(data, str | PathLike)


def _items(items: Any) -> Any:
    if not _is_path(items):
        return items
    from votewise.platforms.items import read_items

    return read_items(items)
