"""What follows a close."""

from typing import Any

from prefect import State, flow

from lessonflow.flows.reconcile import reconciled


@flow(name="on-close")
def on_close(project: str, issue: int) -> State[Any]:
    """If the issue has a valid Closure: unblock its dependents, tick its parents and write its lessons to the wiki."""
    return reconciled(project, issue)
