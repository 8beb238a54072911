"""`incidex serve`."""

from typing import Annotated

import typer

from incidex.cli.output import open_site


def serve(port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000) -> None:
    """Keep the index current on a schedule, and answer HTTP."""
    from incidex.config import read_config
    from incidex.service.logs import LoggedProgress, start_logging
    from incidex.service.service import Service
    from incidex.web import server

    site = open_site()
    site.progress = LoggedProgress()
    start_logging()
    server.serve(Service(site, read_config(site.folder)), port)
