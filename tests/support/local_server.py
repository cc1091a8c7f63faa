"""An HTTP server on loopback whose replies a test writes."""

import json
import socket
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from typing import Any
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Received:
    method: str
    path: str
    query: dict
    headers: dict
    body: Any


class LocalServer:
    """`reply` gives a status, a body and perhaps headers; or None, to hang up."""

    def __init__(self):
        self.received = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def reply(self, request):
        return 404, "<html>Nothing here</html>"

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def allow_only(monkeypatch, ports):
    """Fail any attempt to look up or reach anything but these ports of 127.0.0.1."""
    look_up = socket.getaddrinfo

    def guarded(host, port, *args, **kwargs):
        assert host == "127.0.0.1" and port in ports, f"tried to reach {host}:{port}"
        return look_up(host, port, *args, **kwargs)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        address, headers = urlsplit(self.path), {k.lower(): v for k, v in self.headers.items()}
        query = dict(parse_qsl(address.query))
        request = Received(self.command, address.path, query, headers, json.loads(sent or "null"))
        self.server.owner.received.append(request)
        if (reply := self.server.owner.reply(request)) is None:
            return
        status, body, *more = reply
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        headers = {"Content-Type": "application/json", "Content-Length": len(content)}
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in (headers | dict(*more)).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)

    do_GET = do_POST = do_PATCH = _serve  # noqa: N815 - the names that http.server calls

    def log_message(self, *args):
        pass
