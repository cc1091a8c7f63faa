import math
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from votewise.cli._campaign import FILE
from votewise.cli._reading import class_names, reading_options, reading_summary

if TYPE_CHECKING:
    import pandas as pd

    from votewise.api.aggregation import Aggregation

_SURE = 0.9


@click.command("aggregate")
@click.argument("votes", nargs=-1, required=True, type=FILE)
@click.option("-o", "--output", type=FILE, metavar="FILE", help="For the labels.  [default: print]")
@click.option(
    "--method",
    default="auto",
    metavar="NAME",
    show_default=True,
    help="See: votewise list aggregators.",
)
@reading_options
@click.option("--classes", metavar="A,B", help="The classes, in order; other answers are refused.")
@click.option(
    "--unsure", metavar="ANSWER", help="An answer that is no class.  [default: can't tell]"
)
@click.option("--gold", type=FILE, metavar="FILE", help="The true labels of some items.")
@click.option("--items", type=FILE, metavar="FILE", help="Text or features, for a classifier.")
@click.option("--features", metavar="NAME", help="With --items: auto, tfidf or embeddings:MODEL.")
@click.option("--workers", type=FILE, metavar="FILE", help="For each worker's accuracy and flag.")
@click.option("--confusion", type=FILE, metavar="FILE", help="For each worker's confusion matrix.")
@click.option("--doubtful", type=FILE, metavar="FILE", help="For the items most worth a vote.")
@click.option("--max-iter", type=click.IntRange(1), help="Most sweeps of a fit.")
@click.option("--tol", type=click.FloatRange(0), help="Stop when no probability moves this much.")
def command(votes: tuple[Path, ...], reading: dict[str, Any], **options: Any) -> None:
    """Fuse votes that you already have into labels.

    VOTES are files or folders: plain tables, or the exports of crowd platforms. Files are written
    as CSV, TSV, Excel, Parquet, JSON or JSON Lines, by the ending of their names.
    """
    from votewise.api.aggregation import Aggregation
    from votewise.platforms.votes import load_votes, vote_files
    from votewise.tables.write import check_output, write_delimited, write_table

    options = {name: value for name, value in options.items() if value is not None}
    parts = {"output": "labels", **{name: name for name in ("workers", "confusion", "doubtful")}}
    paths = {part: options.pop(name) for name, part in parts.items() if name in options}
    inputs = [*vote_files(votes), *(options[name] for name in ("gold", "items") if name in options)]
    if len({check_output(path, inputs=inputs).resolve() for path in paths.values()}) < len(paths):
        raise click.UsageError("Two outputs have the same name. Give each a file of its own.")
    if "classes" in options:
        options["classes"] = class_names(options["classes"])

    loaded = load_votes(votes, **reading)
    click.echo(reading_summary(loaded), err=True)
    aggregation = Aggregation(loaded, **options)
    del loaded  # Ten million rows are worth giving back before the fit.
    # Every table is made before any is written, so that a refusal leaves no partial output.
    tables = {part: getattr(aggregation, part)() for part in {"labels", *paths}}
    click.echo(_findings(aggregation, tables), err=True)
    for part, path in paths.items():
        write_table(tables[part], path)
        click.echo(f"Wrote {path}.", err=True)
    if "labels" not in paths:
        write_delimited(tables["labels"], sys.stdout)


def _findings(aggregation: "Aggregation", tables: dict[str, "pd.DataFrame"]) -> str:
    labels, alpha = tables["labels"], aggregation.alpha
    lines = [f"Not counted: {uncounted}."] if (uncounted := str(aggregation.uncounted)) else []
    sizes = labels["label"].value_counts().reindex(aggregation.classes, fill_value=0)
    shown = [f"{name} {size:,}" for name, size in sizes.iloc[:12].items()]
    lines.append(f"Labels: {', '.join(shown)}{', ...' if len(sizes) > len(shown) else ''}.")
    unsure = (labels["confidence"] < _SURE).sum()
    lines.append(f"Under {_SURE:.0%} confidence: {unsure:,} of {len(labels):,}.")
    if not math.isnan(alpha):
        lines.append(f"Agreement (Krippendorff's alpha): {alpha:.3f}.")
    if "workers" in tables:
        flagged = tables["workers"]["flagged"]
        lines.append(f"Workers flagged as spam: {flagged.sum():,} of {len(flagged):,}.")
    return "\n".join(lines)
