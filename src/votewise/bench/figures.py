"""A section's plots."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from votewise.bench.reach import rivals_of
from votewise.bench.section import DECISIONS, Section
from votewise.bench.significance import margin
from votewise.core.plotting import COLOURS, literal, new_figure

MOST_PANELS = 24
_DASHES = ("-", "--", "-.", ":")
_FEWEST_IN_A_BIN = 20
_BANDS = "Bands are 95% intervals of the mean over the repeats; with two repeats, their range."


@dataclass(frozen=True)
class Plot:
    title: str
    caption: str
    figure: Any


def panels(count: int) -> Any:
    """A figure as wide as the page, with `count` panels in `figure.axes`."""
    columns = 2 if count == 4 else min(count, 3)
    rows = math.ceil(count / columns)
    figure = new_figure(
        rows, columns, (7 if count == 1 else 10, 0.7 + rows * (2.7 if columns > 2 else 3.2))
    )
    for spare in figure.axes[count:]:
        spare.remove()
    return figure


def section_plots(section: Section, rivals: pd.DataFrame | None) -> Iterator[Plot]:
    if section.part.along:
        yield _sweep(section, section.part.along)
    elif section.has_curves:
        yield _learning_curves(section, rivals)


def calibration_plot(section: Section) -> Plot:
    bins = section.calibration
    sums = bins.assign(**{name: bins[name] * bins["items"] for name in ("confidence", "accuracy")})
    kinds = sums.groupby("decisions", sort=False)
    figure = panels(len(kinds))
    for axes, (decisions, rows) in zip(figure.axes, kinds, strict=True):
        for method, own in rows.groupby("method"):
            pooled = own.groupby("bin")[["items", "confidence", "accuracy"]].sum()
            pooled = pooled[pooled["items"] >= _FEWEST_IN_A_BIN]
            shares = 100 * pooled.div(pooled["items"], axis=0)
            axes.plot(shares["confidence"], shares["accuracy"], **_style(section, method))
        axes.axline((100, 100), slope=1, color="#94a3b8", linewidth=1, zorder=1)
        axes.set(xlabel="Confidence (%)", ylabel="Right (%)")
        axes.set_title(DECISIONS[decisions], loc="left")
    caption = (
        "How often the likeliest class is right, by its probability after the last round, over "
        "all conditions and repeats. Below the grey line is overconfidence. Bins of fewer than "
        f"{_FEWEST_IN_A_BIN} decisions are left out."
    )
    return Plot("Calibration", caption, _with_legend(figure))


def _learning_curves(section: Section, rivals: pd.DataFrame | None) -> Plot:
    figure, groups, caption = _panels_by(section, section.decided, "condition", "Votes bought")
    for axes, scores in zip(figure.axes, groups, strict=True):
        for method, rows in scores.groupby("method"):
            rounds = rows.groupby("round")
            _band(axes, rounds["votes"].mean(), rounds["value"], _style(section, method))
        if (given := rivals_of(section, scores, rivals)) is not None:
            budget = scores["offered"].max()
            for place, (name, curve) in enumerate(given.groupby("method"), start=1):
                style = {
                    "color": "#64748b",
                    "linestyle": _DASHES[place % len(_DASHES)],
                    "linewidth": 1,
                }
                votes = budget * curve["round"] / curve["round"].max()
                axes.plot(votes, curve["value"], label=literal(f"{name} (given)"), **style)
    return Plot(
        "Learning curves",
        f"The final decisions after each scored round. {caption}",
        _with_legend(figure),
    )


def _sweep(section: Section, along: str) -> Plot:
    name = along.replace("_", " ")
    figure, groups, caption = _panels_by(section, section.final, "series", name.capitalize())
    for axes, scores in zip(figure.axes, groups, strict=True):
        for method, rows in scores.groupby("method"):
            levels = rows.groupby(along)
            _band(
                axes, levels[along].first().astype(float), levels["value"], _style(section, method)
            )
    return Plot(
        f"Quality by {name}", f"The decisions after the last round. {caption}", _with_legend(figure)
    )


def _panels_by(
    section: Section, scores: pd.DataFrame, column: str, across: str
) -> tuple[Any, list[pd.DataFrame], str]:
    groups = list(scores.groupby(column))
    figure = panels(min(len(groups), MOST_PANELS))
    for axes, (name, _) in zip(figure.axes, groups, strict=False):
        axes.set_title(literal(name), loc="left", fontsize=10)
    for axes in figure.axes:
        axes.set_xlabel(across)
        if axes.get_subplotspec().is_first_col():
            axes.set_ylabel(section.metric.title)
    more = f" These are the first {MOST_PANELS} of {len(groups)}." * (len(groups) > MOST_PANELS)
    return figure, [rows for _, rows in groups[:MOST_PANELS]], _BANDS + more


def _band(axes: Any, across: pd.Series, values: Any, style: dict[str, Any]) -> None:
    mean, error, count = values.mean(), values.sem(), values.count()
    # The interval of two repeats would fill the panel; their standard error spans just the two.
    half = error.where(count < 3, margin(error, count))
    axes.plot(across, mean, **style)
    axes.fill_between(
        across, mean - half, mean + half, color=style["color"], alpha=0.13, linewidth=0
    )


def _style(section: Section, method: str) -> dict[str, Any]:
    lap, place = divmod(section.methods.index(method), len(COLOURS))
    line = {"color": COLOURS[place], "linestyle": _DASHES[lap % len(_DASHES)], "linewidth": 1.4}
    return line | {"marker": "o", "markersize": 2.5, "label": literal(method)}


def _with_legend(figure: Any) -> Any:
    lines = {
        label: line
        for axes in figure.axes
        for line, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    columns = max(
        1, min(4, int(11 * figure.get_figwidth()) // (6 + max(map(len, lines), default=0)))
    )
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=columns, frameon=False)
    return figure
