"""Proposes a fix where the calls that followed a failure show one."""

from lessonflow.learning.causes.command import command_of, simple_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def infer_fix(tool: str, tool_input: "str | dict[str, Any]", error: str, next_calls: "list[dict[str, Any]]") -> str:
    """One sentence on what made the call work, or "" when the later calls do not show it."""
    failed = simple_commands(command_of(tool_input))
    for call in next_calls:
        if call.get("ok") and not call.get("parallel"):
            worked = simple_commands(command_of(call.get("input", "")))
            if any(words[0] == "python" and ["python3", *words[1:]] in worked for words in failed):
                return "Run `python3` instead of `python`."
    return ""
