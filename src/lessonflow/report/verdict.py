"""Whether the system is learning: repeats per session in the latest sessions, against as many before them."""

import math
from statistics import variance
from typing import Literal, NamedTuple

import pandas as pd

from lessonflow.report.activity import COUNTS

Tone = Literal["good", "warn", "bad", "neutral"]

_MIN_SESSIONS = 5
_USUAL_SESSIONS = 20
_RECENT_DAYS = 28
_CHANGE = 0.25
_STANDARD_ERRORS = 1.645
_FEW_PER_SESSION = 0.2


class Stretch(NamedTuple):
    sessions: int
    repeats_per_session: float
    repeat_share: float

    @classmethod
    def of(cls, sessions: pd.DataFrame) -> "Stretch":
        repeats, failures = (int(sessions[name].sum()) for name in ("repeats", "failures"))
        return cls(len(sessions), repeats / max(len(sessions), 1), repeats / max(failures, 1))


class Verdict(NamedTuple):
    tone: Tone
    headline: str
    evidence: str
    recent: Stretch
    earlier: Stretch | None = None


def verdict_on(activity: pd.DataFrame) -> Verdict:
    """Sessions are compared and not dates, since idle days prove nothing."""
    how = {"day": "min", "began": "min"} | dict.fromkeys(COUNTS, "sum")
    sessions = activity.groupby("session").agg(how).sort_values("began")
    if sessions.empty:
        return Verdict(
            "neutral", "Nothing recorded yet", "The first failure or correction starts this page.", Stretch.of(sessions)
        )
    if len(sessions) < 2 * _MIN_SESSIONS:
        evidence = f"A trend takes {2 * _MIN_SESSIONS} sessions, and the journal has {len(sessions)}."
        return Verdict("neutral", "Too early to tell", evidence, Stretch.of(sessions))
    lately = int((sessions["day"] > sessions["day"].max() - _RECENT_DAYS).sum())
    size = min(max(lately, _USUAL_SESSIONS), len(sessions) // 2)
    return _compared(sessions.iloc[-size:], sessions.iloc[-2 * size : -size])


def _compared(latest: pd.DataFrame, before: pd.DataFrame) -> Verdict:
    recent, earlier = Stretch.of(latest), Stretch.of(before)
    now, then = recent.repeats_per_session, earlier.repeats_per_session
    chance = _STANDARD_ERRORS * math.sqrt((variance(latest["repeats"]) + variance(before["repeats"])) / len(latest))
    evidence = (
        f"{now:.2f} repeats a session in the latest {recent.sessions:,} sessions, "
        f"against {then:.2f} in the {earlier.sessions:,} before."
    )
    return Verdict(*_judged(now, then, chance), evidence, recent, earlier)


def _judged(now: float, then: float, chance: float) -> tuple[Tone, str]:
    """A change counts when it is a quarter or more, and more than chance would give."""
    changed = abs(now - then) > max(chance, _CHANGE * then)
    if changed and now < then:
        return "good", f"Learning: repeats are down {1 - now / then:.0%}"
    if now <= _FEW_PER_SESSION:
        return "good", "Steady: mistakes are rarely repeated"
    if changed:
        return "bad", "Not learning: repeats are " + (f"up {now / then - 1:.0%}" if now < 3 * then else "up sharply")
    return "warn", "Not learning yet: no clear fall in repeats"
