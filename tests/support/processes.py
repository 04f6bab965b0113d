"""Commands that run in the background while a test watches."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

from support.servers import answers


@contextmanager
def running(module, *args, log, env=None, **options):
    """`python -m module`, in a process group of its own. It is stopped at the end, and its log shown on failure."""
    with open(log, "ab") as output:
        command = [sys.executable, "-m", module, *map(str, args)]
        process = subprocess.Popen(
            command, stdout=output, stderr=output, env=os.environ | (env or {}), start_new_session=True, **options
        )
    try:
        yield process
    finally:
        process.terminate()
        with suppress(subprocess.TimeoutExpired):
            process.wait(60)
        kill_group(process)
        print(log.read_text())


def kill_group(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def child_of(process, module):
    """The pid and the arguments of the child that runs this module, or None."""
    listing = subprocess.run(["ps", "-Aww", "-o", "ppid=,pid=,args="], capture_output=True, text=True, check=True)
    for parent, pid, *words in map(str.split, listing.stdout.splitlines()):
        if int(parent) == process.pid and module in words:
            return int(pid), words[words.index(module) + 1 :]
    return None


def prefect_answers(port):
    return answers(f"http://127.0.0.1:{port}/api/health")
