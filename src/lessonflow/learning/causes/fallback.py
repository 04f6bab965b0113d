"""Groups a failure that no table knows by its program and its key line, with the variable parts masked."""

from lessonflow.lean.patterns import Pattern
from lessonflow.learning.causes.cause import Cause
from lessonflow.learning.causes.failure import Failure
from lessonflow.learning.causes.ordinary import noise, work
from lessonflow.learning.causes.programs import INTERPRETERS, is_shell_name, is_token, label_of
from lessonflow.learning.causes.signs import shown

_KEY_WORDS = 8
_END_LINES = 4
_STACK_TRACES = ("traceback (most recent", "\n    at ", "goroutine ", "\n\tat ", "stack backtrace")

# What runners add around any failure, and remarks that are not the failure.
_FILLER = Pattern(
    r"(?i)^\W{0,6}(?:warn|hint|note|tip|info|debug)|^(?:\[\S{1,60} )?[$>] |^(?:===|---)"
    r"|exit(?:ed with)?(?: exit)? (?:code|status)|ELIFECYCLE|task failed"
    r"|^make\S{0,9} \*\*\*|complete log of this run|^npm (?:error|ERR!) code|\b\d{1,9} errors?\b"
)
_EXPLICIT_ERROR = Pattern(r"(?im)^\W{0,6}(?:[\w.-]{1,30}:? )?(?:error|fatal|err!)\b.{0,12}?\w{3}.*")
_COMPLAINT = Pattern(
    r"(?im)^.{0,120}?\b(?:cannot|can't|could not|couldn't|unable to|failed|not (?:found|allowed|permitted)|denied"
    r"|not supported|invalid|illegal|unknown|missing|required|requires|must|refus\w+|forbidden|unauthorized|expired"
    r"|blocked|already exists|no such|does(?: not|n't) exist|error|HTTP 4\d\d)\b.*"
)

# One pass, in this order. A flag, a constant's name and a status code name the cause, so they stay.
_MASKS = Pattern(
    r"""(?x)
      (?P<kept> (?<![\w-])--[a-z][a-z-]*+ | \b[A-Z]++_[A-Z_]++\b | (?<![\w#.:/-])4[0-2]\d\b(?![.:/-]\d) )
    | (?P<quoted> (?<!\w)'[^'\n]*+' | (?<!\w)"[^"\n]*+" | `[^`\n]*+` )
    | (?P<path_or_id> (?<![^\s(\[=]) [^\s/\\@\d]*+ [/\\@\d] \S*+ )
    | (?P<file> (?<![\w-])[\w-]++\.[a-z]{1,5}\b )
    | (?P<redacted> \[REDACTED\] )"""
)
_WORD = Pattern(r"[\w-]+")
_JSON_MESSAGE = Pattern(r'"(?:error|message|detail|error_description)": ?"((?:[^"\\]|\\.){1,400})')
_HOOK_REFUSAL = Pattern(
    r"(?is)(?:hook (?:blocking )?error|blocked by \w{0,20} ?hook)[^:]{0,40}:\s{0,9}(?:\[.{0,400}?\]:\s)?(.*)"
    r"|hook \S{1,99} denied this tool"
)

# Kinds of error, by words of the key line. The first three concern a whole program, whichever subcommand met them.
_PROGRAM_WIDE_KINDS = (
    (("401", "unauthorized", "authenticat", "login", "logged", "credential", "expired"), "not signed in", "high"),
    (("403", "denied", "permission", "permitted", "forbidden", "not allowed"), "not permitted", "medium"),
    (("not running", "not installed", "configured", "initiali", "config", "database"), "not set up", "medium"),
)
_KINDS = (
    *_PROGRAM_WIDE_KINDS,
    (("404", "found", "no such", "not exist", "unknown", "not find", "resolve"), "something was not found", "low"),
    (("certificate", "ssl", "tls"), "a certificate was not trusted", "medium"),
    (("409", "already", "exists"), "something already exists or is in use", "low"),
    (("missing", "required", "requires", "must"), "a requirement is not met", "low"),
    (("400", "422", "invalid", "illegal", "usage", "support", "expected", "pars"), "its input was rejected", "low"),
    ((" no ",), "something was not found", "low"),
    (("cannot", "can t", "refus", "blocked"), "it refused the request", "low"),
    (("",), "it reported an error", "low"),
)
_CATEGORIES = {
    **dict.fromkeys(("git", "gh", "glab"), "git"),
    **dict.fromkeys(("jq", "yq", "psql", "mysql", "sqlite3"), "data"),
    **dict.fromkeys(("docker", "docker-compose", "podman", "kubectl", "helm"), "containers"),
}


