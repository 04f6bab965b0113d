"""AGENTS.md and GEMINI.md, which hold copies of the rules for Codex and Gemini CLI."""

from lessonflow.journal.index import Index
from lessonflow.rules.writing import write_rules


def refresh(index: Index) -> list[str]:
    """Give each installed agent the rules that exist already. Returns the files that changed."""
    return write_rules(index, restore=True, only_copies=True)
