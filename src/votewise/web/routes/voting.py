"""All that the voting link grants."""

from hashlib import sha256
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from pydantic import BaseModel, StringConstraints

from votewise.web import limits
from votewise.web.guard import matches, within
from votewise.web.routes.access import Bearer, Served
from votewise.web.routes.pages import image, page
from votewise.web.visits import Screen, Visit

_SHORTEST_SECRET = 16


async def _link(key: str, service: Served) -> None:
    if not matches(key, service.terms.key):
        raise HTTPException(404, "This voting link is not valid. Ask the organiser for a new one.")


router = APIRouter(
    prefix="/vote/{key}",
    dependencies=[Depends(_link)],
    include_in_schema=False,
    max_body_size=limits.VOTER_BODY_BYTES,
)


class Call(BaseModel):
    worker: Annotated[
        str,
        StringConstraints(
            strip_whitespace=True, max_length=limits.ID_LENGTH, pattern=r"^[^\p{Cc}]*\S[^\p{Cc}]*$"
        ),
    ]
    ticket: int | None = None
    answer: int | None = None


class Task(BaseModel):
    instructions: str
    classes: list[str]
    unsure: str
    id_param: str


@router.get("")
async def voting_page() -> Response:
    return page("vote.html")


@router.get("/task")
async def task(service: Served) -> Task:
    spec = service.desk.state.spec
    return Task(
        instructions=spec.instructions,
        classes=list(map(str, spec.classes)),
        unsure=spec.unsure,
        id_param=service.terms.id_param,
    )


@router.post("/image")
async def own_image(call: Call, bearer: Bearer, request: Request, service: Served) -> Response:
    """Only the image of the item that the voter was last shown, and without its name or date."""
    voter, browser = service.desk.roll.voters.get(call.worker), _browser(request, bearer, call)
    claim = voter.claim if voter and voter.browser == browser else None
    if claim is None or claim.ticket != call.ticket:
        raise HTTPException(404, "You were not shown this item.")
    return await image(service, claim.item)


@router.post("/{action}")
async def act(
    action: Literal["next", "vote", "undo", "leave"],
    call: Call,
    bearer: Bearer,
    request: Request,
    service: Served,
) -> Screen | None:
    """Each action can be sent again, as after a lost reply, and then changes nothing more."""
    browser = _browser(request, bearer, call)
    if call.worker not in service.desk.roll.voters:
        within(request.app.state.join_rate, request.client.host if request.client else "")
    if action == "vote" and call.answer not in range(len(service.desk.state.spec.classes) + 1):
        raise HTTPException(422, "The answer is not one of the choices.")
    screen = await service.visit(Visit(action, call.worker, browser, call.ticket, call.answer or 0))
    # To leave is not to finish, and earns no completion code.
    return None if action == "leave" else screen


def _browser(request: Request, bearer: Bearer, call: Call) -> str:
    if len(bearer.credentials) < _SHORTEST_SECRET:
        raise HTTPException(401, f"A browser's secret has {_SHORTEST_SECRET} characters or more.")
    # With the id mixed in, the ledger does not show which ids shared a browser.
    browser = sha256(f"{call.worker}\n{bearer.credentials}".encode()).hexdigest()[:32]
    within(request.app.state.voter_rate, browser)
    return browser
