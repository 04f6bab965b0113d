"""Sorts one failure into noise, ordinary work or a lesson. The order of the steps is the policy."""

from lessonflow.learning.causes import ordinary
from lessonflow.learning.causes.cause import Cause
from lessonflow.learning.causes.failure import Failure

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    Step = Callable[[Failure], Cause | None]

# Raise this whenever a failure may get another key than before.
VERSION = 2


def classify(tool: str, tool_input: "str | dict[str, Any]", error: str) -> Cause:
    """The cause of one failure, judged from that failure alone."""
    failure = Failure(tool, tool_input, error)
    for step in _shell_steps(failure) if failure.is_shell else _tool_steps():
        if cause := step(failure):
            return cause
    from lessonflow.learning.causes.fallback import unknown_cause

    return unknown_cause(failure)


# The steps are generators so that the hook imports only the tables that it reaches.
def _tool_steps() -> "Iterator[Step]":
    yield from (ordinary.called_off, ordinary.probe)
    from lessonflow.learning.causes.known_files import EDITING

    yield EDITING
    from lessonflow.learning.causes import fallback, known_data, known_tools, known_usage

    yield from (fallback.hook_refusal, known_tools.HARNESS, known_tools.ARGUMENTS, known_tools.REMOTE)
    yield from (known_data.DATA, ordinary.outage, known_usage.PATHS)


def _shell_steps(failure: Failure) -> "Iterator[Step]":
    from lessonflow.learning.causes import fallback, known_data, known_files, known_git, known_shell, known_stacks, known_tools, known_usage

    yield ordinary.called_off
    if failure.exit_code is None:
        yield from (fallback.hook_refusal, known_tools.HARNESS)
        if not failure.command or "InputValidationError" in failure.text or "tool was called" in failure.text:
            yield known_tools.ARGUMENTS
    if "apply_patch" in failure.lower:
        yield known_files.EDITING
    yield from (ordinary.probe, known_shell.SYNTAX, known_shell.SETUP, known_stacks.STACKS, known_data.CONTAINERS)
    if failure.runs("git", "gh"):
        yield from (known_git.GIT, known_git.GITHUB)
    yield from (ordinary.report, known_usage.USAGE, known_data.DATA, known_usage.PATHS)
    yield from (ordinary.answer, ordinary.check, ordinary.outage)
