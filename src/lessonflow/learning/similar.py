"""The content words of a text, in a form that survives rewording."""

from lessonflow.lean.patterns import Pattern

_WORD = Pattern(r"\w+(?:[./-]\w+)*")
_STOP_WORDS = frozenset("a an and are do for in is it not of on or the this to use with".split(" "))


def terms(text: str) -> frozenset[str]:
    """Lower-cased content words."""
    return frozenset(word.removesuffix("s") for word in _WORD.findall(text.lower()) if word not in _STOP_WORDS)
