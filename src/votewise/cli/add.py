from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from votewise.cli import _project
from votewise.cli._campaign import FILE, campaign_argument, tell_user
from votewise.core.wording import amount, counted

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign


@click.command("add")
@campaign_argument
@click.option("--budget", type=float, help="More budget, in the campaign's unit.")
@click.option("--items", type=FILE, metavar="FILE", help="More items, with the same columns.")
@_project.knowledge
@_project.item_columns
def command(campaign: "Campaign", budget: float | None, items: Path | None, **options: Any) -> None:
    """Add budget, items or known labels to a campaign."""
    from votewise.tables.read import about

    table = None if items is None else _project.read_item_file(items, options)
    done = []
    with campaign.journal.writing():
        if budget is not None:
            campaign.add_budget(budget)
            done.append(
                f"The budget is now {amount(float(campaign.journal.current().budget.total))}."
            )
        if items is not None and table is not None:
            with about(items):
                campaign.add_items(table)
            campaign.note_image_folder(items)
            _project.mention_answer_columns(table, campaign)
            done.append(f"Added {counted(len(table), 'item')}.")
        done += _project.take_knowledge(campaign, options)
    if not done:
        raise click.UsageError("Say what to add, such as --budget 100 or --items more.csv.")
    click.echo("\n".join(done))
    if items is not None:
        tell_user("Computing the features of the larger pool.")
        campaign.prepare()
