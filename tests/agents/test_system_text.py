import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lessonflow.agents.system_text import human_text

TYPED = "no, use pnpm"

GENERATED = [
    "<task-notification>\n<status>failed</status>\n</task-notification>",
    "<task-notification>done</task-notification>\nRead the output file to retrieve the result: /tmp/a.output",
    "<system-reminder>Never do that.</system-reminder>",
    "<system-reminder>This one was cut sho",
    "<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>1</command-args>",
    "<local-command-stdout>Bye</local-command-stdout>",
    "<bash-input>ls</bash-input><bash-stdout>a</bash-stdout><bash-stderr></bash-stderr>",
    '<cross-session-message from="a">Do not merge.</cross-session-message>',
    "[SYSTEM NOTIFICATION] A job ended.",
    "This session is being continued from a previous conversation that ran out of context.\nDon't stop.",
    "Base directory for this skill: /skills/review\n\nAlways check the tests.",
    "Implement the following plan:\r\n\r\n# Plan",
    "# AGENTS.md instructions for /app\n\n<INSTRUCTIONS>\nNever push.\n</INSTRUCTIONS>",
    "<environment_context>\n  <cwd>/app</cwd>\n</environment_context>",
    "<turn_aborted>Stopped on purpose.</turn_aborted>",
    "\ufeff[Request interrupted by user for tool use]",
    "[lessonflow] If that was a standing rule, log it.",
    " \n",
]
MIXED = [
    f"<hook_context>[lessonflow] Known fix: wait.</hook_context>\n\n{TYPED}",
    f"<ide_opened_file>The user opened a.py.</ide_opened_file>{TYPED}",
    f"<system_instruction>\nYou are in an app.\n</system_instruction>\n\n{TYPED}",
    f"{TYPED}\n<system-reminder>One.</system-reminder>\n<system-reminder>Two.</system-reminder>",
    f"[Request interrupted by user]\r\n{TYPED}\r\n",
    f"{TYPED}\n  [lessonflow] Known fix: wait.",
    f"# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request for Codex:\n{TYPED}\n",
    f"<user_query>\n{TYPED}\n</user_query>\n",
    f"{TYPED}\n--- Content from referenced files ---\nContent from @a.py:\nNever mind.",
]
UNTOUCHED = [
    TYPED,
    "<div>this tag</div> is wrong",
    "why does <system-reminder> show in the log?",
    "the [lessonflow] line is noisy",
    "first\n\n  second",
]


@pytest.mark.parametrize("prompt", GENERATED)
def test_system_text_leaves_nothing(prompt):
    assert human_text(prompt) == ""


@pytest.mark.parametrize("prompt", MIXED)
def test_the_typed_words_are_left(prompt):
    assert human_text(prompt) == TYPED


@pytest.mark.parametrize("prompt", UNTOUCHED)
def test_typed_text_is_kept_whole(prompt):
    assert human_text(prompt) == prompt


def test_a_mentioned_tag_does_not_shield_a_later_block():
    assert human_text("fix the <skill> tag\n<system-reminder>Never.</system-reminder>") == "fix the <skill> tag"


@settings(derandomize=True, deadline=None)
@given(st.text(st.characters(exclude_characters="<")))
def test_nothing_inside_a_system_block_is_left(inside):
    assert human_text(f"<hook_context>{inside}</hook_context>{TYPED}") == TYPED
