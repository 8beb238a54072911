"""Runs the service and answers HTTP until SIGTERM or Ctrl-C."""

import signal
import socket

import uvicorn
from fastapi import FastAPI

from incidex.errors import ServiceError
from incidex.service.service import Service
from incidex.web.monitoring import monitoring_routes


def serve(service: Service, port: int) -> None:
    app = FastAPI(openapi_url=None)
    app.include_router(monitoring_routes(service))
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise ServiceError(
            f"Cannot listen on port {port}: {error.strerror}. Choose another with --port."
        ) from error
    # No access log: a query may quote a report.
    server = uvicorn.Server(
        uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5)
    )
    # uvicorn raises the signal again once it has stopped, which would cut our own ending short.
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, server.handle_exit)
    with listener, service.running():
        server.run([listener])
