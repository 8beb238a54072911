"""`/health` and `/metrics`."""

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from analyzers.errors import IncidexError
from incidex.web.access.visitor import Reader
from incidex.web.context import Shared

router = APIRouter(include_in_schema=False)


@router.get("/health")
def health(web: Shared, response: Response) -> dict[str, str]:
    """Needs no sign-in, so it tells no more than which part fails."""
    try:
        web.index.find()
        status = "sync fails" if web.service.sync_fails else "ok"
    except IncidexError:
        status = "engine unavailable"
    response.status_code = 200 if status == "ok" else 503
    return {"status": status}


@router.get("/metrics")
def metrics(_: Reader, web: Shared) -> Response:
    return Response(generate_latest(web.service.metrics.registry), media_type=CONTENT_TYPE_LATEST)
