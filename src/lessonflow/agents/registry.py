"""The agents we know. A further one is a name here, `<name>.py` for its hooks and `<name>_transcript.py`."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Protocol

    from lessonflow.agents.moment import Kind, Moment
    from lessonflow.agents.transcript import Reader

    class Adapter(Protocol):
        AGENT: str
        """The `agent` of its events."""
        SETTINGS_FILE: str
        TIMEOUT: int
        SHELL_TOOLS: str
        SESSION_VARIABLE: str
        EVENTS: dict[str, Kind]

        def moment_of(self, payload: dict[str, Any]) -> Moment | None: ...

        def reply(self, moment: Moment, text: str) -> dict[str, Any] | None: ...


NAMES = ("claude", "codex", "gemini")


def adapter(name: str) -> "Adapter":
    found: Adapter = _module(name)
    return found


def reader(name: str) -> "type[Reader]":
    found: type[Reader] = _module(f"{name}_transcript").TranscriptReader
    return found


def _module(name: str) -> "Any":
    __import__(f"lessonflow.agents.{name}")  # importlib is not loaded at start-up.
    return sys.modules[f"lessonflow.agents.{name}"]
