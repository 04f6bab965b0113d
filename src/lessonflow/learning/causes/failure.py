"""One failed call with its agent's envelope taken off, and the names that may be shown for it."""

from lessonflow.lean.patterns import Pattern
from lessonflow.learning.causes.command import command_of, fields_of, program_of, simple_commands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_ERROR = 4_200
_MAX_COMMAND = 8_000

_SHELL_TOOLS = (
    "bash", "shell", "powershell", "exec", "exec_command", "shell_command", "local_shell", "container.exec",
    "write_stdin", "run_shell_command", "run_terminal_cmd", "run_in_terminal", "execute_command", "execute_bash",
)  # fmt: skip
_PATH_FIELDS = ("file_path", "filePath", "path", "absolute_path", "dir_path", "notebook_path", "target_file")

_COLOURS = Pattern(r"\x1b(?:\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,200}\x07?|[()].)?")
_ENVELOPE = Pattern(
    r"""(?mx)
      ^(?:Error:\ )?Exit\ [Cc]ode:?\ (-?\d{1,10})                                       # Claude Code, Gemini CLI
    | ^(?:Process|Command)\ (?:exited|failed)\ with\ (?:exit\ )?code:?\ (-?\d{1,10})    # Codex, Cursor
    | <(?:shellId:\ \w{1,40}\ completed|exited)\ with\ exit\ code\ (-?\d{1,10})>        # Copilot
    | ^(?:Chunk\ ID|Wall\ time|Original\ token\ count|Total\ output\ lines|Process\ Group\ PGID|Background\ PIDs):.*
    | ^(?:Command:\ .*|Directory:\ .*|(?:Error|Signal|Stdout|Stderr):\ \((?:none|empty)\))
    | ^(?:Output|Stdout|Stderr):\ ?(?:\(empty\))? | ^\(no\ output\)
    | </?(?:tool_use_error|untrusted_context|bash_metadata|shell_metadata|error)>"""
)
_ECHOED_TEXT = ("\nString: ", "Failed to find expected lines in ")

# Commands that only set the stage or trim the output, and so are not the point of a command line.
_BYSTANDERS = (
    "cd", "pushd", "popd", "echo", "printf", "export", "set", "source", ".", "sleep", "true", "exit", "mkdir", "pwd",
    "head", "tail", "tee", "sort", "uniq", "wc", "cut", "tr", "cat", "grep", "rg", "sed", "awk", "xargs", "jq",
)  # fmt: skip
_LAUNCHERS = (
    "npx", "bunx", "pnpx", "uvx", "xcrun", "npm exec", "pnpm exec", "pnpm dlx", "yarn dlx", "bun x", "uv run",
    "poetry run", "pipenv run", "pipx run", "bundle exec", "python -m", "python3 -m", "py -m",
)  # fmt: skip
_OPTIONS_WITH_VALUE = (
    "-C", "-c", "-R", "-F", "-n", "-f", "-p", "--repo", "--filter", "--prefix", "--cwd", "--dir", "--with", "--project",
    "--python", "--directory", "--package", "--extra", "--group", "--namespace", "--context", "--profile",
)  # fmt: skip
_WITHOUT_SUBCOMMANDS = (
    *_BYSTANDERS, "ls", "find", "fd", "rm", "cp", "mv", "ln", "diff", "curl", "wget", "ssh", "scp", "tar", "kill",
    "pkill", "pgrep", "ps", "date", "stat", "which", "pytest", "psql", "sqlite3", "mysql", "chmod", "touch",
)  # fmt: skip
_WITH_COMMAND_GROUPS = ("gh", "glab", "aws", "az", "gcloud")
_SUBGROUPS = ("run", "compose", "mod", "tool", "worktree", "stash", "remote", "submodule", "flake", "pip", "artisan")
_INTERPRETERS = ("python", "python3", "node", "bun", "tsx", "deno", "ruby", "php", "perl", "bash", "sh", "zsh", "pwsh")
_SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".pl", ".sh", ".ps1")

# Few enough characters and joints that no sentence, path or import fits.
_TOKEN = Pattern(r"(?a)(?=.{1,40}\Z)[-_.]{0,2}[A-Za-z0-9]++(?:[-_.:+]{1,2}[A-Za-z0-9]++){0,4}\+{0,2}")


