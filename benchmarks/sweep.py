"""The sweep's cost as the history grows: the whole command, and its delivery steps without Prefect."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator

from benchmarks.generate import history
from benchmarks.measure import Row, floor, scratch_project
from lessonflow.delivery import staleness, wiki
from lessonflow.journal import store
from lessonflow.journal.events import new_event
from lessonflow.journal.index import Index
from lessonflow.project import Project


def run(sizes: Iterable[int]) -> Iterator[Row]:
    for size in sizes:
        with scratch_project() as project:
            with open(project.file("history.jsonl"), "w", encoding="utf-8") as file:
                file.writelines(json.dumps(event) + "\n" for event in history(size, seed=1))
            _command(project, "import", file.name)
            yield _row("sweep: first, on a new Prefect database", size, lambda: _command(project, "sweep"))
            yield _row("sweep: nothing new", size, lambda: _command(project, "sweep"))
            for new in (0, 10, 10_000):
                _log(project, new)
                yield _row(f"wiki and staleness: {new:,} new", size, lambda: _deliver(project))


def _row(name: str, size: int, work: Callable[[], object]) -> Row:
    start = time.perf_counter()
    work()
    return Row(name, size, (time.perf_counter() - start) / floor(), "x floor")


def _command(project: Project, *args: str) -> None:
    subprocess.run([sys.executable, "-m", "lessonflow", *args], cwd=project.root, check=True, capture_output=True)


def _log(project: Project, count: int) -> None:
    store.append(project, (new_event("correction", text=f"Correction {count} {number}") for number in range(count)))
    with Index(project):
        pass  # Indexing them is capture's cost, and is measured there.


def _deliver(project: Project) -> None:
    wiki.publish(project)
    with Index(project) as index:
        staleness.examine(index, time.time())
