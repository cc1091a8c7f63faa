"""The web application."""

import logging
from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from votewise.core.errors import InputError, VotewiseError
from votewise.web import limits
from votewise.web.admission import TurnedAwayError
from votewise.web.guard import Guard
from votewise.web.routes import api, audit, dashboard, pages, voting
from votewise.web.service import Service

_log = logging.getLogger("votewise.serve")


def create_app(
    service: Service, secret: str, host: str = "127.0.0.1", public_url: str = ""
) -> FastAPI:
    app = FastAPI(
        title="votewise",
        summary="Ask for votes, tell their answers, and read the decisions.",
        version=version("votewise"),
        lifespan=lambda app: service.running(),
        # FastAPI's own documentation pages load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        max_body_size=limits.API_BODY_BYTES,
        # Traces would carry the voting link.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service, app.state.secret = service, secret
    app.state.voter_rate = limits.Rate(limits.CALLS_A_VOTER)
    app.state.join_rate = limits.Rate(limits.NEW_VOTERS_AN_ADDRESS)
    app.state.owner_rate = limits.Rate(limits.CALLS_OF_THE_OWNER)

    for routes in (voting, api, dashboard, audit, pages):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=pages.STATIC))
    app.add_middleware(Guard, host=host, public_url=public_url)
    for kind in (HTTPException, RequestValidationError, TurnedAwayError, VotewiseError):
        app.add_exception_handler(kind, _explain)
    return app


async def _explain(request: Request, error: Exception) -> Response:
    """Every refusal is `{"detail": a sentence}`, but for a link that a person followed."""
    if isinstance(error, HTTPException):
        if error.status_code == 404 and request.headers.get("accept", "").startswith("text/html"):
            return pages.page("missing.html", 404)
        return await http_exception_handler(request, error)
    if isinstance(error, RequestValidationError):
        faults = (f"{'.'.join(map(str, one['loc']))}: {one['msg']}" for one in error.errors()[:5])
        return _problem(422, "; ".join(faults))
    if isinstance(error, TurnedAwayError):
        return _problem(409, str(error))
    if not request.scope["path"].startswith("/api/"):
        # The cause can name a file or an item, which is not a voter's to see.
        _log.error("A voter could not be served. %s", error)
        return _problem(503, "The server cannot store votes just now.")
    return _problem(400 if isinstance(error, InputError) else 503, str(error))


def _problem(status: int, detail: str) -> Response:
    # A message can quote a request, and JSON can hold half of a character.
    return JSONResponse({"detail": detail.encode(errors="replace").decode()}, status)
