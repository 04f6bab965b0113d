"""A loopback proxy that records requests and spoils the chosen ones."""

import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

from support.servers import eventually

DROP = "drop"
_PER_HOP = {"connection", "content-encoding", "content-length", "host", "keep-alive", "transfer-encoding"}


@dataclass
class Fault:
    pattern: str
    answer: int | str | None
    forward: bool = True
    times: int = 1
    skip: int = 0
    headers: dict = field(default_factory=dict)
    before: object = None


class Handler(BaseHTTPRequestHandler):
    """Passes each request to its server's `answer(method, path, headers, body)`, for a status, headers and a body."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, headers, content = self.server.answer(self.command, self.path, self.headers, body)
        if status == DROP:
            self.close_connection = True
            return
        self.send_response_only(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond


class LoopbackServer(ThreadingHTTPServer):
    """Serves `answer` at `url` while it is used as a context manager."""

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Proxy(LoopbackServer):
    """`requests` lists what came, as `PUT /path?query`."""

    def __init__(self, target):
        super().__init__()
        self.requests, self.faults, self._under_way = [], [], []
        self._upstream = httpx.Client(base_url=target, timeout=120, trust_env=False, verify=False)
        self._lock = threading.Lock()

    def fail(self, pattern, answer, **how):
        """Answer a request that matches `pattern` with a status, with DROP for no reply, or with None for the real one.

        The request takes effect first unless `forward=False`. It happens `times` times, after `skip` matches have
        passed unharmed. `before` is called while the request waits, to stage a race or a kill.
        """
        self.faults.append(Fault(pattern, answer, **how))

    def wait_until_idle(self):
        """A killed client's last request may still be on its way."""
        eventually(lambda: not self._under_way)

    def answer(self, *request):
        self._under_way.append(request)
        try:
            return self._answer(*request)
        finally:
            self._under_way.pop()

    def _answer(self, method, path, headers, body):
        fault = self._fault_for(f"{method} {path}") or Fault("", None)
        if fault.before:
            fault.before()
        if fault.forward:
            reply = self._upstream.request(method, path, headers=_end_to_end(headers), content=body)
        if fault.answer:
            return fault.answer, fault.headers, b""
        return reply.status_code, _end_to_end(reply.headers), reply.content

    def _fault_for(self, request):
        with self._lock:
            self.requests.append(request)
            for fault in self.faults:
                if fault.times and re.search(fault.pattern, request):
                    fault.skip -= 1
                    if fault.skip < 0:
                        fault.times -= 1
                        return fault
        return None


def _end_to_end(headers):
    return {name: value for name, value in headers.items() if name.lower() not in _PER_HOP}
