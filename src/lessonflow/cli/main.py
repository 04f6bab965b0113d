"""The entry point. Only the chosen command's module is imported, which keeps the quick commands quick."""

import argparse
import os
import sqlite3
import sys
from importlib import import_module

from lessonflow.errors import LessonflowError

COMMANDS = {
    "init": "Install the hooks, import the project's history and run a first sweep.",
    "uninstall": "Remove our hooks and instructions. The journal and the rules stay.",
    "log": "Record a correction.",
    "list": "List lessons, the most frequent first.",
    "show": "Show one lesson with its latest events.",
    "search": "Search the whole history.",
    "brief": "Print the lessons that bear on a task, before starting it.",
    "resolve": "Give a lesson its Fix and Prevention.",
    "dismiss": "Mark a lesson as not worth learning.",
    "merge": "Join lessons that have one cause.",
    "purge": "Remove leaked text for good.",
    "promote": "Turn recurring lessons into rules.",
    "rotate": "Archive, promote and prune the lessons file.",
    "audit": "Score the health of the lessons and rules.",
    "guard": "Propose, back-test and switch guards that stop a call.",
    "report": "Write the HTML report.",
    "sweep": "Run the nightly sweep once.",
    "serve": "Run the Prefect server, the schedules and the webhook receiver.",
    "reconcile": "Move the task graph: gate, tick, unblock and dispatch.",
    "next": "Print the issue that an executor should take.",
    "import": "Import events, transcripts or lessons files.",
    "export": "Print every event as JSON Lines.",
    "sync": "Exchange events with the team over a git remote.",
    "doctor": "Try every link and say how to mend the broken ones.",
    "mcp": "Serve log, resolve, search and brief to agents.",
}
_WITHOUT_JSON = ("serve", "mcp")
_TEXT_OPTIONS = ("--fix", "--prevention", "--match")


def parser_for(*chosen: str) -> argparse.ArgumentParser:
    """The parser, with the arguments of the chosen commands filled in by their modules' `configure`."""
    parser = argparse.ArgumentParser(prog="lessonflow", description="Coding agents should make each mistake once.")
    parser.add_argument("--version", action="store_true", help="print the version")
    parser.add_argument("--home", metavar="DIR", help="the state folder, as LESSONFLOW_HOME")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, add_help=name in chosen)
        if name in chosen:
            module = import_module(f"lessonflow.cli.{name}{'_' * (name in ('import', 'list', 'next'))}")
            module.configure(command)
            command.set_defaults(run=module.run)
            if name not in _WITHOUT_JSON:
                command.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _with_texts_attached(argv: list[str]) -> list[str]:
    """A fix may well be a flag, as in `--fix --frozen-lockfile`, which argparse would take for one of ours."""
    words = iter(argv)
    return [
        f"{word}={text}" if word in _TEXT_OPTIONS and (text := next(words, None)) is not None else word
        for word in words
    ]


def main(argv: list[str] | None = None) -> int:
    argv = _with_texts_attached(sys.argv[1:] if argv is None else argv)
    parser = parser_for(*[word for word in argv if word in COMMANDS][:1])
    args = parser.parse_args(argv)
    if args.home:
        os.environ["LESSONFLOW_HOME"] = os.path.abspath(args.home)
    if args.version:
        from importlib.metadata import version

        print(version("lessonflow"))
        return 0
    if not args.command:
        parser.print_help()
        return 0
    try:
        return args.run(args) or 0
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    except (LessonflowError, OSError, sqlite3.OperationalError) as error:
        from lessonflow.cli.output import warn

        warn(str(error))
        return 1
