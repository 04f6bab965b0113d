"""`import` of a transcript, against a program that only parses each of its lines. The size is in units of 10 KB."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from benchmarks.generate import transcript
from benchmarks.measure import PROGRAM, Row, peak_megabytes, scratch_project, seconds

_BARE = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def run(sizes: Iterable[int]) -> Iterator[Row]:
    for size in sizes:
        with scratch_project() as project:
            file = Path(project.home, "session.jsonl")
            with file.open("w") as lines:
                lines.writelines(transcript(size // 100, seed=1, folder=project.root))
            bare = seconds([sys.executable, "-c", _BARE, str(file)])
            ours = seconds([PROGRAM, "import", str(file)], folder=project.root)
            yield Row("transcript import", size, ours / bare, "x json.loads")
            elsewhere = [PROGRAM, "--home", f"{project.home}/second", "import", str(file)]
            yield Row("transcript import: memory", size, peak_megabytes(elsewhere, folder=project.root), "MB")
