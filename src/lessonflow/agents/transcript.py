"""What reading any agent's transcript takes. Most lines are told apart by their bytes and never parsed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from lessonflow.agents.moment import Call
from lessonflow.lean import jsontext

LINE_LIMIT = 32 << 20
"""A longer line is an image or a dump, and is skipped."""
_HEAD_BYTES = 1 << 20


class Transcript(NamedTuple):
    path: Path
    folder: str
    """Where the session started."""
    session: str
    is_subagent: bool = False


class Place(NamedTuple):
    """When and where something happened."""

    ts: str
    session: str
    branch: str = ""
    subagent: str = ""
    folder: str = ""


class Finished(NamedTuple):
    call: Call
    place: Place
    issued: int
    """The offset of the line that made the call."""


class Typed(NamedTuple):
    text: str
    place: Place
    previous_reply: str = ""
    interrupted: bool = False


class Reader(ABC):
    """Fed one transcript's lines in order. It reports successes only while `wants_successes` is set."""

    agent: ClassVar[str]
    resumable: ClassVar[bool] = True
    """Reading may start anywhere, once the reader has been made."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.wants_successes = False

    @staticmethod
    @abstractmethod
    def recognises(row: dict[str, Any]) -> bool:
        """Whether one of a file's first rows marks it as this agent's."""

    @staticmethod
    @abstractmethod
    def candidates(roots: list[str]) -> Iterator[Path]:
        """The files that may be sessions in these checkouts."""

    def is_filed_under(self, root: str) -> bool:
        """Whether the agent keeps it with this checkout's sessions, as it does after a history is moved there."""
        return False

    @abstractmethod
    def describe(self) -> Transcript: ...

    @abstractmethod
    def read(self, line: bytes, offset: int) -> Iterable[Finished | Typed]: ...


def row_of(line: bytes) -> dict[str, Any]:
    """The line's object, or an empty one: the formats are the vendors' own, and an odd line costs only itself."""
    try:
        row = jsontext.loads(line.decode(errors="replace"))
    except ValueError:
        return {}
    return row if isinstance(row, dict) else {}


def first_rows(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        while file.tell() < _HEAD_BYTES and (line := file.readline(LINE_LIMIT)):
            if row := row_of(line):
                yield row
