"""Runs the application until it is stopped."""

import gc
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import uvicorn

from votewise.api.campaign import Campaign
from votewise.core.errors import InputError
from votewise.web.analyst import Analyst
from votewise.web.app import create_app
from votewise.web.guard import is_everywhere
from votewise.web.limits import HEADER_BYTES
from votewise.web.service import Service
from votewise.web.terms import Terms, is_web_address

_SHUTDOWN_SECONDS = 3


class Opening(NamedTuple):
    url: str
    terms: Terms


def serve(
    location: str,
    host: str,
    port: int,
    public_url: str,
    secret: str,
    announce: Callable[[Opening], None],
    **changes: Any,
) -> None:
    """`announce` is called once the first plan is ready. `changes` are to the stored `Terms`."""
    public_url = public_url.rstrip("/")
    if public_url and (not is_web_address(public_url) or any(urlsplit(public_url)[2:])):
        raise InputError(
            f"--public-url must be like https://vote.example.org, with no path, not {public_url!r}."
        )
    with (
        Campaign.open(location) as campaign,
        _listener(host, port) as listener,
        closing(Analyst(location)) as analyst,
        suppress(KeyboardInterrupt),
    ):
        service = Service(campaign, analyst, **changes)
        config = uvicorn.Config(
            create_app(service, secret, host, public_url),
            # A request's line holds the voting link and a participant's id.
            access_log=False,
            log_level="warning",
            server_header=False,
            ws="none",
            # The faster parser, httptools, takes headers of any size.
            http="h11",
            h11_max_incomplete_event_size=HEADER_BYTES,
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
        )
        # A full collection would walk the whole campaign while voters wait.
        gc.freeze()
        announce(Opening(public_url or _url(host, listener.getsockname()[1]), service.terms))
        uvicorn.Server(config).run([listener])


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port or --host."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _url(host: str, port: int) -> str:
    name = socket.gethostname() if is_everywhere(host) else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"
