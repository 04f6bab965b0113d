"""One real Prefect server for the test session.

In a conftest.py: `from support.prefect_server import prefect_server  # noqa: F401`
"""

import atexit
import os
import shutil
import sys
import tempfile
import uuid

import httpx
import pytest

from lessonflow.clock import stamp
from lessonflow.deployments import tether
from lessonflow.deployments.environment import NO_TELEMETRY
from support.servers import eventually

PASSWORD = "tests:not-a-secret"
INSTANT_RETRIES = {"PREFECT_TASKS_DEFAULT_RETRY_DELAY_SECONDS": "0.01"}

# Prefect reads these when it is imported, which is before any fixture runs.
_CLIENT_HOME = tempfile.mkdtemp(prefix="lessonflow-prefect-")
atexit.register(shutil.rmtree, _CLIENT_HOME, ignore_errors=True)
os.environ.update(NO_TELEMETRY, PREFECT_HOME=_CLIENT_HOME, PREFECT_SERVER_EPHEMERAL_ENABLED="false")


class PrefectApi:
    """Reads what the UI would show. `run` is a flow run's id, or the state that `return_state=True` gave."""

    def __init__(self, url, password=PASSWORD):
        self.url = url
        self.environment = {"PREFECT_API_URL": url, "PREFECT_API_AUTH_STRING": password}
        self.http = httpx.Client(base_url=url, auth=tuple(password.split(":", 1)), timeout=120, trust_env=False)

    def is_up(self):
        try:
            return self.http.get("/health").is_success
        except httpx.TransportError:
            return False

    def find(self, collection, **filters):
        return self.http.post(f"/{collection}/filter", json=filters).raise_for_status().json()

    def task_runs(self, run, count=1):
        """The run's task runs in the order they began, once `count` of them are recorded as over."""

        def recorded():
            found = self.find("task_runs", flow_runs={"id": _only(run)}, sort="EXPECTED_START_TIME_ASC")
            return found if sum(bool(one["end_time"]) for one in found) >= count else None

        return eventually(recorded)

    def deployment(self, name):
        """The deployment `flow/name`, or None."""
        reply = self.http.get(f"/deployments/name/{name}")
        return reply.json() if reply.is_success else None

    def states(self, name):
        """The states of a deployment's runs, oldest first, but for those that its schedule has yet to start."""
        deployment = self.deployment(name)
        where = (
            {"deployments": {"id": _only(deployment["id"])}, "sort": "EXPECTED_START_TIME_ASC"} if deployment else None
        )
        return (
            [run["state_name"] for run in self.find("flow_runs", **where) if not run["auto_scheduled"]] if where else []
        )

    def start_run(self, name):
        self.http.post(f"/deployments/{self.deployment(name)['id']}/create_flow_run", json={}).raise_for_status()

    def emit(self, event, **payload):
        body = {"id": str(uuid.uuid4()), "occurred": stamp(), "event": event, "payload": payload}
        self.http.post("/events", json=[body | {"resource": {"prefect.resource.id": "tests"}}]).raise_for_status()

    def artifacts(self, run):
        return self.find("artifacts", artifacts={"flow_run_id": _only(run)})

    def log_with(self, run, text):
        """The run's log messages that hold `text`, once there is one."""
        where = {"flow_run_id": _only(run)}
        return eventually(lambda: [log["message"] for log in self.find("logs", logs=where) if text in log["message"]])


def _only(run):
    return {"any_": [run if isinstance(run, str) else str(run.state_details.flow_run_id)]}


def _shared_server(config, tmp_path_factory):
    # Not a session fixture: each conftest that imported one would start a server of its own.
    if not hasattr(config, "prefect_api"):
        folder, port = tmp_path_factory.mktemp("prefect"), tether.free_port()
        api = PrefectApi(f"http://127.0.0.1:{port}/api")
        environment = api.environment | {"PREFECT_HOME": str(folder)}
        with open(folder / "server.log", "wb") as log:
            server = tether.start(
                "lessonflow.deployments.server", str(port), environment=environment, folder=folder, output=log
            )
        config.add_cleanup(lambda: _stop(server))
        eventually(lambda: server.poll() is not None or api.is_up(), seconds=300)
        assert server.poll() is None, (folder / "server.log").read_text()
        api.folder, config.prefect_api = folder, api
    return config.prefect_api


def _stop(server):
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    EventsWorker.drain_all()
    APILogWorker.drain_all()
    tether.stop(server)


@pytest.fixture
def prefect_server(pytestconfig, tmp_path_factory, monkeypatch):
    """Flows called in the test, and commands that it runs, use the server. Their retries are instant."""
    from prefect import Task
    from prefect.settings import temporary_settings

    api = _shared_server(pytestconfig, tmp_path_factory)
    environment = api.environment | INSTANT_RETRIES
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    for module in [module for name, module in sys.modules.items() if name.startswith("lessonflow.tasks.")]:
        for task in (value for value in vars(module).values() if isinstance(value, Task)):
            monkeypatch.setattr(task, "retry_delay_seconds", 0)
    with temporary_settings(environment):
        yield api
