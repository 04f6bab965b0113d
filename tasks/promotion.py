"""Turn patterns into rules. Each task starts from the journal, so a retry repeats nothing."""

import time

from lessonflow.delivery.notices import announce
from lessonflow.journal.index import Index
from lessonflow.journal.receipts import is_delivered, record_receipt
from lessonflow.plural import counted
from lessonflow.project import Project
from lessonflow.rules import promoting, writing
from lessonflow.rules.promotion import plan
from lessonflow.rules.rule import standing_rules
from lessonflow.tasks.policy import side_effect

_ANNOUNCED = "rules-announced"


@side_effect
def decide_promotions(project: Project) -> list[str]:
    """Record the new rules, the deleted ones and the regressions."""
    with Index(project) as index:
        changes, drafts = promoting.decide(index, lambda: plan(index, time.time()))
    waiting = [f"{draft.lesson.id} waits since {draft.lacks}: {draft.lesson.summary}" for draft in drafts]
    return [*map(str, changes), *waiting] or ["Nothing to promote."]


@side_effect
def write_rules(project: Project) -> list[str]:
    with Index(project) as index:
        return [f"Updated {file}" for file in writing.write_rules(index)]


@side_effect
def log_rules(project: Project) -> list[str]:
    with Index(project) as index:
        return [f"Logged {rule.tag} as {rule.state}" for rule in promoting.log_rules(index)]


@side_effect
def announce_rules(project: Project) -> list[str]:
    """Ask for a review of the rules that nobody was told of, in one message."""
    with Index(project) as index:
        new = [rule for rule in standing_rules(index) if not is_delivered(index, _ANNOUNCED, rule.key)]
        if not new:
            return []
        keys = sorted(rule.key for rule in new)
        lines = [f"{counted(len(new), 'new rule')} to review and commit:"]
        lines += (f"{rule.tag} in {rule.file}: {rule.text}" for rule in new)
        told = announce(project, " ".join(keys), "\n".join(lines))
        record_receipt(index, _ANNOUNCED, keys)
        return [*lines, *told]
