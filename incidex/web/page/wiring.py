"""Adds the page to the app."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from incidex.display.templating import STATIC_FOLDER
from incidex.web.page.routes import (
    alerts,
    pack,
    rating,
    reports,
    review,
    search,
    themes,
    topics,
    upload,
    words,
)
from incidex.web.page.uploads import Uploads
from incidex.web.page.work import Work


def add_page(app: FastAPI) -> None:
    app.state.uploads = Uploads(app.state.web.site)
    app.state.rating_work = Work()
    for part in (search, reports, themes, topics, alerts, pack, upload, review, words, rating):
        app.include_router(part.router, include_in_schema=False)
    files = StaticFiles(directory=Path(__file__).with_name("static"))
    files.all_directories.append(STATIC_FOLDER)
    app.mount("/static", files)
