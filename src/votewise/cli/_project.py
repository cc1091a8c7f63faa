"""The options that `init` shares with `add` and `amend`."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from votewise.cli._campaign import FILE, tell_user
from votewise.core.errors import InputError
from votewise.core.wording import counted

if TYPE_CHECKING:
    import pandas as pd

    from votewise.api.campaign import Campaign
    from votewise.core.problem import Source

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400}
_UNITS = r"s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?"


def _together(*options: Callable[..., Any]) -> Callable[..., Any]:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _source(text: str) -> "Source":
    from votewise.core.problem import Source

    found = re.fullmatch(r"([^=]+)=([^,]+)(,\s*model)?", text.strip())
    if found:
        with suppress(ValueError):
            return Source(found[1].strip(), float(found[2]), "model" if found[3] else "people")
    raise ValueError(f"Write NAME=PRICE or NAME=PRICE,model, as in expert=0.5; not {text!r}.")


def _expiry(text: str) -> dict[str, float | None]:
    """A mapping, so that "never" differs from an option that was not given."""
    if text.lower() == "never":
        return {"expiry": None}
    found = re.fullmatch(rf"(\d*\.?\d+) ?({_UNITS})", text.strip().lower())
    if not found:
        raise ValueError(f"Write a time such as 30m, 12h, 7d or 2w, or never; not {text!r}.")
    return {"expiry": float(found[1]) * _SECONDS[found[2][0]]}


item_columns = _together(
    click.option("--item", metavar="COL", help="The items' column of ids."),
    click.option("--text", metavar="COLS", help="Their columns of text, as title,body."),
    click.option("--sheet", metavar="NAME", help="Their sheet of a workbook."),
    click.option("--encoding", metavar="NAME", help="If they are not Unicode or Windows-1252."),
)
knowledge = _together(
    click.option("--known", type=FILE, metavar="FILE", help="Labels that are known to be true."),
    click.option(
        "--controls", type=FILE, metavar="FILE", help="Known labels to test the workers with."
    ),
    click.option(
        "--workers-from", metavar="CAMPAIGN", help="Start from what it learned of its workers."
    ),
)
terms = _together(
    click.option("--price", type=float, help="Of one vote; the budget is then money."),
    click.option(
        "--source",
        "sources",
        type=_source,
        multiple=True,
        metavar="NAME=PRICE",
        help="A kind of voter; repeatable. Mark a language model as llm=0.001,model.",
    ),
    click.option("--instructions", metavar="TEXT", help="The question, as the workers see it."),
    click.option(
        "--expiry",
        type=_expiry,
        metavar="TIME",
        help="When an unanswered request is refunded: 12h, 7d (at first) or never.",
    ),
    click.option(
        "--control-share", type=float, help="Of a batch, for control questions; 0.1 at first."
    ),
)


def term_settings(options: dict[str, Any]) -> dict[str, Any]:
    """Those of the `terms` that are plain settings, and were given."""
    given = {n: options[n] for n in ("instructions", "control_share") if options[n] is not None}
    return given | (options["expiry"] or {})


def read_item_file(path: Path, options: dict[str, Any]) -> "pd.DataFrame":
    from votewise.platforms.items import read_items

    return read_items(path, **{n: options[n] for n in ("item", "text", "sheet", "encoding")})


def take_knowledge(campaign: "Campaign", options: dict[str, Any]) -> list[str]:
    """Apply the `knowledge` options, and say what each has done."""
    done = []
    for name, noun in (("known", "known label"), ("controls", "control question")):
        if options[name] is not None:
            campaign.declare(options[name], control=name == "controls")
            state = campaign.journal.current()
            count = len(state.controls if name == "controls" else state.known)
            if not count:
                raise InputError(f"{options[name]}: The file has no labels.")
            done.append(f"The campaign has {counted(count, noun)}.")
    if options["workers_from"] is not None:
        campaign.carry_workers(options["workers_from"])
        count = len(campaign.journal.current().past)
        done.append(f"The campaign knows the past of {counted(count, 'worker')}.")
    return done


def mention_answer_columns(items: "pd.DataFrame", campaign: "Campaign") -> None:
    for name in items.columns.difference(campaign.items().columns, sort=False):
        tell_user(
            f"Left out the items' {name} column, which gives answers away. To learn from them, "
            "pass the file as --known."
        )
