"""Bring the rules to review."""

from lessonflow.project import Project
from lessonflow.tasks.policy import side_effect
from lessonflow.team.pull_request import PullRequestSettings, propose


@side_effect
def propose_rules(project: Project) -> str:
    return propose(project) if PullRequestSettings.of(project).nightly else "Skipped: no pull request is asked for."
