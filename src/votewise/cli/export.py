from pathlib import Path
from typing import TYPE_CHECKING

import click

from votewise.cli._campaign import campaign_argument, put_table, tell_user

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign


@click.command("export")
@campaign_argument
@click.argument(
    "what", type=click.Choice(["votes", "workers", "imports", "campaign"]), default="votes"
)
@click.option("-o", "--output", metavar="FILE", help="Where it goes.  [default: print]")
def command(campaign: "Campaign", what: str, output: str | None) -> None:
    """Write all votes in the CrowdData format, or another part.

    `campaign` makes a whole copy, in a new SQLite file or under a postgresql:// URL. That is safe
    while others are voting.
    """
    from votewise.api.sheet_guard import check_not_a_sheet

    if what == "campaign":
        if output is None:
            raise click.UsageError("Say where the copy goes, such as -o backup.db.")
        campaign.save(output)
        tell_user("Copied the campaign.")
        return
    if output is not None:
        check_not_a_sheet(campaign.journal, output)
    tables = {
        "votes": campaign.crowd_data,
        "workers": campaign.workers,
        "imports": campaign.imports,
    }
    put_table(tables[what](), None if output is None else Path(output))
