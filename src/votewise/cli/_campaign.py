"""The CAMPAIGN argument of the commands that work on a live campaign."""

import shlex
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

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
    return shlex.join(["votewise", verb, campaign_name(), *map(str, arguments)])
