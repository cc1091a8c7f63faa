from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from votewise.cli import _project
from votewise.cli._campaign import FILE, campaign_name, remember, tell_user
from votewise.cli._reading import class_names, reading_summary
from votewise.cli._settings import campaign_settings
from votewise.core.errors import InputError
from votewise.core.wording import amount, counted

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign


@click.command("init")
@click.argument("campaign")
@click.option("--items", type=FILE, metavar="FILE", required=True, help="What is to be classified.")
@click.option("--classes", metavar="A,B", required=True, help="The classes, in order.")
@click.option("--budget", type=float, required=True, help="In votes, or in money with a price.")
@click.option(
    "--unsure", metavar="ANSWER", help="An answer that is no class.  [default: can't tell]"
)
@_project.terms
@click.option(
    "--votes",
    type=FILE,
    multiple=True,
    metavar="FILE",
    help="Votes that you already have, which cost no budget; repeatable.",
)
@_project.knowledge
@_project.item_columns
@campaign_settings
def command(campaign: str, settings: dict[str, Any], **options: Any) -> None:
    """Create a campaign. An existing one is never overwritten.

    CAMPAIGN is the path of a new SQLite file, which will hold everything, or a postgresql:// URL.
    """
    from votewise.api.campaign import Campaign
    from votewise.api.overview import Overview
    from votewise.store.ledger import check_vacant

    remember(campaign)
    check_vacant(campaign)
    items = _project.read_item_file(options["items"], options)
    classes = class_names(options["classes"])
    budget = int(options["budget"]) if options["budget"].is_integer() else options["budget"]
    # It is put together in memory, so that a fault in any of the files leaves nothing behind.
    draft = Campaign(items, classes, budget, **settings, **_settings(options))
    draft.note_image_folder(options["items"])
    _project.mention_answer_columns(items, draft)
    done = _project.take_knowledge(draft, options)
    if options["votes"]:
        done.append(_take_votes(draft, options["votes"]))
    tell_user(f"Computing the features of {counted(len(items), 'item')}.")
    draft.prepare()
    overview = Overview.of(draft, campaign_name())
    draft.save(campaign)
    click.echo(
        f"Created {campaign_name()}, with {counted(len(items), 'item')} and a budget of "
        f"{amount(budget)}."
    )
    for line in done:
        click.echo(line)
    tell_user(f"Next: {overview.next_command()}")


def _settings(options: dict[str, Any]) -> dict[str, Any]:
    from votewise.core.problem import Source

    settings, sources = _project.term_settings(options), list(options["sources"])
    if options["price"] is not None:
        sources.insert(0, Source("crowd", options["price"]))
    if sources:
        settings["sources"] = sources
    if options["unsure"] is not None:
        settings["unsure"] = options["unsure"]
    return settings


def _take_votes(draft: "Campaign", paths: tuple[Path, ...]) -> str:
    from votewise.api.vote_files import VoteFiles

    try:
        files = VoteFiles(paths)
    except InputError as error:
        raise InputError(
            f"{error}\nThose options belong to `tell`: create the campaign without --votes, and "
            "tell it the file with --price 0."
            if " --" in str(error)
            else str(error)
        ) from error
    tell_user(reading_summary(files.loaded))
    return f"Existing votes: {files.tell(draft, price=0)}."
