"""The sweep's own housekeeping, none of which leaves the machine."""

import time

from lessonflow import views
from lessonflow.agents import history
from lessonflow.journal.index import Index
from lessonflow.plural import counted
from lessonflow.project import Project
from lessonflow.rules import rotation
from lessonflow.tasks.policy import side_effect


@side_effect
def import_transcripts(project: Project) -> str:
    """Record what the hook missed."""
    with Index(project) as index:
        return f"Found {counted(history.import_transcripts(index), 'new event')}."


@side_effect
def refresh_views(project: Project) -> None:
    with Index(project) as index:
        views.refresh(index)


@side_effect
def check_rotation(project: Project) -> list[str]:
    """The reasons to rotate now, if any."""
    with Index(project) as index:
        return rotation.due(index, time.time())
