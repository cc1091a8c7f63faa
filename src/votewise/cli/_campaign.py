"""What the commands on a live campaign share, starting with their CAMPAIGN argument."""

import sys
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    import pandas as pd

FILE = click.Path(path_type=Path)
_LOCATION = "votewise.campaign"


def campaign_argument(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the argument. The command gets the open `Campaign` as `campaign`, closed afterwards."""

    @wraps(command)
    def opened(*args: Any, campaign: str, **options: Any) -> Any:
        from votewise.api.campaign import Campaign

        remember(campaign)
        with Campaign.open(campaign) as live:
            return command(*args, campaign=live, **options)

    return click.argument("campaign")(opened)


def remember(location: str) -> None:
    click.get_current_context().meta[_LOCATION] = location


def campaign_name() -> str:
    """The argument as it may be printed: a URL loses its password."""
    from votewise.store.address import Address

    return str(Address.of(click.get_current_context().meta[_LOCATION]))


def command_line(verb: str, *arguments: object) -> str:
    """A command on this campaign, for the user to run next."""
    from votewise.api.overview import command_text

    return command_text(verb, campaign_name(), *arguments)


def tell_user(message: str) -> None:
    click.echo(message, err=True)


def put_table(table: "pd.DataFrame", output: Path | None) -> None:
    """Write the table to a file, or else to standard output."""
    from votewise.tables.write import write_delimited, write_table

    if output is None:
        write_delimited(table, sys.stdout)
    else:
        write_table(table, output)
        tell_user(f"Wrote {output}.")
