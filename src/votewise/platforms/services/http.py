"""Talking to the one server that the user named, and to no other."""

import ipaddress
import os
from typing import Any
from urllib.parse import urlsplit

from votewise.core.errors import InputError, VotewiseError, require

_QUOTED_CHARACTERS = 300


class ServiceError(VotewiseError):
    """A server refuses, or gives nothing of use. What it gave before is stored."""


class ServiceDownError(ServiceError):
    """A server cannot be reached, or is failing; that may pass."""


def checked_url(url: str, example: str) -> str:
    """The URL without a final slash. It is never quoted in a refusal: it may hold a secret."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.strip().isprintable() or " " in url.strip():
        raise InputError(f"Give the server's whole URL, such as {example}.")
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(
            f"Give a URL such as {example}, with no password and nothing after a ? or #. "
            "Keys are read from the environment."
        )
    return parts.geturl().rstrip("/")


def is_private(url: str) -> bool:
    """Whether what is sent there is encrypted, or stays on this machine."""
    parts = urlsplit(url)
    try:
        on_this_machine = ipaddress.ip_address(parts.hostname or "").is_loopback
    except ValueError:
        on_this_machine = parts.hostname == "localhost"
    return on_this_machine or parts.scheme == "https"


def secret(variable: str, what: str) -> str:
    """The key in an environment variable, which must be set."""
    key = os.environ.get(variable, "").strip()
    if not key:
        # A key that was given in place of its variable's name must not be printed.
        name = variable if variable.isidentifier() and variable.isupper() else "that you named"
        raise InputError(f"Put {what} in the environment variable {name}.")
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds a line break or an odd character. Copy it again.")
    return key


def client(extra: str, **settings: Any) -> Any:
    """An HTTP client that follows no redirect, and takes no proxy or password from outside."""
    return require("httpx2", extra).Client(follow_redirects=False, trust_env=False, **settings)


def quoted(text: object, *keys: str | None) -> str:
    """A server's words on one short line. Some servers repeat the key that they refuse."""
    said = str(text)
    for key in filter(None, keys):
        said = said.replace(key, "***")
    said = " ".join("".join(c if c.isprintable() else " " for c in said[:10_000]).split())
    return said if len(said) <= _QUOTED_CHARACTERS else f"{said[:_QUOTED_CHARACTERS]}..."
