"""How a refusal looks: JSON for programs, a page for browsers."""

from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from incidex.web.errors import refusal_for
from incidex.web.page.views import view
from indexer.errors import NoIndexError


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
    if isinstance(error, NoIndexError):
        return view(request, "welcome.html")
    response = view(
        request, "error.html", refusal.status_code, message=refusal.detail, code=refusal.status_code
    )
    response.headers.update(refusal.headers or {})
    return response
