import signal
from pathlib import Path
from typing import Any

import click

from votewise.cli._campaign import campaign_argument, campaign_name, command_line, tell_user

_MONEY = click.FloatRange(0)
_COUNT = click.IntRange(1)
_MODEL_OPTIONS = (
    "model",
    "price",
    "input_price",
    "output_price",
    "max_spend",
    "prompt",
    "concurrency",
    "timeout",
    "max_tokens",
    "key_env",
)
_TEAM_OPTIONS = ("project", "annotators")


@click.command("run")
@campaign_argument
@click.option("--llm", metavar="URL", help="An OpenAI-compatible endpoint; most end in /v1.")
@click.option("--model", metavar="NAME", help="The model, as that endpoint names it.")
@click.option("--price", type=_MONEY, help="What one answer of the model costs.")
@click.option("--input-price", type=_MONEY, help="What a million tokens in cost.")
@click.option("--output-price", type=_MONEY, help="What a million tokens out cost.")
@click.option("--max-spend", type=_MONEY, help="The most for this model, over all runs.")
@click.option(
    "--prompt",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text file of instructions for the model.  [default: the campaign's]",
)
@click.option("--concurrency", type=_COUNT, help="Most calls at once.  [default: 4]")
@click.option("--timeout", type=click.FloatRange(0), help="Seconds for a call.  [default: 120]")
@click.option("--max-tokens", type=_COUNT, help="Most tokens in an answer.  [default: 512]")
@click.option(
    "--key-env", metavar="NAME", help="The variable with its key.  [default: OPENAI_API_KEY]"
)
@click.option(
    "--label-studio", metavar="URL", help="A Label Studio; LABEL_STUDIO_API_KEY holds your token."
)
@click.option("--project", metavar="NUMBER|new", help="[default: the campaign's, or a new one]")
@click.option("--annotators", type=_COUNT, help="How many people vote.  [default: every account]")
@click.option(
    "--poll",
    type=click.FloatRange(0.1),
    default=10,
    show_default=True,
    help="Seconds between looks for annotations.",
)
@click.option("--once", is_flag=True, help="Collect and send, but do not wait for people.")
@click.option("--source", "sources", multiple=True, help="The campaign's source that this is.")
@click.option("--column", "columns", multiple=True, help="A column to show.  [default: text]")
@click.option("--batch", type=_COUNT, help="Requests a round.  [default: a twentieth of all]")
def command(campaign: Any, poll: float, once: bool, **options: Any) -> None:
    """Buy votes from a language model or from Label Studio until the campaign stops."""
    from votewise.api.running import run
    from votewise.core.wording import amount, counted, percent

    services = _services(campaign, options)
    # A service manager's stop, like Ctrl-C, must let paid answers be stored.
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        reasons = run(campaign, *services, poll=poll, wait=not once, report=tell_user)
    except KeyboardInterrupt:
        tell_user("Stopped. Every vote is stored, and the same command carries on.")
        raise SystemExit(130) from None
    finally:
        signal.signal(signal.SIGTERM, earlier)
    status = campaign.status()
    click.echo("\n".join(reasons))
    click.echo(
        f"{counted(status.votes, 'vote')}; {amount(status.spent)} of {amount(status.budget)} "
        f"spent; expected error {percent(status.expected_error)}."
    )
    click.echo(f"For the decisions: {command_line('decide', '-o', 'decisions.csv')}")


def _services(campaign: Any, options: dict[str, Any]) -> list[Any]:
    from votewise.platforms.label_studio.connector import LabelStudio
    from votewise.platforms.language_model.connector import LanguageModel

    model_url, team_url = options["llm"], options["label_studio"]
    if model_url is None and team_url is None:
        raise click.UsageError("Give --llm URL --model NAME, or --label-studio URL.")
    model = _given(options, _MODEL_OPTIONS, "llm")
    team = _given(options, _TEAM_OPTIONS, "label_studio")
    people = campaign.spec.people
    for name in options["sources"]:
        is_team = model_url is None or (team_url is not None and name in people)
        (team if is_team else model)["source"] = name
    shared = {"columns": options["columns"], "batch": options["batch"]}

    services: list[Any] = []
    if model_url is not None:
        if "model" not in model:
            raise click.UsageError("--llm needs --model NAME.")
        if "prompt" in model:
            model["instructions"] = _instructions(model.pop("prompt"))
        services.append(LanguageModel(model_url, **model, **shared))
    if team_url is not None:
        if team.get("project", "").isdecimal():
            team["project"] = int(team["project"])
        title = f"votewise: {Path(campaign_name()).stem}"
        services.append(LabelStudio(team_url, title=title, **team, **shared))
    return services


def _given(options: dict[str, Any], names: tuple[str, ...], service: str) -> dict[str, Any]:
    given = {name: options[name] for name in names if options[name] is not None}
    if given and options[service] is None:
        raise click.UsageError(f"--{next(iter(given))} goes with --{service}.".replace("_", "-"))
    return given


def _instructions(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise click.UsageError(f"Save {path} as plain text in UTF-8.") from None
