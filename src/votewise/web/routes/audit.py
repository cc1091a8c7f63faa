"""The audit: a random sample for a trusted person, and the intervals that their labels give."""

from typing import Any

from pydantic import BaseModel, Field, StrictInt

from votewise.api.campaign import Campaign
from votewise.campaign.audit.auditing import DEFAULT_SIZE
from votewise.core.spelling import id_key
from votewise.web.desk import Desk
from votewise.web.limits import ROWS_A_CALL
from votewise.web.overview import records
from votewise.web.routes.access import Served, owner_router
from votewise.web.routes.api import Body, Id, Label

router = owner_router("Audit")


class Draw(Body):
    n: StrictInt = Field(DEFAULT_SIZE, ge=1, le=ROWS_A_CALL)


class Trusted(Body):
    item: Id
    label: Label


class TrustedLabels(Body):
    labels: list[Trusted] = Field(max_length=ROWS_A_CALL)
    audit: StrictInt | None = Field(None, description="Its number; by default the latest.")


class Interval(BaseModel):
    measure: str
    label: Label | None = Field(alias="class")
    estimate: float | None
    low: float | None
    high: float | None


class Audit(BaseModel):
    number: int
    items: list[Id]
    waiting: list[Id] = Field(description="The items that have no trusted label yet.")
    expected_error: float = Field(description="What the model believed at the draw.")
    outdated: bool = Field(description="The evidence has changed since the draw.")
    intervals: list[Interval] = Field(description="At 95%. They narrow as labels arrive.")


@router.get("/audit")
async def latest_audit(service: Served) -> Audit | None:
    """The latest audit, or null if none was drawn."""
    return await service.analysed(_latest)


@router.post("/audit")
async def draw_audit(body: Draw, service: Served) -> Audit | None:
    """Keep the decisions as they stand, and draw a sample of them."""
    return await service.analysed(_draw, body.n)


@router.post("/audit/labels", status_code=204)
async def tell_audit(body: TrustedLabels, service: Served) -> None:
    """Store trusted labels for the sample. They cost no budget and reach no model."""
    pairs = [(one.item, one.label) for one in body.labels]
    await service.at_desk(service.campaign.tell_audit, pairs, body.audit)


@router.get("/audit/next", include_in_schema=False)
async def next_to_audit(service: Served) -> dict[str, Any] | None:
    return await service.at_desk(_next, service.desk)


def _latest(campaign: Campaign) -> Audit | None:
    for audit in campaign.audits()[-1:]:
        copied = {name: getattr(audit, name) for name in Audit.model_fields}
        return Audit.model_validate(copied | {"intervals": records(audit.intervals())})
    return None


def _draw(campaign: Campaign, size: int) -> Audit | None:
    campaign.draw_audit(size)
    return _latest(campaign)


def _next(desk: Desk) -> dict[str, Any] | None:
    """The auditor sees neither the decision nor the running result, which would sway them."""
    for audit in desk.campaign.audits()[-1:]:
        state = desk.refresh()
        step = {
            "number": audit.number,
            "size": len(audit.items),
            "waiting": len(audit.waiting),
            "unsure": state.spec.unsure,
        }
        for item in audit.waiting[:1]:
            step |= {"item": id_key(item), "card": desk.cards.card(state.items.number(item))}
        return step
    return None
