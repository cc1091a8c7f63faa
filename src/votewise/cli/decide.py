from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from votewise.cli import _project
from votewise.cli._campaign import FILE, campaign_argument, put_table

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign


@click.command("decide")
@campaign_argument
@click.option("-o", "--output", type=FILE, metavar="FILE", help="A table.  [default: print]")
@click.option(
    "--audited", is_flag=True, help="The decisions as they stood when the latest audit was drawn."
)
@click.option("--with-contents", is_flag=True, help="Add the items' own columns.")
@click.option(
    "--items",
    type=FILE,
    metavar="FILE",
    help="Decide these new items instead, without adding them.",
)
@_project.item_columns
def command(
    campaign: "Campaign", output: Path | None, items: Path | None, audited: bool, **options: Any
) -> None:
    """Write every item's decision, with its confidence."""
    from votewise.api.sheet_guard import check_not_a_sheet

    if audited and items:
        raise click.UsageError("Give --audited or --items, not both.")
    if output is not None:
        check_not_a_sheet(campaign.journal, output, inputs=[items] if items else [])
    if items:
        contents = _project.read_item_file(items, options)
        decisions = campaign.predict(contents)
    else:
        decisions = campaign.audited_decisions() if audited else campaign.decide()
    if options["with_contents"]:
        contents = contents if items else campaign.items()
        own = contents.drop(columns="item")
        decisions = decisions.join(own.rename(columns={n: f"item's {n}" for n in decisions}))
    put_table(decisions, output)
