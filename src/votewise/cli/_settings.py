"""The options that set up a campaign, real or simulated."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

_OPTIONS = [
    click.option("--strategy", metavar="NAME", help="What to ask next.  [default: auto]"),
    click.option(
        "--strategy-options", metavar="JSON", help="The strategy's own options, as a JSON object."
    ),
    click.option("--classifier", metavar="NAME", help="See: votewise list classifiers."),
    click.option("--aggregator", metavar="NAME", help="See: votewise list aggregators."),
    click.option(
        "--features",
        metavar="NAME",
        help="auto, tfidf (needs no network), paper, or embeddings:MODEL_OR_FOLDER.",
    ),
    click.option(
        "--max-votes", type=click.IntRange(1), help="Most votes on one item.  [default: no limit]"
    ),
    click.option(
        "--miss-cost",
        type=click.FloatRange(0),
        help="With two classes: missing the second costs this many false alarms.",
    ),
    click.option(
        "--cost", metavar="ROWS", help="A cost for each true and decided class, as '0,1;10,0'."
    ),
    click.option(
        "--target-error", type=click.FloatRange(0, 1), help="Stop at this expected error, as 0.05."
    ),
    click.option(
        "--target-cost", type=click.FloatRange(0), help="Stop at this expected cost an item."
    ),
    click.option("--seed", type=click.IntRange(0), default=0, show_default=True),
]
_PASSED_ON = (
    "strategy",
    "classifier",
    "aggregator",
    "features",
    "max_votes",
    "target_error",
    "target_cost",
    "seed",
)


def campaign_settings(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand those that were given to the command as one `settings`."""

    @wraps(command)
    def with_settings(**options: Any) -> None:
        settings = {name: options.pop(name) for name in _PASSED_ON}
        settings["cost"] = _cost(options.pop("cost"), options.pop("miss_cost"))
        settings["strategy_options"] = _json_object(options.pop("strategy_options"))
        command(settings={k: v for k, v in settings.items() if v is not None}, **options)

    for option in reversed(_OPTIONS):
        option(with_settings)
    return with_settings


def _cost(rows: str | None, miss: float | None) -> list[list[float]] | None:
    if rows is None:
        return None if miss is None else [[0, 1], [miss, 0]]
    if miss is not None:
        raise click.UsageError("Give --cost or --miss-cost, not both.")
    try:
        return [[float(cell) for cell in row.split(",")] for row in rows.split(";")]
    except ValueError:
        raise click.UsageError(f"--cost takes numbers such as '0,1;10,0', not {rows!r}.") from None


def _json_object(text: str | None) -> dict[str, Any] | None:
    if text is None:
        return None
    try:
        return {**json.loads(text)}
    except (TypeError, ValueError):
        raise click.UsageError(f"--strategy-options takes a JSON object, not {text!r}.") from None
