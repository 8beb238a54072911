"""The live index, for a process that outlasts models and restarts of the local engine."""

import threading

from indexer.engine.errors import EngineDownError
from indexer.site import Live, Site


class LiveIndex:
    def __init__(self, site: Site) -> None:
        self.site = site
        self._reconnecting = threading.Lock()

    def find(self) -> Live | None:
        try:
            return self.site.find_live()
        except EngineDownError:
            if self.site.settings.engine.url:
                raise
        with self._reconnecting:
            self.site.reconnect()
            return self.site.find_live()

    def get(self) -> Live:
        return self.find() or self.site.live()
