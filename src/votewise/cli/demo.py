from pathlib import Path

import click

_BUDGET = 900
_STRATEGIES = {"auto": "votewise (auto)", "one-each": "one vote on each item in turn"}


@click.command("demo")
@click.option(
    "-o",
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="votewise-demo",
    show_default=True,
    help="The folder for the decisions and the plot.",
)
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True)
def command(out: Path, seed: int) -> None:
    """Classify handwritten digits with a simulated crowd. Needs no network."""
    from votewise.core.errors import MissingExtraError
    from votewise.simulation.loading import DIGITS, load_dataset
    from votewise.simulation.plot import save_learning_curves
    from votewise.simulation.study import simulate
    from votewise.simulation.synthetic import CrowdModel
    from votewise.tables.write import write_table

    out.mkdir(parents=True, exist_ok=True)
    digits, crowd = load_dataset(DIGITS), CrowdModel(spammers=0.2)
    click.echo(
        f"{len(digits):,} handwritten digits, a budget of {_BUDGET} votes, and a simulated crowd: "
        f"{crowd.workers} workers, {crowd.skill:.0%} right, but {crowd.spammers:.0%} of them spam."
    )
    studies = {
        title: simulate(
            digits, strategy=strategy, budget=_BUDGET, crowd=crowd, seed=seed, progress=True
        )
        for strategy, title in _STRATEGIES.items()
    }
    for title, study in studies.items():
        result = study.summary()
        accuracy, votes = result["hybrid"]["accuracy"], result["votes"]
        click.echo(f"  {title:<32}{accuracy:.1%} right after {votes:.0f} votes")

    campaign = studies[_STRATEGIES["auto"]].last.campaign
    click.echo(f"votewise flagged {campaign.workers()['flagged'].sum()} workers as spammers.")
    write_table(campaign.decide().assign(item=digits.items["item"]), out / "decisions.csv")
    click.echo(f"Decisions: {out / 'decisions.csv'}")
    try:
        curves = {title: study.curve("hybrid") for title, study in studies.items()}
        save_learning_curves(curves, "Digits, with a simulated crowd", out / "learning-curve.png")
        click.echo(f"Plot:      {out / 'learning-curve.png'}")
    except MissingExtraError as error:
        click.echo(f"No plot was drawn. {error}", err=True)
