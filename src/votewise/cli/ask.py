import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from votewise.cli._campaign import FILE, campaign_argument, command_line, tell_user
from votewise.core.wording import counted

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign

_DEFAULT_SIZE = 50


@click.command("ask")
@campaign_argument
@click.option("-n", type=click.IntRange(1), help=f"How many votes.  [default: {_DEFAULT_SIZE}]")
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="Such as batch.xlsx.  [default: print]"
)
@click.option("--workers", metavar="A,B", help="Share out the rows among these people.")
@click.option("--source", metavar="NAME", help="Ask only this source.  [default: all people]")
@click.option(
    "--for",
    "platform",
    metavar="PLATFORM",
    help="Write an upload: label-studio, mturk, prodigy or toloka.",
)
@click.option("--again", is_flag=True, help="Write the open requests again, and make no new ones.")
def command(
    campaign: "Campaign",
    n: int | None,
    output: Path | None,
    workers: str | None,
    source: str | None,
    platform: str | None,
    again: bool,
) -> None:
    """Choose the votes to buy next, and write them as a sheet to fill in.

    Their price is set aside until they are answered or expire. A file that may hold answers which
    the campaign lacks is never overwritten.
    """
    if again and n is not None:
        raise click.UsageError("--again writes all the open requests, so it takes no -n.")
    team = (
        None if workers is None else [name for name in map(str.strip, workers.split(",")) if name]
    )
    if team == []:
        raise click.UsageError("--workers takes names, such as ann,bob.")
    size = None if again else n or _DEFAULT_SIZE
    batch = campaign.write_batch(
        output or sys.stdout, size, platform=platform, source=source, workers=team
    )
    if batch:
        tell_user(f"Wrote {counted(len(batch), 'request')}{f' to {output}' if output else ''}.")
    else:
        tell_user("There are no open requests to write." if again else "Made no requests.")
    if batch.reason:
        tell_user(batch.reason)
    if not again and (earlier := len(campaign.pending()) - len(batch)) > 0:
        tell_user(f"Still open from before: {counted(earlier, 'request')}. --again writes them.")
    if batch:
        answers = ", ".join(map(str, campaign.spec.choices))
        how = f"Have the label column filled in ({answers}){'' if team else ', and the worker'}"
        named = ["--source", source] if source else []
        told = command_line("tell", output if output and not platform else "FILE", *named)
        tell_user(f"{'Upload it, and download the results' if platform else how}. Then: {told}")
