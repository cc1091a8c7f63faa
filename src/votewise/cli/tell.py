import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from votewise.cli._campaign import FILE, campaign_argument, command_line, tell_user
from votewise.cli._reading import reading_options, reading_summary

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign
    from votewise.campaign.receipt import Receipt

_LOOKALIKES_NAMED = 5


@click.command("tell")
@campaign_argument
@click.argument("files", nargs=-1, required=True, type=FILE)
@click.option("--dry-run", is_flag=True, help="Print the receipt, and store nothing.")
@click.option("--skip-refused", is_flag=True, help="Store the good rows even if some are refused.")
@click.option("--source", metavar="NAME", help="Whose votes these are, and so what they cost.")
@click.option("--price", type=float, help="Of each of these votes; 0 if paid for elsewhere.")
@click.option("--json", "as_json", is_flag=True, help="Print the receipt as JSON.")
@reading_options
def command(
    campaign: "Campaign",
    files: tuple[Path, ...],
    reading: dict[str, Any],
    as_json: bool,
    **options: Any,
) -> None:
    """Store the votes in filled-in sheets or a platform's exports.

    FILES may be late, partial or told before: only new votes count. If any row is refused, none
    is stored.
    """
    from votewise.api.vote_files import VoteFiles
    from votewise.campaign.receipt import RefusedVotesError
    from votewise.tables.names import listing

    votes = VoteFiles(files, **reading)
    tell_user(reading_summary(votes.loaded))
    for names in votes.lookalikes(campaign)[:_LOOKALIKES_NAMED]:
        tell_user(
            f"{' and '.join(map(repr, names))} count as different workers. If they are one person, "
            "undo the import, and spell the name in one way."
        )
    if added := votes.passed_over(campaign):
        tell_user(
            f"Columns not read: {listing(added)}. If they hold votes, name them with --label."
        )
    try:
        receipt = votes.tell(campaign, **options)
    except RefusedVotesError as error:
        if as_json:
            click.echo(_json(error.receipt))
        raise click.ClickException(f"{error}\nOr store the rest with --skip-refused.") from error
    click.echo(_json(receipt) if as_json else str(receipt))
    if options["dry_run"]:
        tell_user("This was a dry run: nothing was stored.")
        if receipt.refused and not options["skip_refused"]:
            raise click.exceptions.Exit(1)
    elif receipt.number is not None:
        tell_user(f"Stored as import {receipt.number}. Next: {command_line('status')}")
    if receipt.conflicting:
        correct = command_line("amend", "--correct", "ITEM", "WORKER", "LABEL")
        tell_user(f"To change a stored answer, undo its import and tell again, or: {correct}")


def _json(receipt: "Receipt") -> str:
    return json.dumps(asdict(receipt) | {"refused": [row._asdict() for row in receipt.refused]})
