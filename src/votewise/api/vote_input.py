"""Votes as Python callers pass them: files, or a table whose columns may have other names."""

from os import PathLike
from typing import Any

import pandas as pd

from votewise.core.errors import InputError, unknown_name
from votewise.core.frames import VOTE_COLUMNS, as_frame, as_vote_frame, is_table

READING = (*VOTE_COLUMNS, "worker_name", "worker_from_filename", "sheet", "encoding", "header")
"""The options of `load_votes`."""


def is_path(data: Any) -> bool:
    return isinstance(data, str | PathLike)


def are_files(votes: Any) -> bool:
    listed = isinstance(votes, list | tuple) and bool(votes) and all(map(is_path, votes))
    return listed or is_path(votes)


def vote_frame(votes: Any, **reading: Any) -> pd.DataFrame:
    """Item, worker and label. Of the `reading` options, a table takes the names of its columns."""
    columns = {role: name for role, name in reading.items() if name is not None}
    for option in columns.keys() - VOTE_COLUMNS:
        raise InputError(f"{option}= is for reading files, and these votes are not in a file.")
    if not is_table(votes):
        return as_vote_frame(votes)
    frame = as_frame(votes)
    if "item" not in frame and "task" in frame:
        columns.setdefault("item", "task")  # crowd-kit's name for it
    twice = frame.columns[frame.columns.duplicated()]
    for name in twice.intersection([*VOTE_COLUMNS, *columns.values()]):
        raise InputError(f"The votes have two columns named {name!r}. Rename or drop one.")
    for name in columns.values():
        if name not in frame:
            raise unknown_name("column", name, map(str, frame.columns))
    return as_vote_frame(frame.assign(**{role: frame[name] for role, name in columns.items()}))
