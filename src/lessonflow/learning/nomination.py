"""How likely a prompt is to correct the agent or to state a standing rule. Hook-safe."""

from lessonflow.lean.patterns import Pattern

NOMINATE = 0.3
NUDGE = 0.5

_CUE = Pattern(r"^no\b|\b(?:don'?t|do not|never|always|wrong|instead|i said|i told you|why did you|should have)\b")


def correction_likelihood(
    text: str, previous_reply: str = "", first_in_session: bool = False, interrupted: bool = False
) -> float:
    """A figure from 0 to 1 for the words that a person typed, to compare with `NOMINATE` and `NUDGE`."""
    return 0.6 if _CUE.search(text[:300].lower()) else 0.0
