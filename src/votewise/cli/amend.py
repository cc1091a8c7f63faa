from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from votewise.cli import _project
from votewise.cli._campaign import campaign_argument
from votewise.core.wording import amount, counted

if TYPE_CHECKING:
    from votewise.api.campaign import Campaign

_LIMITS = ("max_votes", "target_error", "target_cost")


def _many(name: str, metavar: str, text: str) -> Any:
    return click.option(name, nargs=len(metavar.split()), multiple=True, metavar=metavar, help=text)


def _limit(name: str, number: type, text: str) -> Any:
    """Its value is a mapping, so that "none" differs from an option that was not given."""

    def setting(typed: str) -> dict[str, Any]:
        try:
            return {name: None if typed.lower() == "none" else number(typed)}
        except ValueError:
            kind = "a whole number" if number is int else "a number"
            raise ValueError(f"Write {kind}, or none to lift it; not {typed!r}.") from None

    return click.option(f"--{name.replace('_', '-')}", type=setting, metavar="N|none", help=text)


@click.command("amend")
@campaign_argument
@_many("--correct", "ITEM WORKER LABEL", "Replace a vote's answer.")
@_many("--retract", "ITEM WORKER", "Take back a vote, and refund it.")
@_many("--exclude", "WORKER", "Leave out their votes, and ask them no more.")
@_many("--include", "WORKER", "Reverse --exclude.")
@_many("--retire", "ITEM", "Never ask about it again.")
@click.option("--release", is_flag=True, help="Give up all open requests, and refund them.")
@click.option("--features", metavar="NAME", help="Other features, such as tfidf.")
@_project.terms
@_limit("max_votes", int, "Most votes on one item.")
@_limit("target_error", float, "Stop at this expected error.")
@_limit("target_cost", float, "Stop at this expected cost an item.")
def command(campaign: "Campaign", **options: Any) -> None:
    """Correct votes, exclude workers, or change a campaign's terms.

    Options for votes, workers and items can be repeated. All the changes are made, or none. A new
    price holds for future votes.
    """
    if options["features"] is not None:
        campaign.try_features(options["features"])
    with campaign.journal.writing():
        done = _amend_votes(campaign, options) + _amend_terms(campaign, options)
    if not done:
        raise click.UsageError("Say what to amend, such as --exclude bob. See --help.")
    click.echo("\n".join(done))


def _amend_votes(campaign: "Campaign", options: dict[str, Any]) -> list[str]:
    for vote in options["correct"]:
        campaign.correct(*vote)
    for vote in options["retract"]:
        campaign.retract(*vote)
    for name in ("exclude", "include", "retire"):
        if options[name]:
            getattr(campaign, name)(options[name])
    said = {
        "correct": ("Corrected", "vote"),
        "retract": ("Retracted", "vote"),
        "exclude": ("Excluded", "worker"),
        "include": ("Included", "worker"),
        "retire": ("Retired", "item"),
    }
    done = [
        f"{verb} {counted(len(options[n]), noun)}."
        for n, (verb, noun) in said.items()
        if options[n]
    ]
    if options["release"]:
        done.append(f"Released {counted(campaign.release(campaign.pending()), 'request')}.")
    return done


def _amend_terms(campaign: "Campaign", options: dict[str, Any]) -> list[str]:
    done, sources = [], list(options["sources"])
    if options["price"] is not None:
        if len(campaign.spec.sources) > 1:
            raise click.UsageError("The campaign has several sources: use --source NAME=PRICE.")
        sources.insert(0, replace(campaign.spec.sources[0], price=options["price"]))
    for source in sources:
        campaign.set_source(source)
        done.append(f"A vote from {source.name} now costs {amount(source.price)}.")
    settings = _project.term_settings(options)
    for name in _LIMITS:
        settings |= options[name] or {}
    if options["features"] is not None:
        settings["features"] = options["features"]
    if settings:
        campaign.configure(**settings)
        done.append(f"Changed: {', '.join(settings).replace('_', ' ')}.")
    return done
