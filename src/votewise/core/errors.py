"""Errors whose message is meant for the user. The command prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType


class VotewiseError(Exception):
    """Something that the user can put right."""


class InputError(VotewiseError, ValueError):
    """Bad data or a bad setting. The message names the cause and the remedy."""


class StorageError(VotewiseError):
    """The campaign's file or database cannot be used now: it is locked, full or out of reach."""


class MissingExtraError(VotewiseError, ImportError):
    """An optional part is not installed."""


def require(module: str, extra: str) -> ModuleType:
    """Import a module that comes with an extra, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'This needs {module.partition(".")[0]}. Install it: pip install "votewise[{extra}]"'
        ) from error


def unknown_name(role: str, name: object, names: Iterable[str]) -> InputError:
    """The error for a wrong name, which lists the right ones."""
    names = list(names)
    close = get_close_matches(str(name), names, n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    return InputError(f"There is no {role} named {name!r}.{hint} Choose from: {', '.join(names)}.")
