"""A whole study from one call: run what is missing of a grid, and write its results and report."""

import sys
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from loky import cpu_count

from votewise.bench.grid import load_grid
from votewise.bench.plan import plan
from votewise.bench.reach import read_rivals
from votewise.bench.report import Chapter, write_report
from votewise.bench.results import Results, collect
from votewise.bench.runner import carry_out, saved_outcomes
from votewise.campaign.checks import whole_number
from votewise.core.errors import InputError, require


@dataclass(frozen=True, eq=False)
class Study:
    results: Results
    chapters: list[Chapter]
    report: Path


def run_grid(
    grid: str | PathLike[str],
    out: str | PathLike[str],
    *,
    quick: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    accept_terms: bool = False,
    rivals: str | PathLike[str] | None = None,
    report_only: bool = False,
    progress: bool = False,
    **overrides: Any,
) -> Study:
    """The keywords are the options of `votewise bench`; any other replaces that key of the grid."""
    require("matplotlib", "plot")
    workers = cpu_count() if workers is None else whole_number("workers", workers, 1)
    loaded = load_grid(grid, quick=quick, overrides=overrides)
    rivals = rivals or loaded.rivals
    curves = read_rivals(Path(rivals)) if rivals else None
    planned = plan(loaded, accept_terms)
    if curves is not None and not curves["dataset"].isin(planned.datasets).any():
        raise InputError(f"{rivals} has no curve for any of: {', '.join(planned.datasets)}.")
    if progress and planned.left_out:
        print(
            f"Left out, because their terms have not been accepted: {', '.join(planned.left_out)}. "
            f"{' '.join(set(planned.left_out.values()))} To accept them, add --accept-terms.",
            file=sys.stderr,
        )
    folder = Path(out).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    if not report_only:
        outcomes = carry_out(planned, folder, workers, scheduler, progress)
    elif not (outcomes := saved_outcomes(planned, folder)):
        raise InputError(f"No run of this grid has finished in {folder}, so there is no report.")
    results = collect(planned, outcomes)
    results.save(folder)
    return Study(results, write_report(results, curves, folder), folder / "report.html")
