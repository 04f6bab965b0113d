"""Failures of the shell itself and of the machine's set-up, which count even in the middle of a build or test."""

from lessonflow.learning.causes.failure import Failure
from lessonflow.learning.causes.signs import Family, Sign

_NOT_FOUND = ("not found", "is not recognized as", "unknown command: ", "no such file or directory")
_MISSING_PROGRAM = (
    r"(?m)command not found: (\S+)|(?:^|: )([^\s:]{1,99}): command not found|sh: (?:line )?\d+: ([^\s:]+): not found"
    r"|'([^'\s]{1,99})' is not recognized as|fish: Unknown command: (\S+)|^env: '?([^\s:'/]+)'?: No such file"
    r"""|exec: "([^"\s]+)": executable file not found|^make(?:\[\d\])?: ([\w.-]+): No such file"""
)
_NODE_TOOLS = (
    "tsc|tsx|tsup|vite|vitest|jest|mocha|eslint|prettier|biome|oxlint|turbo|nx|next|nuxt|astro|webpack|rollup|esbuild"
    "|playwright|prisma|svelte-kit|vue-tsc|react-scripts|rimraf|cross-env|husky|lint-staged|ng"
)
_SYNTAX = ("syntax error", "parse error", "unexpected eof", "unmatched ", "bad substitution", "unterminated quoted")
_SHELL_SAYS = r"(?m)^(?:\S{0,40}sh|\(eval\)):.{0,40}?"


def _kills_by_pattern(failure: Failure) -> bool:
    return failure.exit_code in (143, 144, -1, -15) and ("pkill -f" in failure.command or "-9 -f" in failure.command)


def _has_backtick_in_double_quotes(failure: Failure) -> bool:
    return "<<" not in failure.command and any("`" in quoted for quoted in failure.command.split('"')[1::2])