def hook_refusal(failure: Failure) -> Cause | None:
    """A project's hook states a standing rule, so each reason is a lesson. Our own guards already have theirs."""
    if "hook" not in failure.lower or not (found := _HOOK_REFUSAL.search(failure.text)):
        return None
    if "lessonflow" in failure.lower:
        return noise("a guard stopped the call")
    if found[1]:
        key, subject = f"hook:{_masked(found[1])}", "Hook"
    else:
        label = next((label_of(words) for words in failure.commands if words[0] != "cd"), failure.tool_label())
        key, subject = f"hook-on:{' '.join(label)}", shown(label)
    return Cause("lesson", key, f"{subject}: a project hook refused the call", "tooling", "medium")


def unknown_cause(failure: Failure) -> Cause:
    """A lesson when a program or tool states a complaint. A crash, or a log without one, is ordinary work."""
    if not failure.text:
        return noise("there was no output")
    if failure.is_shell and (not failure.command or failure.says(_STACK_TRACES)):
        return work("a script or a running process failed")
    label = failure.label() if failure.is_shell else failure.tool_label()
    line = _key_line(failure, label[0])
    if is_shell_name(line.partition(":")[0]):
        return _lesson(["Shell"], _masked(line.partition(": ")[2].removeprefix("line ")), "shell")
    message = _masked(line, *failure.culprit()[len(label) :])
    category = "mcp" if failure.tool.startswith("mcp_") else _CATEGORIES.get(label[0], "other")
    return _lesson(label, message, category) if message else work("the command failed without saying why")


def _lesson(label: list[str], message: str, category: str) -> Cause:
    row = next(row for row in _KINDS if any(cue in f" {message}" for cue in row[0]))
    _, kind, severity = row
    label = label[:1] if row in _PROGRAM_WIDE_KINDS and label[0] not in INTERPRETERS else label
    named = [word for word in message.split() if (word.isdigit() or word.startswith("--")) and is_token(word)]
    summary = f"{shown(label)}: {kind}" + (f" ({named[0]})" if named else "")
    return Cause("lesson", f"{category}:{' '.join(label)}:{message}", summary, category, severity)


def _key_line(failure: Failure, program: str) -> str:
    """A complaint opens or closes the output. One in the middle of a long log is just part of the log."""
    if failure.text[0] in "{[" and (found := _JSON_MESSAGE.search(failure.text)) and program not in INTERPRETERS:
        return found[1]
    lines = [line for line in dict.fromkeys(failure.text.split("\n")) if line.strip() and not _FILLER.search(line)]
    ends = "\n".join(lines[:_END_LINES] + lines[_END_LINES:][-_END_LINES:])
    if found := _EXPLICIT_ERROR.search(ends):
        return found[0]
    if signed := [line for line in failure.complaints() if line in ends and not _FILLER.search(line)]:
        return signed[0]
    if (failure.is_brief() or "usage" in failure.lower or not failure.is_shell) and (found := _COMPLAINT.search(ends)):
        return found[0]
    is_script = program in (*INTERPRETERS, "curl") or "." in program
    is_bare_message = len(lines) == 1 == len(failure.commands) and not is_script
    return lines[0] if lines and (is_bare_message or not failure.is_shell) else ""


def _masked(line: str, *arguments: str) -> str:
    """The line's first words, less whatever differs from one occurrence to the next."""
    text = _MASKS.sub(lambda found: found["kept"] or " ", line[:400])
    operands = {word.lower() for word in arguments if word[:1] != "-"}
    return " ".join([word for word in _WORD.findall(text.lower()) if word not in operands][:_KEY_WORDS])
