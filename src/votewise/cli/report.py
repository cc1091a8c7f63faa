from pathlib import Path
from typing import TYPE_CHECKING

import click

from votewise.cli._campaign import FILE, campaign_argument, tell_user

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign


@click.command("report")
@campaign_argument
@click.option("-o", "--output", type=FILE, metavar="FILE", default="report.html", show_default=True)
def command(campaign: "Campaign", output: Path) -> None:
    """Write the status, the audits and the workers as one HTML page."""
    campaign.report(output)
    tell_user(f"Wrote {output}.")