SYNTAX = Family(
    "shell",
    Sign(
        "backtick-in-double-quotes",
        (*_SYNTAX, "command not found"),
        "Shell: backticks inside double quotes ran as a command",
        "Put text that holds backticks in single quotes or a quoted heredoc; inside double quotes the shell runs it.",
        "medium",
        _SHELL_SAYS + "(?:syntax error|parse error|unexpected EOF|unmatched|command not found)",
        _has_backtick_in_double_quotes,
    ),
    Sign(
        "zsh-unmatched-glob",
        ("no matches found: ",),
        "zsh: an unquoted pattern matched no file",
        "zsh stops at a glob that matches nothing. Quote arguments that hold `*`, `?` or `[ ]` (URLs, `--include` "
        "patterns, bracketed paths), and use `find` for files that may not exist.",
    ),
    Sign(
        "zsh-reserved-variable",
        ("read-only variable: ",),
        "zsh: assigned to a read-only variable",
        "Do not name a shell variable `status`: zsh reserves it. Use a name such as `rc`.",
    ),
    Sign(
        "zsh-equals-word",
        ("== not found",),
        "zsh: a word starting with `=` was expanded",
        "Quote words that start with `=`, as in `echo '==='`; zsh reads them as command names.",
    ),
    Sign(
        "unquoted-parentheses",
        ("unexpected token `('", "unknown file attribute", "unknown sort specifier", "number expected", "bad pattern:"),
        "Shell: parentheses or brackets were not quoted",
        "Quote paths and arguments that hold parentheses or brackets.",
        pattern=_SHELL_SAYS + "(?:unexpected token|unknown |number expected|bad pattern)",
    ),
    Sign(
        "escaped-exclamation-mark",
        ("\\!", "event not found", "unexpected character '\\'"),
        "Shell: `!` in an inline script was escaped or expanded",
        "Keep `!` out of inline scripts and filters: put the script in a file or a quoted heredoc.",
        pattern=r"(?i)syntax ?error|event not found|unexpected (?:char|token)|unrecognized token|unicode escape",
        when=lambda failure: "!" in failure.command,
    ),
    Sign(
        "shell-syntax",
        _SYNTAX,
        "Shell: the command has unbalanced quotes or bad syntax",
        "Put multi-line scripts and text with nested quotes in a file or a quoted heredoc, not in one command line.",
        pattern=_SHELL_SAYS + "(?i:syntax error|parse error|unexpected EOF|unmatched|bad substitution)",
    ),
    Sign(
        "commands-run-together",
        (": echo: no such file", "invalid time interval"),
        "Shell: the lines of a command ran together",
        "Join commands with `&&` or `;` rather than bare newlines, or put them in a script file.",
    ),
    Sign(
        "old-bash",
        ("declare: -a: invalid option", "mapfile: command not found", "readarray: command not found"),
        "bash: this version lacks a bash 4 feature",
        "Write scripts for bash 3.2, which macOS ships: no associative arrays, `mapfile` or `readarray`.",
    ),
    Sign(
        "crlf-script",
        ("$'\\r'", "^m: bad interpreter", "bash\\r"),
        "Shell: the script has Windows line endings",
        "Save shell scripts with LF line endings.",
        "medium",
    ),
    Sign(
        "posix-syntax-in-powershell",
        ("is not a valid statement separator", "missing file specification after redirection", "dev\\null"),
        "PowerShell: the command is written for a POSIX shell",
        "This shell is PowerShell: use `;` for `&&`, `$null` for the null device, and here-strings for heredocs.",
    ),
    Sign(
        "powershell-syntax",
        ("parsererror",),
        "PowerShell: the command does not parse",
        "In PowerShell, single-quote text that holds `$`, `|` or double quotes, and put longer scripts in a file.",
    ),
    Sign(
        "windows-syntax-in-bash",
        ("command not found",),
        "Shell: a PowerShell command was given to bash",
        "This shell is bash: use POSIX commands, or run cmdlets through `powershell -Command`.",
        pattern=r"\b(?:Get|Set|New|Remove|Select|Where|Test|Write|Copy|Out)-[A-Z]\w+: command not found",
    ),
    Sign(
        "pkill-kills-own-shell",
        ("",),
        "Shell: `pkill -f` ended the shell that ran it",
        "`pkill -f` can match the shell that runs it. Stop a process by its id, or stop the background task itself.",
        "medium",
        when=_kills_by_pattern,
    ),
    Sign(
        "needs-terminal:{program}",
        ("not a tty", "not a terminal", "raw mode is not supported", "terminal is required", "requires a tty",
         "could not open a new tty", "not running interactively", "in non-interactive", "is non-interactive"),
        "{program}: it needs an interactive terminal",
        "The agent's shell has no terminal. Give `{program}` every answer through flags, or ask the user to run it.",
        "medium",
        when=lambda failure: not failure.runs("git") and "sudo: " not in failure.lower,
    ),
    Sign(
        "sudo-needs-password",
        ("sudo: a password is required", "sudo: a terminal is required", "sudo: no tty", "no new privileges"),
        "sudo: it cannot ask for a password",
        "`sudo` does not work in the agent's shell. Do without it, or give the user the command to run.",
        "medium",
    ),
)  # fmt: skip

