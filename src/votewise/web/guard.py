"""What every request must pass: the right host, the same site, and a secret."""

import secrets
import socket
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from votewise.web import limits

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


class Guard:
    """Refuses other sites, and names that another site could point at this machine."""

    def __init__(self, app: ASGIApp, host: str, public_url: str) -> None:
        self._app = app
        public = urlsplit(public_url.lower())
        self._public_site = public.netloc
        self._names = {"localhost", host.lower(), public.hostname or host}
        self._any_address = is_everywhere(host)
        if self._any_address:
            self._names.add(socket.gethostname().lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope["method"], Headers(scope=scope))
        app = JSONResponse({"detail": refusal}, 403) if refusal else self._app
        return await app(scope, receive, send_with_headers)

    def _refusal(self, method: str, headers: Headers) -> str | None:
        site = headers.get("host", "").lower()
        if not self._is_own_name(site):
            return "This server does not go by that name. Start it with --public-url."
        origin = headers.get("origin")
        foreign = origin is not None and origin.partition("://")[2] not in (
            {site, self._public_site} - {""}
        )
        # A panel's site links to the voting page, so following a link is the one exception.
        followed_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if foreign or (headers.get("sec-fetch-site", "").endswith("-site") and not followed_link):
            return "Requests from other sites are refused."
        return None

    def _is_own_name(self, site: str) -> bool:
        try:
            name = urlsplit(f"//{site}").hostname or ""
            return name in self._names or ip_address(name).is_loopback or self._any_address
        except ValueError:
            return False


def is_everywhere(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def matches(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def within(rate: limits.Rate, key: str) -> None:
    if not rate.allows(key):
        wait = {"Retry-After": str(limits.WINDOW_SECONDS)}
        raise HTTPException(429, "Too many requests. Wait a few seconds.", wait)