class Failure:
    """`text` is what the tool said; `exit_code` is None when no process ran to its end."""

    __slots__ = ("command", "commands", "exit_code", "is_shell", "lower", "path", "text", "tool")

    def __init__(self, tool: str, tool_input: "str | dict[str, Any]", error: str) -> None:
        self.tool = tool.removeprefix("functions.").replace("__", "_")
        self.is_shell = self.tool.lower() in _SHELL_TOOLS or tool.endswith("__Bash")
        self.command = command_of(tool_input)[:_MAX_COMMAND] if self.is_shell else ""
        self.commands = [_launched(words) for words in simple_commands(self.command)] if self.command else []
        self.path = "" if self.is_shell else _path_of(tool_input)
        self.text, self.exit_code = _unwrapped(error)
        self.lower = self.text.lower()

    def says(self, cues: tuple[str, ...]) -> bool:
        """Whether the output holds any of these lower-case phrases."""
        return any(map(self.lower.__contains__, cues))

    def runs(self, *programs: str) -> bool:
        """Whether the command line starts any of these programs."""
        return any(program_of(words[0]) in programs for words in self.commands)

    def culprit(self, named: str = "") -> list[str]:
        """The simple command that failed: the one that signs the message, or holds the word that it names."""
        main = [words for words in self.commands if words[0] not in _BYSTANDERS]
        holders = [words for words in self.commands if named and any(_holds(word, named) for word in words[1:])]
        lines = "\n" + self.lower
        signers = [words for words in holders or self.commands if f"\n{program_of(words[0])}: " in lines]
        return (signers or holders or main or self.commands or [[self.tool]])[-1]


def is_token(text: str) -> bool:
    """Whether a word from a call or its output is plain enough to be shown to an agent or leave the machine."""
    return _TOKEN.fullmatch(text) is not None


def label_of(words: list[str]) -> list[str]:
    """A command's program with its subcommands or script, such as `gh pr view`."""
    program = program_of(words[0])
    operands = [] if program in _WITHOUT_SUBCOMMANDS else _after_options(words[1:])
    if program in _INTERPRETERS and operands and operands[0].endswith(_SCRIPT_SUFFIXES):
        return [program, program_of(operands[0])]
    depth = 2 if program in _WITH_COMMAND_GROUPS or (operands and operands[0] in _SUBGROUPS) else 1
    label = [program]
    for word in operands[:depth]:
        if not (word[:1].islower() and word.replace("-", "").replace(":", "").isalnum()):
            break
        label.append(word)
    return label


def _holds(word: str, named: str) -> bool:
    return word.lstrip("-").partition("=")[0] == named.lstrip("-") or named in word.split(",")


def _after_options(words: list[str]) -> list[str]:
    start = 0
    while start < len(words) and words[start].startswith("-"):
        start += 2 if words[start] in _OPTIONS_WITH_VALUE else 1
    return words[start:]


def _launched(words: list[str]) -> list[str]:
    """`npx eslint` and `python -m pytest` are calls of eslint and pytest."""
    for length in (1, 2):
        if " ".join((program_of(words[0]), *words[1:length])) in _LAUNCHERS:
            return _after_options(words[length:]) or words
    return words


def _path_of(tool_input: "str | dict[str, Any]") -> str:
    fields = fields_of(tool_input)
    if not fields and isinstance(tool_input, str):
        return tool_input[:_MAX_COMMAND]
    return next((fields[name] for name in _PATH_FIELDS if isinstance(fields.get(name), str)), "")


def _unwrapped(error: str) -> tuple[str, int | None]:
    if len(error) > _MAX_ERROR:
        error = f"{error[: _MAX_ERROR // 2]}\n{error[-_MAX_ERROR // 2 :]}"
    if "\x1b" in error:
        error = _COLOURS.sub("", error)
    error = error.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("‘", "'").replace("’", "'")
    for start in _ECHOED_TEXT:
        error = "".join(error.partition(start)[:2])
    # Splitting leaves the text at every fourth place, and the pattern's three groups between.
    parts = _ENVELOPE.split(error)
    codes = [part for place, part in enumerate(parts) if place % 4 and part]
    return "".join(parts[::4]).strip(), int(codes[0]) if codes else None
