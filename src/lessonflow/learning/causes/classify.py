"""Sorts one failure into noise, ordinary work or a lesson."""

from lessonflow.lean.patterns import Pattern
from lessonflow.learning.causes.cause import Cause
from lessonflow.learning.causes.command import command_of, program_of, simple_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1

_ENVELOPE = Pattern(r"^Exit code \d+|</?tool_use_error>")
_VARIABLE = Pattern(r"\S*/\S*|\d+")
_NAME = Pattern(r"[\w.-]{1,60}")


def classify(tool: str, tool_input: "str | dict[str, Any]", error: str) -> Cause:
    """The cause of one failure, judged from that failure alone."""
    text = _ENVELOPE.sub("", error[:4000]).strip()
    if not text or "doesn't want to proceed" in text or "Sibling tool call" in text:
        return Cause("noise", "noise", "Nothing went wrong")
    if "has not been read yet" in text:
        advice = "Read a file in this session before you edit or overwrite it."
        return Cause("lesson", "edit-before-read", "Edit: the file had not been read", "editing", "low", advice)
    commands = simple_commands(command_of(tool_input))
    name = program_of(commands[-1][0]) if commands else tool
    name = name if _NAME.fullmatch(name) else "A tool"
    return Cause("lesson", f"{name}:{_VARIABLE.sub('_', text.splitlines()[0][:200])}", f"{name}: failed")
