"""Turn what people did to the lessons file into decisions. Only an edit made here, of our own text, is trusted."""

from collections.abc import Iterator

from lessonflow.errors import LessonflowError
from lessonflow.journal.events import SYNCED, Event, new_event
from lessonflow.journal.index import Index
from lessonflow.lean.digest import digest
from lessonflow.learning.lesson import Lesson
from lessonflow.learning.lessons import decision, find
from lessonflow.rules.entry_text import ShownEntry, fields_of, parsed
from lessonflow.rules.plain import plain
from lessonflow.rules.written import Written
from lessonflow.worktree import block_in, read_text

LESSONS_FILE = ".claude/rules/lessons-learned.md"
BLOCK = "lessons"

_DECISIONS = {"NEEDS": "reopening", "OPEN": "reopening", "REOPENED": "reopening", "DISMISSED": "dismissal"}


def read_back(index: Index) -> None:
    text = read_text(index.project, LESSONS_FILE)
    if in_conflict(text):
        return
    written = Written(index.project)
    for entry in _entries_in(text):
        ours = (entry.id, entry.seal) in written
        key = digest(entry.id, entry.seal, entry.lines)
        if (ours and not entry.edits()) or index.has(key):
            continue
        lesson = _lesson(index, entry.id)
        if lesson and ours and not _was_pulled(index, entry):
            index.record(_edits(lesson, entry, key))
        else:
            index.record(_draft(lesson, entry, key))


def in_conflict(text: str) -> bool:
    """A merge left both sides in the file, so our block can be neither read nor replaced yet."""
    return f"lessonflow:{BLOCK}" in text and "\n<<<<<<< " in f"\n{text}" and "\n>>>>>>> " in text


def _entries_in(text: str) -> list[ShownEntry]:
    return parsed(block_in(text, BLOCK) or "")[0]


def _lesson(index: Index, lesson_id: str) -> Lesson | None:
    try:
        return find(index, lesson_id)
    except LessonflowError:
        return None


def _was_pulled(index: Index, entry: ShownEntry) -> bool:
    from lessonflow.rules.commits import versions_from_elsewhere

    return any(entry in _entries_in(text) for text in versions_from_elsewhere(index.project, LESSONS_FILE))


def _edits(lesson: Lesson, entry: ShownEntry, key: str) -> Iterator[Event]:
    """New advice resolves the lesson, unless the Status was changed to something else as well."""
    edits = entry.edits()
    word = edits.pop("status", "").strip("*`_ ").upper().replace("_", " ").replace("-", " ").partition(" ")[0]
    ruling = _DECISIONS.get(word)
    if edits or word in ("RESOLVED", "FIXED", "DONE"):
        kept = {"fix": lesson.fix, "prevention": lesson.prevention if lesson.source == "resolved" else ""}
        resolution = decision("resolution", lesson, **kept | edits) | {"id": digest(key) if ruling else key}
        lesson = lesson._replace(decisions=lesson.decisions | {"resolution": resolution})
        yield resolution
    if ruling:
        yield decision(ruling, lesson) | {"id": key}


def _draft(lesson: Lesson | None, entry: ShownEntry, key: str) -> Iterator[Event]:
    """Keep whatever is news here, as advice from another machine."""
    advice = {name: entry.value(name) for name in ("fix", "prevention")}
    known = {"", *fields_of(lesson).values()} if lesson else {""}
    if lesson and known.issuperset(map(plain, advice.values())):
        return
    about = (
        lesson.reference()
        if lesson
        else {"lesson": entry.id, "kind": "failure", "summary": entry.summary, "events": []}
    )
    if not any(advice.values()):
        advice["prevention"] = entry.summary if entry.value("status") == "RESOLVED" else ""
    if any(advice.values()):
        yield new_event(
            "resolution", id=key, origin=SYNCED, about=about, fix=advice["fix"], prevention=advice["prevention"]
        )
