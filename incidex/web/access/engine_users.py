"""People's own engine accounts: who the engine says they are, and how much of the index it shows them."""

import threading
from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple

from cachetools import TTLCache, cached

from incidex.errors import ConfigError
from incidex.web.access.visitor import Identity
from incidex.web.errors import Refusal
from incidex.web.live import LiveIndex
from incidex.web.settings import WebSettings
from indexer.engine.client import Client
from indexer.engine.engine import Engine, Json
from indexer.engine.errors import RequestError
from indexer.engine.opensearch import OpenSearch
from indexer.model import Model
from indexer.site import Live, Site
from queries.reports import SHOWN_FIELDS

# How long a changed password or role may go unnoticed in what comes from the model.
RECHECK_SECONDS = 10
_REPORTS_COMPARED = 20


@dataclass(frozen=True)
class Credentials:
    username: str | None = None
    password: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)


class _VisitedSite(Site):
    """The same folder and loaded models, and an engine that knows the visitor."""

    def __init__(self, site: Site, engine: Engine) -> None:
        super().__init__(site.folder, site.settings, site.progress)
        self._site = site
        self.engine = engine

    def model(self, model_id: str) -> Model:
        return self._site.model(model_id)


class _Account(NamedTuple):
    name: str
    roles: list[str]
    site: Site
    readable: str
    sees_all: bool


class EngineUsers:
    def __init__(self, index: LiveIndex, settings: WebSettings) -> None:
        self._index = index
        self._site = index.site
        self._settings = settings
        self._account = cached(TTLCache(1_000, RECHECK_SECONDS), lock=threading.Lock())(self._ask)

    def identity(self, credentials: Credentials) -> Identity | None:
        """None if the engine does not accept the credentials."""
        live = self._index.find()
        try:
            account = self._account(credentials, live and live.index)
        except RequestError as error:
            if error.status != 401:
                raise
            return None

        def own_live() -> Live:
            return Live(account.site, account.readable, (live or self._index.get()).record)

        may_change = self._settings.is_editor(account.name, account.roles)
        return Identity(account.name, own_live, may_change, account.sees_all)

    def _ask(self, credentials: Credentials, index: str | None) -> _Account:
        ours, settings = self._site.engine, self._site.settings.engine
        connection = replace(self._site.connection, **asdict(credentials))
        # Not `connect`, which needs a cluster privilege.
        theirs = type(ours)(Client(connection, settings.timeout_seconds), ours.version)
        name, roles = _who(theirs)
        # A role that was made for Kibana may name only the alias.
        readable = next((own for own in (index, settings.index) if own and _may_read(theirs, own)), None)
        if readable is None:
            raise Refusal(403, f"Your role may not read the index {settings.index!r}. Ask for that right.")
        sees_all = index is None or _sees_all(ours, theirs, readable)
        return _Account(name, roles, _VisitedSite(self._site, theirs), readable, sees_all)


def _who(engine: Engine) -> tuple[str, list[str]]:
    try:
        if isinstance(engine, OpenSearch):
            user = engine.client.request("GET", "/_plugins/_security/authinfo")
            return user["user_name"], user["roles"] + user["backend_roles"]
        user = engine.client.request("GET", "/_security/_authenticate")
    except RequestError as error:
        if error.status in (400, 404, 405):
            raise ConfigError(
                'The engine has no security, so it signs nobody in. Turn that on, or set sign_in = "token".'
            ) from error
        raise
    # A key may be narrower than its owner, so it does not go by the owner's name.
    key = user.get("api_key")
    return (f"{user['username']}/{key['name']}", []) if key else (user["username"], user["roles"])


def _may_read(engine: Engine, index: str) -> bool:
    try:
        engine.search(index, {"size": 0})
    except RequestError as error:
        if error.status not in (403, 404):
            raise
        return error.status == 404
    return True


def _sees_all(ours: Engine, theirs: Engine, index: str) -> bool:
    """Neither engine tells a user of their document- or field-level security, so we compare views."""
    sample = {"size": _REPORTS_COMPARED, "sort": "id", "_source": SHOWN_FIELDS, "track_total_hits": True}

    def view(engine: Engine) -> tuple[int, list[Json]]:
        hits = engine.search(index, sample)["hits"]
        return hits["total"]["value"], [hit["_source"] for hit in hits["hits"]]

    # Ours twice, since a sync may be under way.
    (before, first), (count, seen), (after, last) = view(ours), view(theirs), view(ours)
    return count >= min(before, after) and seen in (first, last)
