"""One failed call with its agent's envelope taken off, and the names that may be shown for it."""

from lessonflow.lean.patterns import Pattern
from lessonflow.learning.causes.command import command_of, fields_of, program_of, simple_commands, string_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MAX_ERROR = 4_200
_MAX_COMMAND = 8_000
_BRIEF_LINES = 8

_SHELL_TOOLS = (
    "bash", "shell", "powershell", "exec", "exec_command", "shell_command", "local_shell", "container.exec",
    "write_stdin", "run_shell_command", "run_terminal_cmd", "run_in_terminal", "execute_command", "execute_bash",
)  # fmt: skip
_PATH_FIELDS = ("file_path", "filePath", "path", "absolute_path", "dir_path", "notebook_path", "target_file", "url")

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
_JSON_ENVELOPES = ('{"output":', '{"exitCode":', '{"stdout":', '{"content":', '[{"type":', "MCP tool '")
_JSON_EXIT_CODE = Pattern(r'"exit_?[cC]ode": ?(-?\d{1,10})')
_HARNESS_MARKS = ("<tool_use_error>", "exec_command failed", "write_stdin failed", "failed to parse function")
_ECHOED_TEXT = ("\nString: ", "Failed to find expected lines in ")

# Commands that only set the stage or trim the output, and so are not the point of a command line.
BYSTANDERS = (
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
    *BYSTANDERS, "ls", "find", "fd", "rm", "cp", "mv", "ln", "diff", "curl", "wget", "ssh", "scp", "tar", "kill",
    "pkill", "pgrep", "open", "rmdir", "du", "dig", "nc", "ping", "file",
    "ps", "date", "stat", "which", "pytest", "psql", "sqlite3", "mysql", "chmod", "touch",
)  # fmt: skip
_WITH_COMMAND_GROUPS = ("gh", "glab", "aws", "az", "gcloud")
_SUBGROUPS = ("run", "compose", "mod", "tool", "worktree", "stash", "remote", "submodule", "flake", "pip", "artisan")
INTERPRETERS = ("python", "python3", "node", "bun", "tsx", "deno", "ruby", "php", "perl", "bash", "sh", "zsh", "pwsh")
_SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".pl", ".sh", ".ps1")

# Few enough characters and joints that no sentence, path or import fits.
_TOKEN = Pattern(r"(?a)(?=.{1,40}\Z)[-_.]{0,2}[A-Za-z0-9]++(?:[-_.:+]{1,2}[A-Za-z0-9]++){0,4}\+{0,2}")


class Failure:
    """`text` is what the tool said. `is_shell` means that a shell said it, not the agent's harness in its place."""

    __slots__ = ("command", "commands", "exit_code", "is_shell", "lower", "path", "text", "tool")

    def __init__(self, tool: str, tool_input: "str | dict[str, Any]", error: str) -> None:
        self.tool = tool.removeprefix("functions.")
        is_shell_tool = self.tool.lower() in _SHELL_TOOLS or tool.endswith("__Bash")
        self.is_shell = is_shell_tool and not error.startswith(_HARNESS_MARKS)
        self.command = command_of(tool_input)[:_MAX_COMMAND] if is_shell_tool else ""
        self.commands = [launched(words) for words in simple_commands(self.command)] if self.command else []
        self.path = "" if is_shell_tool else _path_of(tool_input)
        self.text, self.exit_code = _unwrapped(error)
        self.lower = self.text.lower()

    def says(self, cues: tuple[str, ...]) -> bool:
        """Whether the output holds any of these lower-case phrases."""
        return any(map(self.lower.__contains__, cues))

    def is_brief(self) -> bool:
        """Whether the output is a message rather than a log."""
        return len(set(self.text.split("\n"))) <= _BRIEF_LINES

    def runs(self, *programs: str) -> bool:
        """Whether the command line starts any of these programs."""
        return any(program_of(words[0]) in programs for words in self.commands)

    def culprit(self, named: str = "") -> list[str]:
        """The simple command that failed: the one that signs the message, or holds the word that it names."""
        main = [words for words in self.commands if words[0] not in BYSTANDERS]
        holders = [words for words in self.commands if named and any(_holds(word, named) for word in words[1:])]
        lines = "\n" + self.lower
        signers = [words for words in holders or self.commands if f"\n{program_of(words[0])}: " in lines]
        return (signers or holders or main or self.commands or [[self.tool]])[-1]

    def label(self, named: str = "") -> list[str]:
        """What to call the culprit. A usage text that repeats further words of it shows them to be subcommands."""
        if not self.commands:
            return self.tool_label()
        words = self.culprit(named)
        label = label_of(words)
        while (longer := words[: len(label) + 1]) != label and longer[:-1] == label:
            if not (longer[-1].isalpha() and f"{' '.join(longer)} [" in self.text):
                break
            label = longer
        return label

    def tool_label(self) -> list[str]:
        """An MCP tool goes by its server and name, however the agent joins them."""
        if not self.tool.startswith("mcp_"):
            return [self.tool]
        return self.tool.removeprefix("mcp").lstrip("_").split("__" if "__" in self.tool else "_", 1)


def is_token(text: str) -> bool:
    """Whether a word from a call or its output is plain enough to be shown to an agent or leave the machine."""
    return _TOKEN.fullmatch(text) is not None


def label_of(words: list[str]) -> list[str]:
    """A command's program with its subcommands or script, such as `gh pr view`."""
    program = program_of(words[0])
    operands = [] if program in _WITHOUT_SUBCOMMANDS else _after_options(words[1:])
    if program in INTERPRETERS and operands and operands[0].endswith(_SCRIPT_SUFFIXES):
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


def launched(words: list[str]) -> list[str]:
    """`npx eslint` and `python -m pytest` are calls of eslint and pytest."""
    for length in (1, 2):
        if " ".join((program_of(words[0]), *words[1:length])) in _LAUNCHERS:
            program, *arguments = _after_options(words[length:]) or words
            return [program[:1] + program[1:].partition("@")[0], *arguments]
    return words


def _path_of(tool_input: "str | dict[str, Any]") -> str:
    fields = fields_of(tool_input)
    if not fields and isinstance(tool_input, str):
        return tool_input[:_MAX_COMMAND]
    return next((fields[name] for name in _PATH_FIELDS if isinstance(fields.get(name), str)), "")


def _from_json(envelope: str) -> str:
    """The output that Codex, Cursor and MCP clients put in JSON, with its exit code as a line like Claude Code's."""
    fields = string_fields(envelope.rpartition(" with response: ")[2])
    texts = [text for name, text in fields if name in ("output", "stdout", "stderr", "text")]
    return "\n".join([f"Exit code {code}" for code in _JSON_EXIT_CODE.findall(envelope)] + texts) or envelope


def _unwrapped(error: str) -> tuple[str, int | None]:
    if len(error) > _MAX_ERROR:
        error = f"{error[: _MAX_ERROR // 2]}\n{error[-_MAX_ERROR // 2 :]}"
    if error.startswith(_JSON_ENVELOPES):
        error = _from_json(error)
    if "\x1b" in error:
        error = _COLOURS.sub("", error)
    error = error.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").replace("‘", "'").replace("’", "'")
    for start in _ECHOED_TEXT:
        error = "".join(error.partition(start)[:2])
    # Splitting leaves the text at every fourth place, and the pattern's three groups between.
    parts = _ENVELOPE.split(error)
    codes = [part for place, part in enumerate(parts) if place % 4 and part]
    return "".join(parts[::4]).strip(), int(codes[0]) if codes else None