SETUP = Family(
    "tooling",
    Sign(
        "node-dependencies-missing",
        (*_NOT_FOUND, "node_modules missing", "could not locate executable", "not the tsc command", "node_modules state"),
        "Node: the project's dependencies are not installed",
        "Install the dependencies with the project's package manager first in a fresh clone or worktree, and run its "
        "tools through that package manager.",
        "medium",
        rf"(?m)\b(?:{_NODE_TOOLS})(?:: (?:command )?not found|\" not found|' is not recognized)|not the tsc command"
        rf"|command not found: (?:{_NODE_TOOLS})$|node_modules (?:missing|state file)|Could not locate executable"
        r"|directory: \S{0,200}node_modules/\.bin/|node_modules/\.bin/[\w-]+: No such file",
    ),
    Sign(
        "program-missing:python",
        ("python: command not found", "command not found: python\n", "python: not found"),
        "Shell: `python` is not on PATH",
        "There is no `python` on PATH here. Run `python3`, or the interpreter of the project's environment.",
        "medium",
    ),
    Sign(
        "python-store-alias",
        ("python was not found; run without arguments",),
        "Shell: the name opens the Microsoft Store stub, not Python",
        "On this Windows machine `python3` or `python` is only a Store stub. Run `py` or the project's interpreter.",
        "medium",
    ),
    Sign(
        "program-missing:timeout",
        ("timeout: command not found", "command not found: timeout"),
        "Shell: `timeout` is not on PATH",
        "macOS has no `timeout` command. Use the shell tool's own time limit instead.",
    ),
    Sign(
        "program-missing:{name}",
        _NOT_FOUND,
        "Shell: `{name}` is not on PATH",
        "`{name}` is not on PATH in the agent's shell. Run it through the project's environment or use another tool; "
        "`command -v {name}` tells whether it is there.",
        "medium",
        _MISSING_PROGRAM,
    ),
    Sign(
        "not-executable",
        ("permission denied",),
        "Shell: the script is not executable",
        "Run a script through its interpreter, or `chmod +x` it first: newly written files are not executable.",
        pattern=_SHELL_SAYS + r"(?:permission denied: \S|\S{0,200}\.(?:sh|py): Permission denied)",
        when=lambda failure: failure.exit_code in (126, None),
    ),
    Sign(
        "sandbox-cache",
        ("operation not permitted", "read-only file system", "permission denied"),
        "Sandbox: a tool could not write to its cache",
        "Build caches under the home directory are not writable from the sandbox. Point the tool's cache (GOCACHE, "
        "UV_CACHE_DIR and the like) at a temporary directory, or ask for permission first.",
        "medium",
        r"(?i)(?:/\.?caches?/|go-build|modulecache|/\.gradle/|/\.npm/|/\.m2/).{0,200}(?:not permitted|read-only|denied)",
    ),
    Sign(
        "sandbox-git",
        (".lock': operation not permitted", ".lock': read-only", "fetch_head': operation not", "fetch_head': read-only"),
        "Sandbox: the git directory is read-only",
        "The sandbox cannot write to `.git`. Ask for permission with the first try of a git command that writes.",
        "medium",
    ),
    Sign(
        "sandbox-listen",
        ("listen eperm", "bind: operation not permitted"),
        "Sandbox: opening a port is not permitted",
        "The sandbox cannot open ports. Ask for permission before you start a server, or tests that start one.",
        "medium",
    ),
    Sign(
        "sandbox-denied",
        ("sandbox-exec: ", "sandbox(denied", "failed in sandbox", "bwrap: ", "sandbox_apply"),
        "Sandbox: the command was denied",
        severity="medium",
    ),
    Sign(
        "no-network",
        ("could not resolve host", "error connecting to api.github.com", "temporary failure in name resolution",
         "nodename nor servname", "getaddrinfo eai_again", "network is unreachable", "failed to lookup address"),
        "Shell: the network cannot be reached",
        "When host names do not resolve, do not retry: the shell may be sandboxed, so ask for network access.",
        "medium",
    ),
    Sign(
        "port-in-use",
        ("eaddrinuse", "address already in use", "port is already allocated"),
        "Server: the port is already in use",
        "Check whether a server is already listening before you start one. Reuse it or pick another port, and stop "
        "the servers you start.",
    ),
    Sign(
        "command-timeout:{command}",
        ("command timed out", "terminated command after exceeding timeout", "because it exceeded the timeout"),
        "{command}: it outlasted the shell tool's time limit",
        "`{command}` can outlast the shell tool's time limit. Run it in the background or with a longer limit.",
        "medium",
    ),
)  # fmt: skip
