"""One look for every plot, drawn without a display or Matplotlib's global state."""

import io
from typing import Any

from votewise.core.errors import require

COLOURS = ["#2563eb", "#ea580c", "#059669", "#9333ea", "#db2777", "#0891b2", "#ca8a04", "#475569"]


def new_figure(rows: int = 1, columns: int = 1, size: tuple[float, float] = (7, 4)) -> Any:
    """A Matplotlib figure of `size` inches; its panels are in `figure.axes`."""
    figure = require("matplotlib.figure", "plot").Figure(figsize=size, layout="constrained")
    for axes in figure.subplots(rows, columns, squeeze=False).flat:
        axes.set_prop_cycle(color=COLOURS)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(color="#e2e8f0", linewidth=0.8)
        axes.set_axisbelow(True)
    return figure


def literal(text: object) -> str:
    """A user's text for a title or legend, where Matplotlib would read `$` as mathematics."""
    return str(text).replace("$", r"\$")


def rendered(figure: Any, kind: str) -> bytes:
    """The figure as a file of this kind: png, svg or pdf."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=144)
    return buffer.getvalue()
