import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from votewise.cli._campaign import FILE, campaign_argument, command_line, tell_user
from votewise.core.wording import counted

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign
    from votewise.campaign.audit.audit import Audit


@click.command("audit")
@campaign_argument
@click.argument("labels", required=False, type=FILE)
@click.option("-n", type=click.IntRange(1), help="The size of a new sample.  [default: 200]")
@click.option(
    "-o", "--output", type=FILE, metavar="FILE", help="For the items to label.  [default: print]"
)
@click.option("--new", is_flag=True, help="Draw another sample, of the decisions as they are now.")
@click.option("--number", type=int, help="Of an earlier audit to work on.  [default: the latest]")
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def command(
    campaign: "Campaign",
    labels: Path | None,
    n: int | None,
    output: Path | None,
    new: bool,
    number: int | None,
    as_json: bool,
) -> None:
    """Measure the decisions against a trusted person's labels.

    The first call draws a random sample and writes it as a sheet. Have its gold column filled in,
    and pass it as LABELS, to get 95% intervals that hold even where the model is wrong.
    """
    from votewise.api.overview import audit_json
    from votewise.api.sheet_guard import check_replaceable
    from votewise.api.vote_files import write_audit_sheet

    if (labels or number is not None) and (new or n):
        raise click.UsageError("-n and --new draw a sample, so they take no LABELS or --number.")
    if output and not labels:
        check_replaceable(campaign.journal, output)
    if labels or number is not None:
        audit = campaign.tell_audit(labels or [], number)
    else:
        audit = _current(campaign, n, new)
    untouched = len(audit.waiting) == len(audit.items)
    if audit.waiting and (output or (untouched and not (as_json or labels))):
        write_audit_sheet(campaign, audit, output or sys.stdout)
        tell_user(
            f"Audit {audit.number} needs the true class of {counted(len(audit.waiting), 'item')}. "
            f"Have the gold column filled in. Then: {command_line('audit', output or 'FILE')}"
        )
    elif output:
        tell_user(f"Audit {audit.number} is complete, so there is no sheet. --new draws another.")
    elif untouched and labels:
        tell_user(f"{labels} has no labels yet. Have its gold column filled in.")
    if as_json:
        click.echo(json.dumps(audit_json(audit)))
    elif not untouched:
        _show(audit)


def _current(campaign: "Campaign", n: int | None, new: bool) -> "Audit":
    latest = next(reversed(campaign.audits()), None)
    if latest is None or new:
        return campaign.draw_audit() if n is None else campaign.draw_audit(n)
    if n is not None and min(n, latest.pool) != len(latest.items):
        raise click.UsageError(
            f"Audit {latest.number} has {counted(len(latest.items), 'item')}. "
            "Add --new to draw another sample."
        )
    return latest


def _show(audit: "Audit") -> None:
    from votewise.api.overview import audit_notes, audit_rows

    click.echo(
        f"Audit {audit.number}: a sample of {len(audit.items):,} of {audit.pool:,} decisions"
    )
    rows = audit_rows(audit)
    width = max(len(row[0]) for row in rows)
    click.echo(f"{'':<{width}}  estimate  95% interval")
    for name, estimate, low, high in rows:
        click.echo(f"{name:<{width}}  {estimate:>8}  {low} to {high}")
    for note in audit_notes(audit):
        click.echo(note)
