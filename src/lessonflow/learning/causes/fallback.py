"""Groups a failure that no table knows by its program and its key line, with the variable parts masked."""

from lessonflow.lean.patterns import Pattern
from lessonflow.learning.causes.cause import Cause
from lessonflow.learning.causes.failure import Failure, label_of
from lessonflow.learning.causes.ordinary import noise, work
from lessonflow.learning.causes.signs import shown

_KEY_WORDS = 8
_END_LINES = 4

# The first of these to find a line picks it: an explicit error, a complaint, then a usage text.
_KEY_LINES = (
    Pattern(r"(?im)^\W{0,6}(?:[\w.-]{1,30}:? )?(?:error|fatal|err!)\b.{0,12}?\w{3}.*"),
    Pattern(
        r"(?im)^.{0,120}?\b(?:cannot|can't|could not|couldn't|unable to|failed|not (?:found|allowed|permitted|supported)"
        r"|denied|invalid|unknown|missing|required|requires|must|refus\w+|forbidden|unauthorized|already exists"
        r"|no such|does not exist|HTTP 4\d\d)\b.*"
    ),
    Pattern(r"(?im)^usage:.*"),
)

# One pass, in this order. A flag, a constant's name and a status code name the cause, so they stay.
_MASKS = Pattern(
    r"""(?x)
      (?P<kept> (?<![\w-])--[a-z][a-z-]*+ | \b[A-Z]++_[A-Z_]++\b | \b4\d\d\b(?![.:/-]\d) )
    | (?P<quoted> (?<!\w)'[^'\n]*+' | "[^"\n]*+"(?!\s?[:,}]) | `[^`\n]*+` )
    | (?P<path_or_id> (?<![^\s(\[=",]) [^\s/\\@\d",]*+ [/\\@\d] [^\s",]*+ )
    | (?P<file> \b[\w-]{1,80}+\.[a-z]{1,5}\b )"""
)
_WORD = Pattern(r"[\w-]+")
_HOOK_REFUSAL = Pattern(r"(?is)(?:hook (?:blocking )?error|blocked by \w{0,20} ?hook)[^:]{0,40}:\s*(?:\[.*?\]:\s*)?(.*)")
_STACK_TRACE = ("traceback (most recent", "\n    at ", "goroutine ", "\n\tat ", "stack backtrace")

# Kinds of error for the summary: a word of the key line, our name for it, and the severity.
_KINDS = (
    (("401", "unauthorized", "authenticat", "login", "logged", "credential", "expired"), "not signed in", "high"),
    (("403", "denied", "permission", "permitted", "forbidden", "not allowed"), "not permitted", "medium"),
    (("404", "not found", "no such", "not exist", "unknown", "not find"), "something it names was not found", "low"),
    (("409", "already"), "something it creates already exists", "low"),
    (("missing", "required", "requires", "must"), "a requirement is not met", "low"),
    (("400", "422", "invalid", "usage", "unsupported", "expected", "pars", "syntax"), "the input was rejected", "low"),
)
_CATEGORIES = {"git": "git", "gh": "git", "glab": "git", "jq": "data", "psql": "data", "sqlite3": "data"} | {
    program: "containers" for program in ("docker", "docker-compose", "podman", "kubectl", "helm")
}


def hook_refusal(failure: Failure) -> Cause | None:
    """A project's hook states a standing rule, so each distinct refusal is a lesson. Our own guards have theirs."""
    if "hook" not in failure.lower or failure.exit_code is not None or not (found := _HOOK_REFUSAL.search(failure.text)):
        return None
    if "lessonflow" in failure.lower:
        return noise("a guard stopped the call")
    return Cause("lesson", f"hook:{_masked(found[1], [])}", "Hook: a project hook refused the call", "tooling", "medium")


def unknown_cause(failure: Failure) -> Cause:
    """A lesson when a program or tool states a complaint; a crash or a silent exit is ordinary work."""
    if failure.is_shell and failure.says(_STACK_TRACE):
        return work("a script crashed")
    if failure.is_shell and not failure.command:
        return work("a process that was started earlier failed")
    line = _key_line(failure)
    if not line:
        return work("the command failed without saying why") if failure.text else noise("there was no output")
    words = failure.culprit()
    label = label_of(words)
    message = _masked(line, words[len(label) :])
    kind, severity = next((row[1:] for row in _KINDS if any(cue in message for cue in row[0])), ("it failed", "low"))
    status = next((f" ({word})" for word in message.split() if len(word) == 3 and word.isdigit()), "")
    key = f"unknown:{' '.join(label)}:{message}"
    return Cause("lesson", key, f"{shown(label)}: {kind}{status}", _category(label[0]), severity)


def _key_line(failure: Failure) -> str:
    """A complaint opens or closes the output. One in the middle of a long log is just part of the log."""
    lines = [line for line in failure.text.split("\n") if line.strip()]
    ends = "\n".join(lines[:_END_LINES] + lines[_END_LINES:][-_END_LINES:])
    for pattern in _KEY_LINES:
        if found := pattern.search(ends):
            return found[0]
    return "" if failure.is_shell else failure.text


def _masked(line: str, arguments: list[str]) -> str:
    """The line's first words, less whatever differs from one occurrence to the next."""
    text = _MASKS.sub(lambda found: found["kept"] or " ", line[:400])
    operands = {word.lower() for word in arguments if word[:1] != "-"}
    return " ".join([word for word in _WORD.findall(text.lower()) if word not in operands][:_KEY_WORDS])


def _category(program: str) -> str:
    return "mcp" if program.startswith("mcp_") else _CATEGORIES.get(program, "other")
