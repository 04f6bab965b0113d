"""Made-up histories and transcripts. A few causes are very common and most are rare, as in real ones."""

import json
import random
import time
from collections.abc import Iterator
from typing import Any

from lessonflow.clock import DAY, stamp

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_FAILURES = (
    ("python tools/{a}.py", "Exit code 127\nbash: line 1: python: command not found"),
    ("python3 -m {b}", "Exit code 1\nTraceback (most recent call last):\nModuleNotFoundError: No module named '{a}'"),
    ("{a} build --{b}", "Exit code 2\nerror: unknown option '--{b}'"),
    ("cat src/{a}/{b}.ts", "Exit code 1\ncat: src/{a}/{b}.ts: No such file or directory"),
    ("git push origin {a}", "Exit code 1\n ! [rejected] {a} -> {a} (fetch first)\nerror: failed to push some refs"),
    ("pytest tests/test_{a}.py", "Exit code 1\n{log}\nFAILED tests/test_{a}.py::test_{b} - assert 1 == 2\n1 failed"),
    ("./scripts/{a}.sh", "Exit code 1\n{log}\nerror: the {b} lock is held; release it with {a} unlock"),
    ("grep -r {a} src", "Exit code 1"),
)
_CORRECTIONS = ("Use {a}, not {b}, for {c}", "Never edit {a}/{b}.py by hand", "Run {a} {b} before touching {c}")


def word(chance: random.Random) -> str:
    number = int(chance.paretovariate(0.35)) % len(_SYLLABLES) ** 3
    return "".join(_SYLLABLES[number // len(_SYLLABLES) ** place % len(_SYLLABLES)] for place in range(3))


def prose(chance: random.Random, lines: int) -> str:
    return "\n".join(" ".join(word(chance) for _ in range(9)) for _ in range(lines))


def failure(chance: random.Random) -> tuple[str, str]:
    """A command and its error."""
    command, error = chance.choice(_FAILURES)
    words = {"a": word(chance), "b": word(chance), "log": prose(chance, chance.randrange(25)) * ("{log}" in error)}
    return command.format(**words), error.format(**words)


def history(size: int, seed: int) -> Iterator[dict[str, Any]]:
    """`size` events in the import format, over the last half year. One in twenty is a correction."""
    chance, now = random.Random(seed), time.time()
    for number in range(size):
        agent = ("claude-code", "codex", "gemini")[number // 20 % 3]
        when = stamp(now - 180 * DAY * (1 - number / size))
        event = {"id": f"e{number}", "ts": when, "session": f"s{number // 20}", "agent": agent}
        if chance.random() < 0.05:
            text = chance.choice(_CORRECTIONS).format(a=word(chance), b=word(chance), c=word(chance))
            yield event | {"kind": "correction", "text": text, "fix": f"See docs/{word(chance)}.md"}
        else:
            command, error = failure(chance)
            yield event | {"kind": "failure", "tool": "Bash", "input": {"command": command}, "error": error}


def transcript(megabytes: int, seed: int, folder: str, one_in: int) -> Iterator[str]:
    """Claude Code's rows. One call in `one_in` fails, a prompt comes as often, and results run from a line to 30 KB."""
    chance, size, number = random.Random(seed), 0, 0
    outputs = [prose(chance, min(500, int(8 * chance.paretovariate(0.8)))) for _ in range(300)]

    def row(role: str, content: object, **more: object) -> str:
        ids = {"parentUuid": f"{number:036}", "isSidechain": False, "type": role}
        usage = {"usage": {"input_tokens": 9, "output_tokens": 99, "cache_read_input_tokens": 9999}}
        message = {"role": role, "content": content} | (usage if role == "assistant" else {})
        place = {"timestamp": stamp(1.79e9 + number), "cwd": folder, "sessionId": f"t{seed}", "gitBranch": "main"}
        return json.dumps(ids | {"message": message} | more | place, separators=(",", ":")) + "\n"

    while size < megabytes << 20:
        number += 1
        failed, (command, error) = chance.random() < 1 / one_in, failure(chance)
        output, call_id = error if failed else chance.choice(outputs), f"toolu_{seed:04}{number:020}"
        result = {"type": "tool_result", "content": output, "is_error": failed, "tool_use_id": call_id}
        rows = [
            *([row("user", f"Now add {prose(chance, 2)}")] if number % one_in == 1 else []),
            row("assistant", [{"type": "text", "text": chance.choice(outputs)[:300]}]),
            row("assistant", [{"type": "tool_use", "id": call_id, "name": "Bash", "input": {"command": command}}]),
            row("user", [result], toolUseResult={"stdout": output, "stderr": ""}),
        ]
        size += sum(map(len, rows))
        yield from rows
