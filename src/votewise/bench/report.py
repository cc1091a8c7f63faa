"""The report of a grid: one HTML file, and each of its tables as CSV, Markdown and LaTeX."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from votewise.api.pages import render_page
from votewise.bench.comparison import comparison_tables
from votewise.bench.figures import Plot, calibration_plot, section_plots
from votewise.bench.paper_figures import paper_figures
from votewise.bench.paper_tables import paper_tables
from votewise.bench.reach import reach_tables
from votewise.bench.results import Results
from votewise.bench.section import sections
from votewise.bench.table import Table, slug
from votewise.core.wording import counted
from votewise.simulation.loading import listing
from votewise.tables.write import atomic_write

_PAPER = (
    "Values in brackets are those printed in: Sayin, Krivosheev, Yang, Passerini and Casati, A "
    "review and experimental analysis of active learning over crowdsourced data, 2021 (CC BY 4.0). "
    "R is random, UC uncertainty, C certainty, BC block-certainty, Q quire, LAL-R lal-random, "
    "LAL-I lal-iterative and MinExp min-exp-error. ML is the classifier alone; ML+C lets the votes "
    "decide the items that have any."
)


@dataclass(frozen=True)
class Chapter:
    """Tables are listed by the name of their files. `plots` come before them, `closing` after."""

    title: str
    description: str
    plots: list[Plot]
    tables: dict[str, Table]
    closing: list[Plot]


def write_report(results: Results, rivals: pd.DataFrame | None, folder: Path) -> list[Chapter]:
    chapters = list(_chapters(results, rivals))
    (folder / "tables").mkdir(exist_ok=True)
    for chapter in chapters:
        for name, table in chapter.tables.items():
            table.save(folder / "tables", name)
    planned, finished = results.plan, results.runs[results.runs["error"].isna()]
    page = render_page(
        "votewise.bench",
        "report.html",
        plan=planned,
        chapters=chapters,
        finished=len(finished),
        waiting=len(planned.jobs) - len(results.runs),
        repeats=finished["seed"].nunique(),
        cpu_minutes=finished["cpu_seconds"].sum() / 60,
        versions=finished["versions"].unique().tolist(),
        failures=failures(results),
        credits=[entry for entry in listing() if entry["name"] in planned.datasets],
    )
    with atomic_write(folder / "report.html") as draft:
        draft.write_text(page, encoding="utf-8")
    return chapters


def failures(results: Results) -> list[str]:
    """One line for each distinct way in which runs failed."""
    failed = results.failed
    failed = failed.assign(method=failed["strategy"].fillna(failed["aggregator"]))
    return [
        f"{method} on {dataset}, {counted(len(runs), 'run')}: {error}"
        for (method, dataset, error), runs in failed.groupby(
            ["method", "dataset", "error"], sort=False
        )
    ]


def _chapters(results: Results, rivals: pd.DataFrame | None) -> Iterator[Chapter]:
    if results.plan.grid.paper_tables:
        figures = list(paper_figures(results.plan.datasets))
        yield Chapter("Beside the paper", _PAPER, [], dict(paper_tables(results)), figures)
    taken: set[str] = set()
    for place, section in enumerate(sections(results), start=1):
        name = slug(section.part.name)
        name = f"{name}-{place}" if name in taken else name
        taken.add(name)
        tables = dict(comparison_tables(section))
        if section.has_curves:
            tables |= dict(reach_tables(section, rivals))
        yield Chapter(
            section.part.name,
            section.part.description,
            list(section_plots(section, rivals)),
            {f"{name}-{kind}": table for kind, table in tables.items()},
            [calibration_plot(section)],
        )
