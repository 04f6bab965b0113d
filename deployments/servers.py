"""Find the Prefect server for a command: the operator's, that of `serve`, or one started just for it."""

import os
import secrets
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, NamedTuple

import httpx
from filelock import FileLock, Timeout

from lessonflow.deployments import tether
from lessonflow.deployments.environment import client_environment, common_environment, prefect_folder, selected_server
from lessonflow.errors import LessonflowError
from lessonflow.lean import disk
from lessonflow.services.addresses import public_url

SERVER_MODULE = "lessonflow.deployments.server"
_START_SECONDS = 300


class Server(NamedTuple):
    description: str
    environment: dict[str, str]
    wait_for_start: Callable[[], None] = lambda: None


@contextmanager
def any_server() -> Iterator[Server]:
    """Never Prefect's own stand-in, the ephemeral server, which loses most task runs."""
    if url := selected_server():
        yield Server(f"the server at {public_url(url)}", {})
    elif port := _port_of_serve():
        yield Server(f"`lessonflow serve` at http://127.0.0.1:{port}", client_environment(port, password()))
    else:
        with _server_for_one_run() as server:
            yield server


def is_server_at_hand() -> bool:
    """Whether a run would be seen in a UI now, and need no server started for it."""
    return bool(selected_server() or _port_of_serve())


@contextmanager
def serving_on(port: int) -> Iterator[None]:
    """Be this home's one `serve`, and let other commands find its server."""
    try:
        held = FileLock(_file("serve.lock")).acquire(timeout=2)
    except Timeout:
        raise LessonflowError("`lessonflow serve` is already running for this home") from None
    with held:
        disk.replace(_file("serve.port"), str(port).encode())
        yield


def password_file() -> str:
    return _file("password")


def password() -> str:
    """`user:password`, made on first use and kept private."""
    with FileLock(_file("password.lock")):
        if not disk.read(password_file()).strip():
            disk.replace(password_file(), f"admin:{secrets.token_urlsafe(24)}\n".encode())
        return disk.read(password_file()).decode("utf-8-sig").strip()


def is_up(port: int) -> bool:
    """A server of ours listens before it is ready, so this waits for one that is starting."""
    try:
        url = f"http://127.0.0.1:{port}/api/health"
        return httpx.get(url, timeout=_START_SECONDS, trust_env=False, verify=False).is_success
    except httpx.TransportError:
        return False


def _port_of_serve() -> int | None:
    # Only the lock shows that the port is still ours, and so may be given the password.
    try:
        FileLock(_file("serve.lock")).acquire(timeout=0).lock.release()
    except Timeout:
        port = int(disk.read(_file("serve.port")) or 0)
        return port if port and is_up(port) else None
    return None


@contextmanager
def _server_for_one_run() -> Iterator[Server]:
    """Each run has its own, so that none can block another. They share the database that `serve` shows."""
    port = tether.free_port()
    environment = client_environment(port, password())
    with tempfile.TemporaryFile() as log:
        process = tether.start(
            *(SERVER_MODULE, str(port), "--for-one-run"),
            environment=common_environment() | environment,
            folder=prefect_folder(),
            output=log,
        )
        try:
            yield Server("a server started for each run", environment, lambda: _wait_for(process, port, log))
        finally:
            tether.stop(process)


def _wait_for(process: subprocess.Popen[bytes], port: int, log: IO[bytes]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while not is_up(port):
        if process.poll() is not None or time.monotonic() > deadline:
            log.seek(0)
            reason = "\n".join(log.read().decode(errors="replace").strip().splitlines()[-3:])
            advice = f"{prefect_folder()} holds only the history of runs, so a damaged one can be deleted"
            raise LessonflowError(f"the Prefect server did not start ({advice}):\n{reason}")
        time.sleep(0.05)


def _file(name: str) -> str:
    return os.path.join(prefect_folder(), name)
