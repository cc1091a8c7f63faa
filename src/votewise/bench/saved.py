"""The finished runs of an output folder. Each is committed as it ends."""

import json
import sqlite3
from dataclasses import asdict
from pathlib import Path

from votewise.bench.measure import Outcome
from votewise.core.errors import InputError

_FILE = "finished.sqlite"


class SavedRuns:
    """Failed runs are not kept, so the next start tries them again."""

    def __init__(self, folder: Path) -> None:
        path = folder / _FILE
        try:
            self._database = sqlite3.connect(path, isolation_level=None, timeout=60)
            self._database.execute(
                "CREATE TABLE IF NOT EXISTS runs (key TEXT PRIMARY KEY, outcome TEXT NOT NULL)"
            )
        except sqlite3.Error as error:
            raise InputError(
                f"Cannot keep runs in {path}: {error}. Choose another folder."
            ) from error

    def get(self, key: str) -> Outcome | None:
        row = self._database.execute("SELECT outcome FROM runs WHERE key = ?", (key,)).fetchone()
        return Outcome(**json.loads(row[0])) if row else None

    def add(self, key: str, outcome: Outcome) -> None:
        stored = json.dumps(asdict(outcome))
        self._database.execute("INSERT OR REPLACE INTO runs VALUES (?, ?)", (key, stored))

    def close(self) -> None:
        self._database.close()
