"""Questions to the Prefect server of the current settings."""

import time
from uuid import UUID

import httpx
from prefect import get_client
from prefect.client.schemas.filters import FlowRunFilter
from prefect.events.worker import EventsWorker
from prefect.logging.handlers import APILogWorker

from lessonflow.errors import LessonflowError
from lessonflow.flows.outcome import Step
from lessonflow.services.addresses import public_url

_RECORDING_SECONDS = 60


def require_server() -> None:
    """Raise, with the mend, unless the server answers and accepts our credentials."""
    with get_client(sync_client=True) as client:
        server = f"the Prefect server at {public_url(str(client.api_url))}"
        try:
            client.read_flows(limit=1)
        except httpx.HTTPStatusError as error:
            advice = "check PREFECT_API_URL, which ends in /api, and PREFECT_API_AUTH_STRING or PREFECT_API_KEY"
            raise LessonflowError(f"{server} answered {error.response.status_code}; {advice}") from None
        except (httpx.TransportError, ValueError):
            raise LessonflowError(f"{server} does not answer; start it, or unset PREFECT_API_URL") from None


def wait_until_recorded(run: Step) -> None:
    """Task runs reach the server's database as events, some time after the flow has ended."""
    EventsWorker.drain_all(timeout=_RECORDING_SECONDS)
    APILogWorker.drain_all(timeout=_RECORDING_SECONDS)
    deadline = time.monotonic() + _RECORDING_SECONDS
    while not _is_recorded(run) and time.monotonic() < deadline:
        time.sleep(0.05)


def _is_recorded(run: Step) -> bool:
    expected = {one.state.state_details.task_run_id for one in run.steps} - {None}
    return all(map(_is_recorded, run.steps)) and (not expected or expected <= _ended_tasks(run))


def _ended_tasks(run: Step) -> set[UUID]:
    of_run = FlowRunFilter.model_validate({"id": {"any_": [run.state.state_details.flow_run_id]}})
    with get_client(sync_client=True) as client:
        return {one.id for one in client.read_task_runs(flow_run_filter=of_run) if one.state and one.state.is_final()}
