from pathlib import Path
from typing import Any

import click


@click.command("bench")
@click.argument("grid")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder for results and report.",
)
@click.option("--quick", is_flag=True, help="A small form of the grid, to see that it works.")
@click.option("--repeats", type=click.IntRange(1), help="In place of the grid's.")
@click.option(
    "--dataset",
    "datasets",
    metavar="DATA",
    multiple=True,
    help="In place of the grid's; repeat for more. A folder of pools stands for all of them.",
)
@click.option(
    "--rivals", type=click.Path(dir_okay=False), help="Error curves to measure savings against."
)
@click.option(
    "--workers", type=click.IntRange(1), help="Processes to run in.  [default: one a core]"
)
@click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, as tcp://HOST:8786."
)
@click.option("--accept-terms", is_flag=True, help="Accept the terms of restricted datasets.")
@click.option(
    "--report-only", is_flag=True, help="Run nothing; report on the runs that have finished."
)
def command(
    grid: str, out: Path, repeats: int | None, datasets: tuple[str, ...], **options: Any
) -> None:
    """Run a grid of simulations, and write a report.

    GRID is a TOML file, or a preset: paper (the study of Sayin et al. 2021), pools (what auto
    saves), noise (sweeps on simulated crowds) or aggregators. Runs are saved as they finish, so
    the same command goes on where it was stopped.
    """
    from votewise.bench.report import failures
    from votewise.bench.study import run_grid
    from votewise.simulation.loading import names

    if repeats:
        options["repeats"] = repeats
    if datasets:
        # A path in a grid file starts from the file's folder, but these start from here.
        here = [
            d if d in names() or not Path(d).exists() else str(Path(d).resolve()) for d in datasets
        ]
        options["datasets"] = here
    try:
        study = run_grid(grid, out, progress=True, **options)
    except KeyboardInterrupt:
        click.echo(
            f"\nStopped. Finished runs are kept in {out}; the same command goes on.", err=True
        )
        raise SystemExit(130) from None
    results = study.results
    for chapter in study.chapters:
        for name, table in chapter.tables.items():
            if name.endswith(("-ranks", "-savings")):
                click.echo(f"{chapter.title}: {table.title.lower()}\n{table.plain()}\n")
    done = len(results.runs) - len(results.failed)
    click.echo(
        f"{done:,} of {len(results.plan.jobs):,} runs finished. The report is {study.report}"
    )
    if failed := failures(results):
        raise click.ClickException("\n  ".join(["Some runs failed:", *failed]))
