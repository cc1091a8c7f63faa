"""The command's entry point. Each command imports what it needs as it runs, so help is instant."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from votewise.core.errors import VotewiseError

# Each name is a module of this package that defines `command`; help lists them in this order.
COMMANDS = [
    "demo",
    "init",
    "ask",
    "tell",
    "status",
    "decide",
    "audit",
    "report",
    "add",
    "amend",
    "undo",
    "export",
    "simulate",
    "bench",
    "aggregate",
    "run",
    "serve",
    "list",
]


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"There is no command {cmd_name!r}. Choose from: {', '.join(COMMANDS)}.")
        return import_module(f"votewise.cli.{cmd_name.replace('-', '_')}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (VotewiseError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="votewise")
def main() -> None:
    """Classify a pool of items with the fewest paid votes."""
    # The libraries and a ledger make a million objects that live until the end. Searching them
    # for garbage, again and again and once more at exit, would take a fifth of a short command.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
