"""Scratch servers on loopback. Each lives until the test process ends, however many modules import its fixture."""

import atexit
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import httpx


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def scratch_folder(name):
    folder = Path(tempfile.mkdtemp(prefix=f"lessonflow-{name}-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def start(command, health_url, log, **options):
    with log.open("wb") as output:
        server = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
    atexit.register(lambda: (server.kill(), server.wait()))
    eventually(lambda: server.poll() is not None or answers(health_url), seconds=400)
    assert server.poll() is None, log.read_text()
    return server


def answers(url):
    try:
        return httpx.get(url, timeout=60, trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


def eventually(check, seconds=120):
    """The first true result of `check`."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return result


def checked(reply):
    assert reply.is_success, f"{reply.request.method} {reply.url}: {reply.status_code} {reply.text[:500]}"
    return reply.json() if reply.content.strip() else None
