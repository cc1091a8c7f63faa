"""Small files for the tests of readers."""

import json

import pandas as pd


def saved(folder, name, content):
    """Write text, bytes, a frame (as CSV) or records (as JSON or JSON Lines); return the path."""
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False, sep="\t" if name.endswith(".tsv") else ",")
    elif name.endswith(".jsonl") and isinstance(content, list):
        content = "".join(json.dumps(record) + "\n" for record in content)
    elif isinstance(content, list | dict):
        content = json.dumps(content)
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def rows(frame):
    """A table as tuples, with None for what is missing."""
    return list(frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None))
