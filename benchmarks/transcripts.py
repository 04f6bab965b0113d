"""`import` of a transcript, against a program that only parses each of its lines. The size is in units of 10 KB."""

import sys
from collections.abc import Iterable, Iterator
from itertools import product
from pathlib import Path

from benchmarks.generate import transcript
from benchmarks.measure import PROGRAM, Row, peak_megabytes, scratch_project, seconds

_BARE = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def run(sizes: Iterable[int]) -> Iterator[Row]:
    for size, one_in in product(sizes, (25, 100)):
        with scratch_project() as project:
            file = Path(project.home, "session.jsonl")
            with file.open("w") as lines:
                lines.writelines(transcript(size // 100, seed=1, folder=project.root, one_in=one_in))
            bare = seconds([sys.executable, "-c", _BARE, str(file)])
            ours = seconds([PROGRAM, "import", str(file)], folder=project.root)
            name = f"one call in {one_in} fails"
            yield Row(name, size, ours / bare, "x json.loads")
            elsewhere = [PROGRAM, "--home", f"{project.home}/second", "import", str(file)]
            yield Row(name, size, peak_megabytes(elsewhere, folder=project.root), "MB")
