"""Puts the routes together, behind the gate."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from incidex.service.service import Service
from incidex.web import monitoring
from incidex.web.access import routes as access
from incidex.web.access.gate import Gate
from incidex.web.api import routes as api
from incidex.web.context import Web
from incidex.web.page.wiring import add_page
from incidex.web.screens import answer_to


def create_app(service: Service) -> FastAPI:
    # FastAPI's own documentation pages load their scripts from a CDN.
    app = FastAPI(
        title="Incidex",
        version=version("incidex"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
    )
    app.state.web = Web(service)
    app.add_middleware(Gate, web=app.state.web)
    for kind in (HTTPException, RequestValidationError):
        app.add_exception_handler(kind, answer_to)
    app.include_router(monitoring.router)
    app.include_router(access.router)
    app.include_router(api.router)
    add_page(app)
    return app
