"""The steps of a rotation. Text reaches the archive before it leaves the lessons file, so a kill loses nothing."""

from typing import Any, Literal, NamedTuple

from lessonflow import views
from lessonflow.clock import DAY, stamp
from lessonflow.journal.index import Index
from lessonflow.lean.digest import digest
from lessonflow.learning.lesson import Lesson
from lessonflow.learning.vagueness import is_vague
from lessonflow.rules.archive import Item, add_to_archive, archived_text, month_file
from lessonflow.rules.entries import Entry, entries, mark_archived
from lessonflow.rules.legacy import RawEntry, events_in, raw_entries
from lessonflow.rules.limits import LessonsLimits
from lessonflow.rules.read_back import LESSONS_FILE, read_back
from lessonflow.rules.rotation import mark_rotated
from lessonflow.rules.writing import exclusively
from lessonflow.worktree import read_text, write_text


class Retirement(NamedTuple):
    action: Literal["archive", "prune"]
    entry: Entry
    note: str

    @property
    def file(self) -> str:
        return month_file(self.entry.touched)

    def __str__(self) -> str:
        return f"{self.action} {self.entry.lesson.id} to {self.file}: {self.entry.lesson.summary}"

    def as_dict(self) -> dict[str, Any]:
        return {"id": self.entry.lesson.id, "summary": self.entry.lesson.summary, "file": self.file, "note": self.note}


def retirements(found: list[Entry], limits: LessonsLimits, now: float) -> list[Retirement]:
    """An entry's age runs from its latest occurrence or decision."""
    due = []
    for entry in found:
        if entry.lesson.status == "RESOLVED" and entry.touched < stamp(now - limits.archive_days * DAY):
            due.append(Retirement("archive", entry, f"Archived — resolved, and quiet for {limits.archive_days} days"))
        elif entry.lesson.status == "NEEDS_FIX" and entry.touched < stamp(now - limits.prune_days * DAY):
            due.append(Retirement("prune", entry, f"Pruned — unresolved after {limits.prune_days} days"))
    return due


def vague_entries(found: list[Entry]) -> list[tuple[Lesson, str]]:
    """Each lesson whose Prevention, or drafted Prevention, says nothing to act on, with that text."""
    lessons = [entry.lesson for entry in found]
    texts = (one.prevention if one.source == "resolved" else one.draft and one.draft.prevention for one in lessons)
    return [(lesson, text) for lesson, text in zip(lessons, texts, strict=True) if text and is_vague(text)]


def move_raw_entries(index: Index) -> int:
    """Move the entries that another hook appended to the archive, verbatim, once they are in the journal."""
    with exclusively(index):
        text = read_text(index.project, LESSONS_FILE)
        moved = {_key(text, raw): raw for raw in raw_entries(text)}
        if moved:
            index.record(events_in(text))
            add_to_archive(
                index.project, (Item(month_file(raw.ts), key, text[raw.start : raw.end]) for key, raw in moved.items())
            )
            # That hook may have appended more meanwhile.
            write_text(index.project, LESSONS_FILE, _without(read_text(index.project, LESSONS_FILE), moved))
        return len(moved)


def retire_entries(index: Index, now: float) -> list[Retirement]:
    """Archive and prune, then write the lessons file afresh, which sorts it."""
    with exclusively(index):
        read_back(index)
        due = retirements(entries(index), LessonsLimits.of(index.project), now)
        add_to_archive(index.project, map(_item, due))
        mark_archived(index, [one.entry for one in due], now)
        views.refresh(index)
        mark_rotated(index, now)
        return due


def _item(due: Retirement) -> Item:
    return Item(
        due.file, digest(due.entry.lesson.id, due.entry.touched), archived_text(due.entry.lesson, "Note", due.note)
    )


def _key(text: str, raw: RawEntry) -> str:
    return digest(raw.id, text[raw.start : raw.end].rstrip())


def _without(text: str, moved: dict[str, RawEntry]) -> str:
    kept, position = [], 0
    for raw in raw_entries(text):
        if _key(text, raw) in moved:
            kept.append(text[position : raw.start])
            position = raw.end
    return "".join(kept) + text[position:]
