import json
from pathlib import Path
from typing import Any

import click

from votewise.cli._settings import campaign_settings

_SHARE = click.FloatRange(0, 1)
_DECISIONS = {"ml": "ML only", "hybrid": "ML + crowd"}
_COLUMNS = {
    "accuracy": ("accuracy", ".1%"),
    "f1": ("F1", ".1%"),
    "f3": ("F3", ".1%"),
    "loss": ("loss", ".3f"),
    "calibration_error": ("calib. error", ".3f"),
}


@click.command("simulate")
@click.argument("data")
@click.option(
    "--protocol", default="strict", metavar="NAME", show_default=True, help="strict or paper."
)
@click.option("--budget", type=click.IntRange(0), help="Votes to buy.  [default: the protocol's]")
@click.option("--repeats", type=click.IntRange(1), default=1, show_default=True)
@campaign_settings
@click.option("--positive", metavar="CLASS", help="The class that F1 and --miss-cost are about.")
@click.option("--workers", type=click.IntRange(1), help="Simulate a crowd of this size.")
@click.option("--skill", type=_SHARE, help="Simulate a crowd with this mean accuracy.")
@click.option("--bias", type=_SHARE, help="Simulate a lean to the first class.")
@click.option("--spammers", type=_SHARE, help="Simulate this share of spammers.")
@click.option("--difficulty", type=_SHARE, help="Simulate items that leave workers guessing.")
@click.option("--accept-terms", is_flag=True, help="Accept the terms of a restricted dataset.")
@click.option("--plot", type=click.Path(path_type=Path), help="Save the learning curve here.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    data: str,
    protocol: str,
    budget: int | None,
    repeats: int,
    settings: dict[str, Any],
    positive: str | None,
    accept_terms: bool,
    plot: Path | None,
    as_json: bool,
    **crowd: Any,
) -> None:
    """Replay a campaign on data with known answers, and score it.

    DATA is a dataset's name (votewise list datasets), a pool folder, or a file in the CrowdData
    format. Its recorded votes answer the requests, unless an option asks for a simulated crowd.
    """
    from votewise.simulation.loading import load_dataset
    from votewise.simulation.plot import check_plot_path, save_learning_curves
    from votewise.simulation.study import simulate
    from votewise.simulation.synthetic import CrowdModel

    if plot:
        check_plot_path(plot)
    dataset = load_dataset(data, accept_terms)
    crowd = {name: value for name, value in crowd.items() if value is not None}
    study = simulate(
        dataset if positive is None else dataset.with_positive(positive),
        protocol=protocol,
        budget=budget,
        repeats=repeats,
        crowd=CrowdModel(**crowd) if crowd else None,
        progress=True,
        **settings,
    )
    summary = study.summary()
    click.echo(json.dumps(summary, indent=2) if as_json else _readable(summary))
    if plot:
        curves = {title: study.curve(name) for name, title in _DECISIONS.items()}
        save_learning_curves(curves, _heading(summary), plot)
        click.echo(f"The learning curve is in {plot}", err=True)


def _heading(summary: dict[str, Any]) -> str:
    return "{strategy} on {dataset}: {protocol} protocol, {crowd} votes".format(**summary)


def _readable(summary: dict[str, Any]) -> str:
    repeats, classes = len(summary["seeds"]), summary["classes"]
    lines = [
        _heading(summary),
        "{votes:,.0f} of {budget:,} votes bought; {training_size:,.0f} of {items:,} items "
        "have a label".format(**summary),
        "",
        (" " * 12 + "".join(f"{title:<16}" for title, _ in _COLUMNS.values())).rstrip(),
    ]
    for name, title in _DECISIONS.items():
        errors = summary[name]["standard_error"]
        cells = [
            format(summary[name][metric], style)
            + (f" ± {errors[metric]:{style}}" if errors else "")
            for metric, (_, style) in _COLUMNS.items()
        ]
        lines.append((f"{title:<12}" + "".join(f"{cell:<16}" for cell in cells)).rstrip())
    about = f"those of class {classes[1]}" if len(classes) == 2 else "means over the classes"
    lines += ["", f"F1 and F3 are {about}."]
    if repeats > 1:
        lines.append(f"Figures are means of {repeats} repeats, with their standard errors.")
    if summary["stopped_early"]:
        lines.append(f"Stopped early: {summary['stopped_early']}")
    return "\n".join(lines)
