"""A loopback HTTP server that keeps what it is sent: a webhook's far end, and the base of a fake service."""

import json
import threading
from email.message import Message
from typing import NamedTuple

import pytest

from support.proxy import DROP, LoopbackServer


class Request(NamedTuple):
    method: str
    path: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Listener(LoopbackServer):
    """Answers with the next of `statuses`, then with `status`. A status of None drops the connection instead."""

    def __init__(self):
        super().__init__()
        self.requests = []
        self.statuses = []
        self.status = 200
        self._arrived = threading.Condition()

    @property
    def payloads(self):
        return [request.json for request in self.requests if request.body]

    def wait_for(self, count=1, timeout=60):
        """The requests, once there are at least `count`."""
        with self._arrived:
            assert self._arrived.wait_for(lambda: len(self.requests) >= count, timeout), self.requests
        return self.requests

    def reply_to(self, request):
        """The status and the JSON of the reply. A fake service overrides this."""
        return self.statuses.pop(0) if self.statuses else self.status, {}

    def answer(self, *parts):
        with self._arrived:
            self.requests.append(Request(*parts))
            self._arrived.notify_all()
            status, reply = self.reply_to(self.requests[-1])
        return status or DROP, {"Content-Type": "application/json"}, json.dumps(reply).encode()


@pytest.fixture
def listener():
    with Listener() as running:
        yield running
