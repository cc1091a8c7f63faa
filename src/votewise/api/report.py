"""A campaign's report."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from votewise.api.overview import Overview, audit_notes, audit_rows
from votewise.api.pages import render_page
from votewise.campaign.engine import Engine
from votewise.core.plotting import COLOURS, literal, new_figure
from votewise.tables.read import PathLike
from votewise.tables.write import atomic_write, check_output

_PANEL = (4.8, 3.1)
_UNITS = {"Days": 86400, "Hours": 3600, "Minutes": 60, "Seconds": 1}
_MOST_WORKERS = 25
_LONGEST_NAME = 24


def write_report(campaign: Engine, name: str | None, path: PathLike) -> None:
    target = check_output(path, suffixes=[".html", ".htm"])
    with campaign.journal.lock:
        overview, audits = Overview.of(campaign, name), campaign.audits()
        decisions, workers, imports = campaign.decide(), campaign.workers(), campaign.imports()
    workers = workers.sort_values(["flagged", "excluded", "votes"], ascending=False, kind="stable")
    shown = workers.head(_MOST_WORKERS).sort_values("accuracy", ascending=False)
    page = render_page(
        "votewise.api",
        "campaign.html",
        title=Path(name.partition("?")[0]).name if name else "Campaign",
        written=datetime.now(UTC),
        overview=overview,
        status=overview.status,
        classes=_class_rows(decisions, overview),
        audits=[
            (
                audit,
                datetime.fromtimestamp(audit.drawn_at, UTC),
                audit_rows(audit),
                audit_notes(audit),
            )
            for audit in reversed(audits)
        ],
        workers=shown.to_dict("records"),
        by_models=int(decisions["model_votes"].sum()) if "model_votes" in decisions else 0,
        forecast=_forecast_plot(overview),
        spending=_spending_plot(imports, overview),
        confidence=_confidence_plot(decisions),
        accuracy=_accuracy_plot(shown.dropna(subset="accuracy")),
    )
    with atomic_write(target) as draft:
        draft.write_text(page, encoding="utf-8")


def _class_rows(decisions: pd.DataFrame, overview: Overview) -> list[dict[str, Any]]:
    rows = []
    for label in overview.spec.classes:
        own = decisions[decisions["label"] == label]
        rows.append(
            {
                "name": label,
                "count": len(own),
                "voted": int((own["votes"] > 0).sum()),
                "confidence": own["confidence"].mean(),
            }
        )
    return rows


def _panel(x: str, y: str, size: tuple[float, float] = _PANEL) -> Any:
    axes = new_figure(size=size).axes[0]
    axes.set(xlabel=x, ylabel=y)
    axes.locator_params(nbins=6)
    return axes


def _forecast_plot(overview: Overview) -> Any:
    axes = _panel("More votes", "Cost an item" if overview.spec.has_costs else "Error, %")
    votes, loss = np.array([(0, overview.status.expected_cost), *overview.status.forecast]).T
    axes.plot(votes, loss if overview.spec.has_costs else 100 * loss, marker="o")
    axes.set_ylim(bottom=0)
    return axes.figure


def _spending_plot(imports: pd.DataFrame, overview: Overview) -> Any:
    seconds = (imports["time"] - imports["time"].min()).dt.total_seconds().to_numpy()
    span = seconds.max(initial=0)
    unit = next((name for name, length in _UNITS.items() if span >= 3 * length), "Seconds")
    axes = _panel(f"{unit} since the first vote", "Spent on votes")
    spent = np.r_[0, imports["cost"].cumsum()]
    axes.step(np.r_[0, seconds / _UNITS[unit]], spent, where="post", label="spent")
    axes.axhline(overview.status.budget, color=COLOURS[-1], linestyle="--", label="budget")
    axes.set_ylim(bottom=0)
    axes.legend(frameon=False, loc="lower right")
    return axes.figure


def _confidence_plot(decisions: pd.DataFrame) -> Any:
    axes = _panel("Confidence, %", "Items")
    groups = {
        source: 100 * own["confidence"].clip(0, 1) for source, own in decisions.groupby("source")
    }
    least = min(np.floor(10 * decisions["confidence"].min()) * 10, 90)
    axes.hist([*groups.values()], np.linspace(least, 100, 21), stacked=True, label=[*groups])
    axes.legend(title="decided from", frameon=False)
    return axes.figure


def _accuracy_plot(workers: pd.DataFrame) -> Any:
    axes = _panel("Accuracy, %", "", (_PANEL[0], max(0.9 + 0.3 * len(workers), 2)))
    rows, colours = (
        -np.arange(len(workers)),
        [COLOURS[flag] for flag in workers["flagged"].tolist()],
    )
    axes.hlines(rows, 100 * workers["accuracy_low"], 100 * workers["accuracy_high"], colours)
    axes.scatter(100 * workers["accuracy"], rows, c=colours, zorder=3)
    axes.set_yticks(rows, [literal(str(name)[:_LONGEST_NAME]) for name in workers["worker"]])
    axes.set(xlim=(0, 100), ylim=(-max(len(workers), 1) + 0.4, 0.6))
    return axes.figure
