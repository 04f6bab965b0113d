"""A loopback HTTP server that keeps what it is sent: a webhook's far end, and the base of a fake service."""

import json
import threading
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest


class Request(NamedTuple):
    method: str
    path: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Listener:
    """Answers with the next of `statuses`, then with `status`. A status of None drops the connection instead."""

    def __init__(self):
        self.requests = []
        self.statuses = []
        self.status = 200
        self._arrived = threading.Condition()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.listener = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def payloads(self):
        return [request.json for request in self.requests if request.body]

    def wait_for(self, count=1, timeout=60):
        """The requests, once there are at least `count`."""
        with self._arrived:
            assert self._arrived.wait_for(lambda: len(self.requests) >= count, timeout), self.requests
        return self.requests

    def answer(self, request):
        """The status and the JSON of the reply. A fake service overrides this."""
        return self.statuses.pop(0) if self.statuses else self.status, {}

    def receive(self, request):
        with self._arrived:
            self.requests.append(request)
            self._arrived.notify_all()
            return self.answer(request)


class _Handler(BaseHTTPRequestHandler):
    def _respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = self.server.listener.receive(Request(self.command, self.path, self.headers, body))
        if status is not None:
            data = json.dumps(reply).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    do_GET = do_POST = do_PUT = _respond

    def log_message(self, *_):
        pass


@pytest.fixture
def listener():
    with Listener() as running:
        yield running
