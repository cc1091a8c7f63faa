import json
from typing import TYPE_CHECKING

import click

from votewise.cli._campaign import campaign_argument

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign


@click.command("status")
@campaign_argument
@click.option("--json", "as_json", is_flag=True, help="Print it as JSON.")
def command(campaign: "Campaign", as_json: bool) -> None:
    """Say what was spent, what it bought, and what to do next."""
    from votewise.api.overview import Overview

    overview = Overview.of(campaign, campaign.location)
    if as_json:
        click.echo(json.dumps(overview.to_json()))
        return
    for name, text in overview.lines().items():
        click.echo(f"{name:<18}{text}")
