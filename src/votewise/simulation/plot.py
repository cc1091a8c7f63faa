"""Learning curves."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from votewise.core.errors import require
from votewise.core.plotting import literal, new_figure, rendered
from votewise.tables.write import atomic_write, check_output


def check_plot_path(path: Path) -> None:
    """Refuse now what could not be drawn or saved after the run."""
    require("matplotlib", "plot")
    check_output(path, suffixes=(".png", ".svg", ".pdf"))


def save_learning_curves(curves: Mapping[str, pd.DataFrame], title: str, path: Path) -> None:
    """Error against votes for each named set of scores, with two standard errors shaded."""
    figure = new_figure()
    axes = figure.axes[0]
    for name, scores in curves.items():
        rounds = scores.assign(error=100 * (1 - scores["accuracy"])).groupby("round")
        votes, error = rounds["votes"].mean(), rounds["error"].mean()
        spread = 2 * rounds["error"].sem().fillna(0)
        (line,) = axes.plot(votes, error, marker="o", markersize=3, label=literal(name))
        axes.fill_between(votes, error - spread, error + spread, color=line.get_color(), alpha=0.15)
    axes.set(xlabel="Votes bought", ylabel="Wrong decisions (%)", xlim=(0, None), ylim=(0, None))
    axes.set_title(literal(title), loc="left")
    axes.legend(frameon=False)
    with atomic_write(path) as draft:
        draft.write_bytes(rendered(figure, path.suffix[1:].lower()))
