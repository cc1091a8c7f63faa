"""What a model or an annotator is shown of each item."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from votewise.campaign.engine import Engine
from votewise.core.errors import InputError, unknown_name
from votewise.core.spelling import id_key


class Contents:
    """The chosen columns; by default the text alone, or every column if there is no text."""

    def __init__(self, campaign: Engine, columns: Sequence[str] = ()) -> None:
        self._campaign = campaign
        self._load()
        names = list(self.table.columns)
        for name in columns:
            if name not in names:
                raise unknown_name("column", name, names)
        self.columns = list(dict.fromkeys(columns)) or (["text"] if "text" in names else names)
        if not self.columns:
            raise InputError("The items have only ids, so there is nothing to show. Add a text.")

    def fields(self, item: Any, columns: Sequence[str] = ()) -> dict[str, str]:
        key = id_key(item)
        if key not in self.table.index:
            self._load()
        cells = {name: self.table.at[key, name] for name in columns or self.columns}
        return {name: "" if pd.isna(cell) else str(cell) for name, cell in cells.items()}

    def text(self, item: Any) -> str:
        fields = self.fields(item)
        if len(fields) == 1:
            return next(iter(fields.values()))
        return "\n".join(f"{name}: {cell}" for name, cell in fields.items())

    def _load(self) -> None:
        items = self._campaign.items()
        self.table = items.drop(columns="item").set_axis(map(id_key, items["item"].tolist()))
