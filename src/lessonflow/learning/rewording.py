"""Tells when two corrections say the same thing in different words."""

from lessonflow.learning.similar import terms


def wording_of(text: str, fix: str) -> str:
    """A canonical form: corrections with equal wordings are the same correction."""
    return " ".join(sorted(terms(f"{text} {fix}")))


def link_keys(wording: str) -> list[str]:
    """Buckets, of which alike wordings share at least one."""
    return wording.split()[:3]


def alike(wording_a: str, wording_b: str) -> bool:
    """Whether two wordings are one correction."""
    a, b = set(wording_a.split()), set(wording_b.split())
    return len(a & b) > 0.7 * len(a | b)
