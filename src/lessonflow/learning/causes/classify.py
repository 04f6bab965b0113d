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
VERSION = 6


def classify(tool: str, tool_input: "str | dict[str, Any]", error: str) -> Cause:
    """The cause of one failure, judged from that failure alone."""
    failure = Failure(tool, tool_input, error)
    if cause := ordinary.called_off(failure):
        return cause
    for step in _shell_steps(failure) if failure.is_shell else _tool_steps():
        if cause := step(failure):
            return cause
    from lessonflow.learning.causes.fallback import unknown_cause

    return unknown_cause(failure)


# The steps are generators so that the hook imports only the tables that it reaches.
def _tool_steps() -> "Iterator[Step]":
    from lessonflow.learning.causes.known_files import EDITING

    yield from (ordinary.probe, EDITING)
    yield from _harness_steps()
    from lessonflow.learning.causes.known_paths import PATHS
    from lessonflow.learning.causes.known_tools import REMOTE

    yield from (REMOTE, PATHS)
    from lessonflow.learning.causes.known_data import DATA

    yield from (DATA, ordinary.outage)


def _harness_steps() -> "Iterator[Step]":
    from lessonflow.learning.causes.fallback import hook_refusal
    from lessonflow.learning.causes.known_tools import ARGUMENTS, HARNESS

    yield from (hook_refusal, HARNESS, ARGUMENTS)


def _shell_steps(failure: Failure) -> "Iterator[Step]":
    opening = failure.lower[:80]
    if "apply_patch" in failure.command[:80] or "apply_patch" in opening:
        yield from _tool_steps()
    if failure.exit_code is None and (failure.is_brief() or "hook" in opening or "tool was called" in opening):
        yield from _harness_steps()
    yield ordinary.probe
    yield from _steps_before_reports(failure)
    yield ordinary.report
    from lessonflow.learning.causes.known_data import DATA
    from lessonflow.learning.causes.known_paths import PATHS
    from lessonflow.learning.causes.known_usage import USAGE

    yield from (USAGE, DATA, PATHS, ordinary.answer, ordinary.check, ordinary.outage)


def _steps_before_reports(failure: Failure) -> "Iterator[Step]":
    """Causes that are lessons even when a test run or a build is what shows them."""
    from lessonflow.learning.causes.known_setup import SETUP
    from lessonflow.learning.causes.known_shell import SYNTAX

    yield from (SYNTAX, SETUP)
    if not failure.commands or any("git" in words[:2] or "gh" in words[:2] for words in failure.commands):
        from lessonflow.learning.causes.known_git import GIT, GITHUB

        yield from (GIT, GITHUB)
    from lessonflow.learning.causes.known_data import CONTAINERS
    from lessonflow.learning.causes.known_stacks import STACKS
    from lessonflow.learning.causes.known_usage import REJECTED_WORDS

    yield from (STACKS, CONTAINERS, REJECTED_WORDS)
