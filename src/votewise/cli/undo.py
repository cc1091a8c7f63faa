from typing import TYPE_CHECKING

import click

from votewise.cli._campaign import campaign_argument, command_line, tell_user
from votewise.core.wording import amount, counted

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign

_LISTED = 20


@click.command("undo")
@campaign_argument
@click.argument("number", type=int, required=False)
def command(campaign: "Campaign", number: int | None) -> None:
    """Take back an import: remove and refund its votes.

    NUMBER is on the receipt from `tell`. Without it, the imports are listed and nothing changes.
    """
    imports = campaign.imports()
    if number is not None:
        campaign.undo(number)
        own = imports[imports["number"] == number]
        votes, cost = counted(own["votes"].sum(), "vote"), amount(own["cost"].sum())
        click.echo(f"Undid import {number}: removed {votes}, and refunded {cost}.")
        return
    if imports.empty:
        click.echo("There are no imports.")
        return
    # The voting page and the connectors make thousands, which would crowd out the files.
    listed = imports.groupby("note").tail(_LISTED // 4).tail(_LISTED)
    click.echo(listed.to_string(index=False))
    if len(listed) < len(imports):
        tell_user(f"For all {len(imports):,}: {command_line('export', 'imports')}")
    tell_user(f"Nothing has changed. To take one back: {command_line('undo', 'NUMBER')}")
