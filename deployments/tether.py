"""Child processes that cannot outlive their parent, even when it is killed outright."""

import os
import runpy
import signal
import socket
import subprocess
import sys
import threading
import time
from typing import IO

_GRACE_SECONDS = 15


def start(
    module: str, *args: str, environment: dict[str, str], folder: str, output: IO[bytes] | None = None
) -> subprocess.Popen[bytes]:
    """Run `python -m module`. It is asked to end when its standard input closes, as it does when we die."""
    command = [sys.executable, "-m", __name__, module, *args]
    # In a session of its own it misses the terminal's Ctrl-C, so we can stop the parts in order.
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=output,
        stderr=output,
        env=os.environ | environment,
        cwd=folder,
        start_new_session=True,
    )


def stop(child: subprocess.Popen[bytes]) -> None:
    try:
        child.communicate(timeout=_GRACE_SECONDS + 1)
    except subprocess.TimeoutExpired:
        child.kill()
        child.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def _end_with_parent() -> None:
    os.read(0, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    os._exit(1)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
