"""Calls that a program turned down, in the words of the common argument parsers and Unix tools, and wrong paths."""

from lessonflow.learning.causes.failure import Failure
from lessonflow.learning.causes.signs import Family, Sign

_BAD_OPTION = ("unknown", "unrecognized", "unexpected argument", "invalid option", "illegal option", "no such option",
               "not defined", "bad option", "parameter cannot be found", "option does not exist", "wasn't expected",
               "is not expected", "unsupported option")  # fmt: skip
_QUOTE = "[`'\"]?"


def _searches_for_dashed_text(failure: Failure) -> bool:
    searches = (words for words in failure.commands if words[0] in ("rg", "grep"))
    return any(word[:1] == "-" and (" " in word or "|" in word) for words in searches for word in words)


def _is_below_the_project(failure: Failure) -> bool:
    """The tool names its working directory, and a relative path repeats a part of it."""
    working = failure.text.partition("working directory is ")[2].replace("\\", "/")
    first = failure.path.replace("\\", "/").removeprefix("./").partition("/")[0]
    return bool(first) and f"/{first}/" in working.rstrip(".") + "/"


USAGE = Family(
    "shell",
    Sign(
        "search-pattern-like-option",
        _BAD_OPTION,
        "Search: a pattern starting with `-` was read as an option",
        "Put `-e` or `--` before a search pattern that starts with a dash.",
        pattern=r"(?m)^(?:rg|u?grep): (?:unrecognized|invalid|unknown) ",
        when=_searches_for_dashed_text,
    ),
    Sign(
        "search-newline",
        ("not allowed in a regex",),
        "rg: a pattern holds a newline",
        "`rg` matches one line at a time; add `-U` when the pattern holds a newline.",
    ),
    Sign(
        "search-look-around",
        ("look-around", "backreferences are not supported"),
        "rg: look-around and backreferences need PCRE2",
        "Add `-P` to `rg` when the pattern uses look-around or backreferences.",
    ),
    Sign(
        "search-pattern-invalid:shell",
        ("regex parse error", "grep: unmatched", "not balanced", "grep: invalid regular", "repetition-operator"),
        "Search: the pattern is not a valid regular expression",
        "Search for literal code with `-F`, or escape its brackets, braces and parentheses.",
    ),
    Sign(
        "printf-leading-dash",
        ("printf: -",),
        "printf: a format starting with `-` was read as an option",
        "Write `printf -- FORMAT`, or pass the text as an argument, when it starts with a dash.",
    ),
    Sign(
        "bsd-sed",
        ('sed: 1: "', 'sed: 2: "', "sed: -i may not be used"),
        "sed: BSD sed rejects the script",
        "This is BSD `sed`: write `sed -i ''` to edit in place and avoid GNU extensions, or use the edit tool.",
    ),
    Sign(
        "sed-expression",
        ("sed: -e expression",),
        "sed: the expression does not parse",
        "Give `sed` a delimiter that the text does not hold, and use the edit tool for anything over one line.",
    ),
    Sign(
        "bsd-option:{program}:{name}",
        ("illegal option -- ", "grep: invalid option -- p"),
        "{program}: this version has no `-{name}`",
        "`{program}` has no `-{name}` here. Keep to options that both the BSD and GNU tools have.",
        pattern=r"(?:illegal|invalid) option -- (\w)",
    ),
    Sign(
        "gh-json-field:{command}:{name}",
        ("unknown json field",),
        "{command}: there is no JSON field `{name}`",
        "`{command} --json` has no `{name}` field. A bare `--json` lists the fields that it has.",
        pattern=r'Unknown JSON field: "([^"]+)"',
    ),
    Sign(
        "unknown-option:{command}:{name}",
        _BAD_OPTION,
        "{command}: `{name}` is not accepted",
        "`{command}` does not accept `{name}` here. Check its help for the option you need.",
        pattern=r"(?i)(?:(?:unknown|unrecognized|unexpected|invalid|illegal|no such|bad|unsupported) "
        r"(?:command-line |compiler |global )?(?:flag|option|argument|switch)s?|flag provided but not defined"
        rf"|Found argument|shorthand flag: '.' in|The(?= \"--[\w-]+\" option does not)):? {_QUOTE}(--?\w[\w-]*)",
    ),
    Sign(
        "unknown-option-word:{command}:{name}",
        _BAD_OPTION,
        "{command}: the option `{name}` is not accepted",
        "`{command}` has no `{name}` option here. Check its help for the option you need.",
        pattern=r"(?i)(?:unknown|invalid) (?:option|switch|argument)s?(?::| --)? [`'\"]?(\w[\w-]*)"
        r"|matches parameter name '(\w+)",
    ),
    Sign(
        "missing-script:{name}",
        ("missing script", "script not found", "no rule to make target", "not contain recipe", "no task ",
         "not found in root project", "not found in project", "_no_script", "how to build task", 'command "'),
        "Task runner: there is no `{name}` script here",
        "`{name}` is not a script or target in every directory of this project. List the defined ones, and check the "
        "working directory, before you run it.",
        pattern=r"""(?:Missing script:|Script not found|contain recipe|no task|build task|has a) [`'"]?([\w:.-]*\w)"""
        r"""|No rule to make target [`']([\w:.-]+)'\.|(?:Task|Command) ['"]([\w:.-]+)['"] not found""",
    ),
    Sign(
        "unknown-subcommand:{program}:{name}",
        ("unknown command", "unrecognized subcommand", "no such command", "unknown subcommand", "invalid choice",
         "is not a git command", "is not a docker command", "no such subcommand", "unrecognized command"),
        "{program}: there is no `{name}` subcommand",
        "`{program}` does not know `{name}` as a subcommand here. Use one that its help lists, or run the tool "
        "you meant directly.",
        pattern=r"(?i)(?:(?:unknown|unrecognized|no such) (?:sub)?command|invalid choice):? [`'\"]?(\w[\w:-]*)"
        r"|'([\w-]{1,99})' is not a \w+ command",
    ),
    Sign(
        "argument-count:{command}",
        ("arg(s), received", "too many arguments", "unexpected argument", "unrecognized arguments", "unknown argument",
         "unexpected extra argument"),
        "{command}: an argument is not accepted",
    ),
    Sign(
        "argument-required:{command}",
        ("arguments are required", "required arguments were not", "required flag", "missing required argument",
         "missing option", "missing argument", "requires an argument", "needs an argument", "required option"),
        "{command}: a required argument is missing",
    ),
)  # fmt: skip

