"""Move what is old out of the lessons file. Like promotion's, these tasks tell Prefect nobody's words."""

import time

from lessonflow.journal.index import Index
from lessonflow.project import Project
from lessonflow.rules import rotating
from lessonflow.rules.promotion import evidence
from lessonflow.tasks.policy import side_effect


@side_effect
def move_raw_entries(project: Project) -> str:
    with Index(project) as index:
        return f"Raw entries moved to the archive: {rotating.move_raw_entries(index):,}"


@side_effect
def flag_vague_preventions(project: Project) -> list[str]:
    with Index(project) as index:
        return [f"Vague Prevention. Give specifics with {one.command}" for one in rotating.vague_preventions(index)]


@side_effect
def retire_entries(project: Project) -> list[str]:
    with Index(project) as index:
        retired = rotating.retire_entries(index, time.time())
    return [f"{one.note}. {one.entry.lesson.id} ({evidence(one.entry.lesson)}) to {one.file}" for one in retired]
