"""Screening an import that says which source each of its workers is from."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from votewise.campaign.intake import screen
from votewise.campaign.receipt import Receipt
from votewise.campaign.state import State
from votewise.core.spelling import id_key

_UNSAID = -1
_COUNTS = [count.name for count in fields(Receipt) if count.name != "number"]


def screen_by_source(
    votes: pd.DataFrame,
    state: State,
    source: str | Mapping[Any, str] | None,
    locate: Callable[[int], str],
) -> tuple[Receipt, dict[str, list[Any]]]:
    """As `screen`. `source` is that of every vote, or a mapping that has new workers' sources."""
    if not isinstance(source, Mapping):
        number = None if source is None else state.spec.source_number(source)
        return screen(votes, state, number, locate)
    new = {
        id_key(worker): state.spec.source_number(name)
        for worker, name in source.items()
        if state.workers.find(worker) is None
    }
    numbers = np.array([new.get(id_key(worker), _UNSAID) for worker in votes["worker"]], int)
    receipt, columns = screen(votes.iloc[:0], state, None, locate)
    for number in np.unique(numbers).tolist():
        rows = np.flatnonzero(numbers == number)

        def locate_own(position: int, rows: Any = rows) -> str:
            return locate(int(rows[position]))

        part, own = screen(
            votes.iloc[rows], state, None if number == _UNSAID else number, locate_own
        )
        receipt = Receipt(
            **{name: getattr(receipt, name) + getattr(part, name) for name in _COUNTS}
        )
        columns = {name: columns[name] + own[name] for name in columns}
    return receipt, columns