PATHS = Family(
    "paths",
    Sign(
        "working-directory-deleted",
        ("getcwd: cannot access", "unable to read current working directory", "uv_cwd", "directory was deleted"),
        "Shell: its working directory was deleted",
        "Change to another directory before you remove the directory or worktree that the shell is in.",
        "medium",
    ),
    Sign(
        "windows-path-in-bash",
        ("no such file or directory", "enoent"),
        "Shell: a Windows path was mangled",
        "In Git Bash, write Windows paths in quotes with the drive letter and forward slashes.",
        pattern=r"\b[A-Z]:(?:Users|\\{1,2}[a-z]\\)",
    ),
    Sign(
        "wrong-directory",
        ("cd:", "can't cd to", "could not open directory", "could not find `cargo.toml`", "go.mod file not found",
         "cannot find main module", "not contain main module", "no makefile found", "could not read package.json",
         "no_importer_manifest", "no_pkg_manifest", "could not locate gemfile", "no configuration file provided",
         "could not find package.swift", "there is no pom", "not contain a gradle build", "msb1003", "no pubspec.yaml",
         "could not open input file: artisan", "no `pyproject.toml` found", "no justfile found"),
        "Shell: the command ran in the wrong directory",
        "Do not assume the shell's working directory: an earlier `cd` may still hold. Use absolute paths, or start "
        "the command with `cd` to an absolute path.",
        pattern=r"(?m)\A(?![\s\S]*\bcd:)|cd:\d+: no such file or directory: [^/~]|cd: [^/~\n].{0,200}: No such file",
    ),
    Sign(
        "wrong-directory",
        ("working directory is",),
        "Shell: the command ran in the wrong directory",
        "Do not assume the shell's working directory: an earlier `cd` may still hold. Use absolute paths, or start "
        "the command with `cd` to an absolute path.",
        when=_is_below_the_project,
    ),
    Sign(
        "script-not-found:{name}",
        ("no such file or directory",),
        "Shell: `{name}` is not at the path given",
        "Find where `{name}` is before you run it, and call it by its absolute path.",
        pattern=r"(?m)^\S{1,40}:\d+: no such file or directory: (?:\S{0,200}/)?([^\s/]+)$"
        r"|^\S{0,40}sh: (?:line \d+: )?(?:\S{0,200}/)?([^\s/:]+): No such file",
        when=lambda failure: failure.exit_code == 127,
    ),
    Sign(
        "path-not-found",
        ("no such file or directory", "file does not exist", "path does not exist", "directory does not exist",
         "file not found", "no file was found", "cannot find path", "cannot find the path", "cannot find the file",
         "file or directory not found", "directory not found", "could not open input file"),
        "Files: the path does not exist",
        "Do not guess a path from naming conventions or memory. List the directory or search for the name first, and "
        "use the path that comes back.",
    ),
    Sign(
        "parent-is-directory",
        (": is a directory",),
        "Shell: a directory was given where a file is needed",
        "Check whether a path is a directory before you pass it on; `grep`, `cp` and `rm` need `-r` for one.",
    ),
)  # fmt: skip
