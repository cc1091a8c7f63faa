"""Files: the pages, which hold no data themselves, and the campaign's images."""

import asyncio
from pathlib import Path

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import FileResponse

from votewise.web.service import Service

STATIC = Path(__file__).parents[1] / "static"

router = APIRouter(include_in_schema=False)


def page(name: str, status: int = 200) -> Response:
    return FileResponse(STATIC / name, status)


async def image(service: Service, item: int) -> Response:
    found = await service.at_desk(service.desk.cards.image_path, service.desk.state, item)
    if found is None:
        raise HTTPException(404, "This item has no image that can be shown.")
    path, kind = found
    try:
        return Response(await asyncio.to_thread(path.read_bytes), media_type=kind)
    except OSError:
        raise HTTPException(404, "This item's image cannot be read.") from None


@router.get("/")
@router.get("/dashboard")
async def dashboard_page() -> Response:
    return page("dashboard.html")
