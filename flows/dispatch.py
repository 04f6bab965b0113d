"""What follows an approval or a reopen."""

from typing import Any

from prefect import State, flow

from lessonflow.flows.reconcile import reconciled


@flow(name="dispatch")
def dispatch(project: str, issue: int) -> State[Any]:
    """If the issue is Approved or Reopened by a legal move, and waits for nothing, hand it to the executor."""
    return reconciled(project, issue)
