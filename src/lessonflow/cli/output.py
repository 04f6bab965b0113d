"""Printing. Captured text is data, so nothing printed here can drive the terminal."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence

_CONTROLS = (*range(9), *range(11, 32), *range(127, 160), *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_VISIBLE = {code: ascii(chr(code))[1:-1] for code in _CONTROLS} | {ord("\r"): ""}


def show(args: Namespace, data: object, lines: Iterable[str]) -> None:
    """Print `data` under `--json`, and otherwise `lines`."""
    text = json.dumps(data, indent=2, default=str) if args.json else inert("\n".join(lines))
    if text:
        print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding), flush=True)


def warn(message: str) -> None:
    print(f"lessonflow: {inert(message)}", file=sys.stderr)


def inert(text: str) -> str:
    return text.translate(_VISIBLE)


def table(rows: Sequence[Sequence[object]]) -> list[str]:
    """The rows as aligned lines. The last column is left unpadded, so it may be long."""
    cells = [[" ".join(str(cell).split()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
