"""Tables from Python callers as pandas frames."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from votewise.core.errors import InputError

VOTE_COLUMNS = ["item", "worker", "label"]


def is_table(data: Any) -> bool:
    return isinstance(data, pd.DataFrame | Mapping) or hasattr(data, "to_pandas")


def as_frame(table: Any) -> pd.DataFrame:
    """A pandas, Polars or Arrow table, a mapping of columns, or a list of records."""
    if isinstance(table, pd.DataFrame):
        return table
    if hasattr(table, "to_pandas"):
        return table.to_pandas()
    try:
        return pd.DataFrame(table)
    except (TypeError, ValueError) as error:
        raise InputError(f"Expected a table, but got {type(table).__name__}: {error}") from error


def as_vote_frame(votes: Any) -> pd.DataFrame:
    """A table of votes, or (item, worker, label) tuples, with exactly those three columns."""
    if not is_table(votes):
        if not isinstance(votes, Iterable):
            raise InputError("Votes must be a table or (item, worker, label) tuples.")
        rows = list(votes)
        if not (rows and isinstance(rows[0], Mapping)):
            for number, row in enumerate(rows, start=1):
                if not isinstance(row, tuple | list) or len(row) != len(VOTE_COLUMNS):
                    raise InputError(f"Vote {number} is {row!r}, not (item, worker, label).")
        # As objects, so that a blank answer does not turn the other labels into floats.
        return pd.DataFrame(rows, columns=VOTE_COLUMNS, dtype=object)
    frame = as_frame(votes)
    if missing := [column for column in VOTE_COLUMNS if column not in frame]:
        raise InputError(
            f"The votes have no column named {missing[0]!r}, only {list(frame.columns)}. "
            "Name the columns item, worker and label."
        )
    return frame[VOTE_COLUMNS]
