"""When rotation is due. Its steps are in `archiving`, since `brief` asks this and must start quickly."""

from lessonflow.clock import DAY, stamp
from lessonflow.journal.index import Index
from lessonflow.journal.receipts import is_delivered, record_receipt
from lessonflow.rules.entries import OPENED, TOUCHED, exceed
from lessonflow.rules.limits import LessonsLimits
from lessonflow.rules.read_back import LESSONS_FILE
from lessonflow.worktree import read_text

_ROTATION = "rotation"
_MONTH = 31 * DAY


def due(index: Index, now: float) -> list[str]:
    """Why rotation is due, if it is. Once it has run, nothing makes it due again that day."""
    [(last,)] = index.query(
        "SELECT coalesce(max(event), '') FROM receipts WHERE destination = ? AND event <= ?", _ROTATION, stamp(now)
    )
    if last == stamp(now)[:10]:
        return []
    limits = LessonsLimits.of(index.project)
    lines = read_text(index.project, LESSONS_FILE).count("\n")
    stale_before, month_ago = stamp(now - limits.stale_days * DAY), stamp(now - _MONTH)
    triggers = {
        f"the lessons file has {lines:,} lines": lines > limits.max_lines,
        f"more than {limits.max_resolved} entries are RESOLVED": exceed(
            index, limits.max_resolved, "status = 'RESOLVED'"
        ),
        f"more than {limits.max_stale} entries have been NEEDS_FIX for over {limits.stale_days} days": exceed(
            index, limits.max_stale, f"status = 'NEEDS_FIX' AND first < ?2 AND {OPENED} < ?2", stale_before
        ),
        "the monthly rotation has not run": last < month_ago
        and exceed(index, 0, f"last < ?2 AND {TOUCHED} < ?2", month_ago),
    }
    return [reason for reason, fired in triggers.items() if fired]


def mark_rotated(index: Index, now: float) -> None:
    if not is_delivered(index, _ROTATION, today := stamp(now)[:10]):
        record_receipt(index, _ROTATION, [today])
