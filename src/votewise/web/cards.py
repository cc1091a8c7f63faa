"""Items as people see them: a text, an image or a table row, and never the id."""

from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import BaseModel

from votewise.api.campaign import Campaign
from votewise.campaign.state import State
from votewise.web.limits import IMAGE_BYTES

# SVG is left out: it can hold scripts.
_IMAGE_TYPES = {
    ".avif": "image/avif",
    ".bmp": "image/bmp",
    ".gif": "image/gif",
    ".jpeg": "image/jpeg",
    ".jpg": "image/jpeg",
    ".png": "image/png",
    ".webp": "image/webp",
}


class Card(BaseModel):
    text: str
    image: bool
    fields: list[tuple[str, str]]


class Cards:
    """Shows the columns in `show`; by default the text and image, or all if there is neither.

    Other columns beside a text are often notes or earlier labels, which would sway a voter.
    """

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self.show: list[str] = []
        self._load()

    @property
    def columns(self) -> list[str]:
        return list(self._cells)

    def card(self, item: int) -> Card:
        if item >= self._count:
            self._load()
        main = [name for name in ("text", self._image_column) if name in self._cells]
        cells = {name: _shown(self._cells[name][item]) for name in self.show or main or self._cells}
        text, image = cells.pop("text", ""), cells.pop(self._image_column, "")
        return Card(text=text, image=bool(image), fields=list(cells.items()))

    def image_path(self, state: State, item: int) -> tuple[Path, str] | None:
        """The item's image and its media type, if that lies inside the folder of its items file."""
        if not self.card(item).image:
            return None
        folder = self._campaign.image_folder(state.items.ids[item]) or Path.cwd()
        # A file that was made on Windows has its separator.
        name = str(self._cells[self._image_column][item]).strip().replace("\\", "/")
        try:
            path = (folder / name).resolve()
            fits = path.is_file() and path.stat().st_size <= IMAGE_BYTES
        except (OSError, ValueError):
            return None
        kind = _IMAGE_TYPES.get(path.suffix.lower())
        return (path, kind) if fits and kind and path.is_relative_to(folder.resolve()) else None

    def _load(self) -> None:
        table = self._campaign.items().drop(columns="item")
        self._count = len(table)
        self._cells = {str(name): column.array for name, column in table.items()}
        self._image_column = next((n for n in self._cells if n.casefold() == "image"), "image")


def _shown(cell: Any) -> str:
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return ""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
