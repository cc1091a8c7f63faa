"""JSON and JSON Lines as a table whose cells keep their own types and nesting."""

import json
import re
from typing import Any

import pandas as pd

from votewise.core.errors import InputError
from votewise.tables.names import distinct_names

_SPACE = re.compile(r"\s*")
# Cutting a text short can leave half an emoji, which is no character.
_HALF_CHARACTER = re.compile(r"\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))", re.IGNORECASE)


def read_records(text: str) -> pd.DataFrame:
    """Records are numbered from 1: by line in JSON Lines, by position in a list."""
    documents = _documents(_HALF_CHARACTER.sub(lambda m: "\ufffd" if m[1] else m[0], text))
    if len(documents) == 1:
        records = _unwrap(*documents.values())
        documents = dict(enumerate(records, start=1))
    rows = list(documents.values())
    if rows and all(isinstance(row, str) for row in rows):
        rows = [{"text": row} for row in rows]
    for number, row in zip(documents, rows, strict=True):
        if not isinstance(row, dict):
            raise InputError(
                f"Record {number} is {json.dumps(row)[:40]}, not an object with named fields. "
                'Write each record like {"item": "i1", "worker": "ann", "label": "yes"}.'
            )
    table = pd.DataFrame(rows, index=list(documents), dtype=object)
    return table.set_axis(distinct_names(table.columns), axis=1)


def _documents(text: str) -> dict[int, Any]:
    """Each JSON value in the text, by the line on which it starts."""
    decoder = json.JSONDecoder(strict=False)
    documents: dict[int, Any] = {}
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += max(text.count("\n", start, space.end()), bool(documents))
        start = space.end()
        try:
            documents[line], end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise InputError(
                f"Line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}). "
                "Correct it, or export the file again."
            ) from error
        except (RecursionError, ValueError) as error:
            raise InputError(
                f"Line {line} nests too deeply or holds too long a number to be a table."
            ) from error
    return documents


def _unwrap(document: Any) -> list[Any]:
    """The records of a list, of an object around one list, or of an object of columns."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    values = list(document.values())
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [dict(zip(document["columns"], row, strict=False)) for row in document["data"]]
    lists = [key for key, value in document.items() if _holds_records(value)]
    if len(lists) == 1 and not {"id", "item", "text", "user_id"} & set(document):
        return document[lists[0]]
    if values and all(isinstance(v, list) and len(v) == len(values[0]) for v in values):
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if values and all(isinstance(value, dict) for value in values):
        # pandas writes {column: {row number: cell}}; people write {item: {worker: label}}.
        if all(key.isdigit() for key in values[0]) and not any(map(str.isdigit, document)):
            return [{name: document[name].get(row) for name in document} for row in values[0]]
        return [{"item": key} | value for key, value in document.items()]
    return [document]


def _holds_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
