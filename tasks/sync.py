"""Exchange events with the team."""

from lessonflow.project import Project
from lessonflow.tasks.policy import side_effect
from lessonflow.team.sync import sync


@side_effect
def sync_journal(project: Project) -> list[str]:
    exchange = sync(project)
    return exchange.lines() if exchange else ["Skipped: no sync remote is set."]
