"""What routes depend on: the service, and the caller's right to use it."""

from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel

from votewise.web import limits
from votewise.web.guard import matches, within
from votewise.web.service import Service

Bearer = Annotated[
    HTTPAuthorizationCredentials,
    Depends(HTTPBearer(scheme_name="secret", description="Printed when the server starts.")),
]


class Problem(BaseModel):
    detail: str


async def _service(request: Request) -> Service:
    return request.app.state.service


Served = Annotated[Service, Depends(_service)]


async def _owner(request: Request, bearer: Bearer) -> None:
    if not matches(bearer.credentials, request.app.state.secret):
        problem = "The secret is wrong. Use the one that the server printed when it last started."
        raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})
    within(request.app.state.owner_rate, "owner")


def owner_router(tag: str) -> APIRouter:
    """For routes that need the secret."""
    problems = {
        400: "The campaign refuses this, and nothing was changed.",
        401: "The secret is missing or wrong.",
        403: "The request came from another site, or through an unknown host name.",
        422: "The request does not fit the schema.",
        429: "Too many requests.",
        503: "The campaign cannot be read or written now. Nothing was changed.",
    }
    responses: dict[int | str, dict[str, Any]] = {
        code: {"description": text, "model": Problem} for code, text in problems.items()
    }
    responses[413] = {"description": f"The body is over {limits.API_BODY_BYTES:,} bytes."}
    return APIRouter(prefix="/api", tags=[tag], dependencies=[Depends(_owner)], responses=responses)
