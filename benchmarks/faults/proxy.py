"""Stands between Incidex and an engine on this machine, and makes chosen requests go wrong."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ssl import SSLContext
from threading import Thread
from urllib.parse import urlsplit

STALL_SECONDS = 3.5
_BUSY = {"status": 429, "error": {"type": "es_rejected_execution_exception", "reason": "the queue is full"}}

# Given a request's method and path, says what befalls it: "429", "item 429", "stall", "lose answer" or None.
Mischief = Callable[[str, str], str | None]


class Proxy(ThreadingHTTPServer):
    def __init__(self, engine_url: str, tls: SSLContext | None) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.engine = urlsplit(engine_url).netloc
        self.mischief: Mischief = lambda method, path: None
        self.under_way: set[object] = set()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)

    def handle_error(self, request: object, client_address: object) -> None:
        """Clients are killed and engines stopped on purpose."""

    def calm_down(self) -> None:
        self.mischief = lambda method, path: None
        while self.under_way:
            time.sleep(0.02)


@contextmanager
def proxy_to(engine_url: str, tls: SSLContext | None = None) -> Iterator[Proxy]:
    with Proxy(engine_url, tls) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


class _Handler(BaseHTTPRequestHandler):
    server: Proxy

    def _handle(self) -> None:
        self.server.under_way.add(self)
        try:
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            self._answer(self.server.mischief(self.command, self.path), body)
        finally:
            self.server.under_way.discard(self)

    do_GET = do_PUT = do_POST = do_DELETE = _handle

    def _answer(self, fate: str | None, body: bytes) -> None:
        if fate == "stall":
            time.sleep(STALL_SECONDS)  # It still arrives, after the client gave up.
        if fate == "429":
            status, answer = 429, json.dumps(_BUSY).encode()
        elif fate == "item 429" and "_bulk" in self.path:
            status, answer = 200, self._forward_all_but_the_first_item(body)
        else:
            status, answer = self._forward(body)
        if fate != "lose answer":
            with suppress(OSError):
                self.send_response_only(status)
                self.send_header("content-type", "application/json")
                self.send_header("content-length", str(len(answer)))
                self.end_headers()
                self.wfile.write(answer)

    def _forward_all_but_the_first_item(self, body: bytes) -> bytes:
        lines = body.splitlines(keepends=True)
        (action,) = json.loads(lines[0])
        rest = b"".join(lines[1 if action == "delete" else 2 :])
        items = json.loads(self._forward(rest)[1])["items"] if rest else []
        return json.dumps({"items": [{action: _BUSY}, *items]}).encode()

    def _forward(self, body: bytes) -> tuple[int, bytes]:
        headers = {name: value for name, value in self.headers.items() if name.lower() != "content-length"}
        connection = HTTPConnection(self.server.engine, timeout=120)
        try:
            connection.request(self.command, self.path, body or None, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()
