"""Running a campaign: workers, an expert's labels and downloads."""

import io
from typing import Any, Literal

from fastapi import Response
from pydantic import BaseModel, Field

from votewise.api.campaign import Campaign
from votewise.core.spelling import id_key
from votewise.tables.write import write_delimited
from votewise.web.limits import ROWS_A_CALL
from votewise.web.overview import overview, records
from votewise.web.routes.access import Served, owner_router
from votewise.web.routes.api import Body, Id, Label
from votewise.web.routes.pages import image

router = owner_router("Running a campaign")

_TABLES = {"decisions": Campaign.decide, "votes": Campaign.votes, "workers": Campaign.workers}


class Worker(BaseModel):
    worker: Id
    votes: int
    accuracy: float | None
    accuracy_low: float | None
    accuracy_high: float | None
    flagged: bool
    excluded: bool
    unsure: int
    source: str


class Who(Body):
    worker: Id


class Known(Body):
    item: Id
    label: Label | None = Field(description="null withdraws the label.")


class Labels(Body):
    labels: list[Known] = Field(min_length=1, max_length=ROWS_A_CALL)


@router.get("/workers")
async def workers(service: Served) -> list[Worker]:
    """Each worker's accuracy, with its 95% interval."""
    return [Worker(**row) for row in records(await service.analysed(Campaign.workers))]


@router.post("/workers/exclude", status_code=204)
async def exclude(body: Who, service: Served) -> None:
    """Ask this worker no more, and leave out their votes, which stay stored and paid."""
    await service.at_desk(service.campaign.exclude, [body.worker])


@router.post("/workers/include", status_code=204)
async def include(body: Who, service: Served) -> None:
    """Reverse an exclusion."""
    await service.at_desk(service.campaign.include, [body.worker])


@router.post("/workers/allow", status_code=204)
async def allow(body: Who, service: Served) -> None:
    """Let a worker go on voting on the page even if they are flagged."""
    await service.at_desk(service.desk.allow, id_key(body.worker))


@router.post("/workers/unlock", status_code=204)
async def unlock(body: Who, service: Served) -> None:
    """Let a voter go on in another browser: the next one to give this id."""
    await service.at_desk(service.desk.unlock, id_key(body.worker))


@router.post("/labels", status_code=204)
async def declare(body: Labels, service: Served) -> None:
    """An expert's labels, which stand as the decisions whatever the votes say."""
    await service.at_desk(service.campaign.declare, [(one.item, one.label) for one in body.labels])


@router.get(
    "/downloads/{table}.csv",
    response_class=Response,
    responses={200: {"content": {"text/csv": {}}}},
)
async def download(table: Literal["decisions", "votes", "workers"], service: Served) -> Response:
    """A whole table, with no cell that a spreadsheet would run as a formula."""
    saved = {"Content-Disposition": f'attachment; filename="{table}.csv"'}
    return Response(await service.analysed(_csv, table), media_type="text/csv", headers=saved)


@router.get("/dashboard", include_in_schema=False)
async def dashboard(service: Served) -> dict[str, Any]:
    shown = await service.at_desk(overview, service.desk, service.findings)
    return shown | {"refits": service.refits, "trouble": service.trouble}


@router.post("/image", include_in_schema=False)
async def any_image(body: dict[Literal["item"], str], service: Served) -> Response:
    return await image(service, service.desk.state.items.number(body.get("item")))


def _csv(campaign: Campaign, table: str) -> bytes:
    stream = io.StringIO()
    write_delimited(_TABLES[table](campaign), stream)
    text = stream.getvalue()
    # Excel needs a byte-order mark to see UTF-8; other programs are better off without one.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")
