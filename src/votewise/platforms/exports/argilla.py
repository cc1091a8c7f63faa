"""Argilla: records of version 2, nested or flattened, and feedback records of version 1."""

import json
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from votewise.platforms.exports.export import Export, column, fields, prefixed, unnest
from votewise.tables.cells import says


def _responses(record: dict[str, Any]) -> Iterator[tuple[str, Any, Any, Any]]:
    """Each (question, user, value, status), however the record nests them."""
    nested = record.get("responses", {})
    if isinstance(nested, dict):
        for question, responses in nested.items():
            for one in [] if responses is None else responses:
                yield question, one["user_id"], one["value"], one.get("status")
    else:
        for one in nested:
            for question, answer in (one.get("values") or {"": None}).items():
                yield question, one.get("user_id"), answer and answer["value"], one.get("status")
    for name in [name for name in record if name.endswith(".responses")]:
        users = record[f"{name}.users"]
        statuses = record.get(f"{name}.status", [None] * len(users))
        for response in zip(users, record[name], statuses, strict=True):
            yield name.removesuffix(".responses"), *response


def _rows(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    metadata = record.get("metadata")
    about = {name: cell for name, cell in record.items() if isinstance(cell, str | int)}
    about |= fields("fields.", record.get("fields"))
    about |= fields("metadata.", json.loads(metadata) if isinstance(metadata, str) else metadata)
    about["id"] = record.get("external_id") or record.get("id") or json.dumps(record["fields"])
    by_user: dict[Any, dict[str, Any]] = {}
    for question, user, value, status in _responses(record):
        row = by_user.setdefault(user, about | {"user_id": user, "response_status": status})
        if question:
            row[f"responses.{question}"] = value
    yield from by_user.values()


NESTED = Export(
    name="Argilla",
    marks=["fields", "responses"],
    item=[["item"], ["metadata.item"], ["fields.item"], ["id"]],
    worker=[["user_id"]],
    questions=lambda table: prefixed(table, "responses."),
    left_out=lambda table: {
        "cancelled": says(column(table, "response_status"), "discarded"),
        "unfinished": says(column(table, "response_status"), "draft"),
    },
    flatten=lambda table, choices: unnest(table, _rows),
)
FLATTENED = replace(NESTED, marks=["*.responses.users"])
