"""A real PostgreSQL on loopback."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

from support.needs import need
from support.servers import eventually, free_port, scratch_folder


@contextmanager
def postgres():
    """Gives the URL of an empty database, in the form that Prefect takes."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    programs = Path(need(found, "PostgreSQL")).resolve().parent
    folder, port = scratch_folder("postgres"), str(free_port())
    user = "nobody" if os.geteuid() == 0 else folder.owner()  # PostgreSQL refuses to run as root.
    shutil.chown(folder, user)
    options = {"user": user, "cwd": folder, "stdout": subprocess.DEVNULL}
    subprocess.run(
        [programs / "initdb", "-N", "-A", "trust", "-U", "prefect", "-E", "UTF8", "data"], check=True, **options
    )
    with subprocess.Popen(
        [programs / "postgres", "-F", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", ""], **options
    ) as server:
        try:
            eventually(lambda: subprocess.call([programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", port]) == 0)
            yield f"postgresql+asyncpg://prefect@127.0.0.1:{port}/postgres"
        finally:
            server.send_signal(signal.SIGINT)
