"""The loop over HTTP: ask, tell, status and decisions."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from fastapi import Query
from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt

from votewise.api.campaign import Campaign
from votewise.campaign import status as campaign_status
from votewise.web.limits import ID_LENGTH, ROWS_A_CALL
from votewise.web.routes.access import Served, owner_router

router = owner_router("The loop")

Id = str | StrictInt | Annotated[StrictFloat, Field(allow_inf_nan=False)]
WorkerId = Annotated[str, Field(max_length=ID_LENGTH)] | StrictInt
Label = Id | StrictBool


class Body(BaseModel):
    """A misspelt field is refused: `dryrun` must not store votes."""

    model_config = ConfigDict(extra="forbid")


class Ask(Body):
    n: StrictInt = Field(ge=1, le=ROWS_A_CALL, description="The most requests wanted.")
    sources: list[str] | None = Field(None, min_length=1, description="By default, any.")


class Request(BaseModel):
    id: int
    item: Id
    avoid: list[Id] = Field(description="The workers who should not get this item.")
    source: str
    worker: Id | None = Field(description="Set if the strategy wants one worker in particular.")


class Requests(BaseModel):
    requests: list[Request]
    stop: str | None = Field(description="Why there are fewer than were wanted, as one word.")
    reason: str | None


class Vote(Body):
    item: Id
    worker: WorkerId
    label: Label


class Tell(Body):
    votes: list[Vote] = Field(max_length=ROWS_A_CALL)
    source: str | None = None
    dry_run: StrictBool = False
    skip_refused: StrictBool = Field(False, description="Store the other votes if any is refused.")


class Refusal(BaseModel):
    where: str
    reason: str


class Receipt(BaseModel):
    accepted: int
    unsure: int
    unrequested: int
    repeated: int
    conflicting: int
    blank: int
    refused: list[Refusal]
    number: int | None = Field(description="Names the import, for undoing it.")


class Release(Body):
    requests: list[StrictInt] = Field(max_length=ROWS_A_CALL)


class Released(BaseModel):
    released: int


# Tuples become `prefixItems` in the schema, which many tools cannot read.
@dataclass(frozen=True)
class Status(campaign_status.Status):
    """`forecast` pairs a number of further votes with the cost an item expected after them."""

    forecast: list[list[int | float]]  # type: ignore[assignment]


class Decision(BaseModel):
    """It also has `p_<class>` for each class."""

    model_config = ConfigDict(extra="allow")
    item: Id
    label: Label
    confidence: float
    source: str
    votes: int


class Decisions(BaseModel):
    total: int
    decisions: list[Decision]


@router.post("/ask")
async def ask(body: Ask, service: Served) -> Requests:
    """Requests for votes. Their price is set aside until they are answered, released or expire."""
    return await service.analysed(_ask, body.n, body.sources)


@router.post("/tell")
async def tell(body: Tell, service: Served) -> Receipt:
    """Store votes, requested or not. They are on disk before the reply; repeats count once."""
    receipt = await service.at_desk(
        service.campaign.tell,
        [(vote.item, vote.worker, vote.label) for vote in body.votes],
        source=body.source,
        note="API",
        dry_run=body.dry_run,
        skip_refused=body.skip_refused,
        locate=lambda position: f"votes[{position}]",
    )
    return Receipt.model_validate(receipt, from_attributes=True)


@router.post("/release")
async def release(body: Release, service: Served) -> Released:
    """Refund requests that will not be answered."""
    return Released(released=await service.at_desk(service.campaign.release, body.requests))


@router.get("/status", response_model=Status)
async def status(service: Served) -> dict[str, Any]:
    """The spend, the expected error and the forecast, from all the votes so far."""
    return asdict(await service.analysed(Campaign.status))


@router.get("/decisions")
async def decisions(
    service: Served,
    offset: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    limit: Annotated[int, Query(ge=1, le=ROWS_A_CALL)] = ROWS_A_CALL,
) -> Decisions:
    """A page of the decisions, in the order of the items, from all the votes so far."""
    return Decisions(**await service.analysed(_decisions, offset, limit))


def _ask(campaign: Campaign, n: int, sources: list[str] | None) -> Requests:
    batch = campaign.ask(n, sources=sources)
    requests = [
        Request(
            id=one.id,
            item=one.item,
            avoid=sorted(one.avoid, key=str),
            source=one.source,
            worker=one.worker,
        )
        for one in batch
    ]
    return Requests(requests=requests, stop=batch.stop, reason=batch.reason)


def _decisions(campaign: Campaign, offset: int, limit: int) -> dict[str, Any]:
    table = campaign.decide()
    return {"total": len(table), "decisions": table[offset : offset + limit].to_dict("records")}
