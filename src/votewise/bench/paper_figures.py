"""The two figures of Sayin et al. 2021, drawn anew."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from votewise.bench.figures import Plot, panels
from votewise.core.plotting import COLOURS, literal
from votewise.core.risk import miss_cost, risk
from votewise.simulation.dataset import Dataset

_MISS_COSTS = (1 / 3, 1, 3, 9)
_SHARE_BINS = np.linspace(0, 1, 7)


def paper_figures(datasets: Mapping[str, Dataset]) -> Iterator[Plot]:
    yield _risk()
    voted = {
        name: data
        for name, data in datasets.items()
        if data.votes is not None and len(data.classes) == 2
    }
    if voted:
        yield _label_distributions(voted)


def _risk() -> Plot:
    figure = panels(1)
    axes, chance = figure.axes[0], np.linspace(0, 1, 201)
    for cost, colour in zip(_MISS_COSTS, COLOURS, strict=False):
        risks = risk(np.column_stack([1 - chance, chance]), miss_cost(cost))
        axes.plot(chance, risks, color=colour, label=f"k = {cost:.2g}")
        axes.vlines(1 / (1 + cost), 0, risks.max(), colour, ":")
    axes.set(xlabel="Probability p of the positive class", ylabel="Risk", xlim=(0, 1), ylim=(0, 1))
    axes.legend(frameon=False)
    caption = (
        "Deciding negative risks k p, and deciding positive risks 1 - p. The better decision "
        "changes at the dotted line, p = 1 / (1 + k)."
    )
    return Plot("Figure 1: risk against probability", caption, figure)


def _label_distributions(datasets: Mapping[str, Dataset]) -> Plot:
    figure = panels(len(datasets))
    for axes, (name, dataset) in zip(figure.axes, datasets.items(), strict=True):
        shares = pd.DataFrame(dataset.votes).groupby("item")["label"].mean()
        by_gold = [shares[dataset.gold[shares.index] == label] for label in (0, 1)]
        axes.hist(by_gold, _SHARE_BINS, label=["gold is negative", "gold is positive"])
        axes.set(xlabel="Share of positive votes", ylabel="Items")
        axes.set_title(literal(name), loc="left", fontsize=10)
    figure.legend(
        *axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False
    )
    caption = (
        "Items by the share of their recorded votes that is positive. Where the colours mix, the "
        "crowd is noisy."
    )
    return Plot("Figure 2: the labels of each dataset", caption, figure)
