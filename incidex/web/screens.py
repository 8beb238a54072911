"""How a refusal and the sign-in form look: JSON for programs, a page for browsers."""

from pathlib import Path
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.templating import Jinja2Templates

from incidex.web.errors import refusal_for


class Screens:
    """The app's is in `app.state.screens`."""

    templates = Jinja2Templates(Path(__file__).parent / "templates")

    def sign_in(
        self, request: Request, way: str, next_path: str, message: str | None, status: int
    ) -> Response:
        """Posts `next` to /sign-in, with `token` or `username` and `password`, as `way` has it."""
        values = {"way": way, "next": next_path, "message": message}
        return self.templates.TemplateResponse(request, "sign_in.html", values, status)

    def error(self, request: Request, message: str, status: int) -> Response:
        return self.templates.TemplateResponse(request, "sign_in.html", {"message": message}, status)


def is_browsing(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/api/")


def answer_to(request: Request, error: Exception) -> Response:
    refusal = refusal_for(error)
    if not is_browsing(request):
        return JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
    if refusal.status_code == 401:
        address = f"{request.url.path}?{request.url.query}".removesuffix("?")
        return RedirectResponse(
            f"/sign-in?{urlencode({'next': address if request.method == 'GET' else '/'})}", 303
        )
    screens: Screens = request.app.state.screens
    response = screens.error(request, refusal.detail, refusal.status_code)
    response.headers.update(refusal.headers or {})
    return response
