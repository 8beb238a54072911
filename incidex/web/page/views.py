"""Turns a template into an answer, in the visitor's language."""

import re
from typing import Any

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from incidex.display.language import NAMES, Language, first_known
from incidex.display.templating import environment
from incidex.web.screens import Screens

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def language_of(request: Request) -> Language:
    """The one they chose, else their browser's, else that of the reports."""
    accepted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", "").lower())
    return first_known(request.cookies.get("language"), *accepted, request.app.state.web.config.language)


def view(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    config = request.app.state.web.config
    page = environment(language_of(request), "incidex.web.page", "incidex.pack").get_template(template)
    shared = {
        "visitor": getattr(request.state, "visitor", None),
        "section": request.url.path.split("/")[1],
        "languages": NAMES,
        "can_sign_out": config.web.sign_in != "proxy",
    }
    return HTMLResponse(page.render(shared | values), status)


def go_to(address: str) -> Response:
    return RedirectResponse(address, 303)


def attachment(name: str) -> dict[str, str]:
    """The name is ours, never the visitor's."""
    return {"Content-Disposition": f'attachment; filename="{name}"'}


class PageScreens(Screens):
    def sign_in(
        self, request: Request, way: str, next_path: str, message: str | None, status: int
    ) -> Response:
        return view(request, "sign_in.html", status, way=way, next=next_path, message=message)

    def error(self, request: Request, message: str, status: int) -> Response:
        return view(request, "error.html", status, message=message, code=status)
