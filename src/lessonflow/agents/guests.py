"""Cursor and Copilot CLI, which run Claude Code's hooks with their own payloads and want their own replies."""

from lessonflow.agents.moment import Call, Moment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lessonflow.agents.moment import Kind

_EVENTS: "dict[str, Kind]" = {
    "sessionstart": "start",
    "beforesubmitprompt": "prompt",
    "userpromptsubmit": "prompt",
    "pretooluse": "before",
    "posttoolusefailure": "after",
    "sessionend": "end",
}


def moment_of(payload: "dict[str, Any]") -> Moment | None:
    # Copilot's camelCase payloads name no event.
    unnamed = "posttoolusefailure" if "toolName" in payload and "error" in payload else ""
    kind = _EVENTS.get(str(payload.get("hook_event_name", unnamed)).lower())
    if kind is None:
        return None
    is_cursor = "cursor_version" in payload or "conversation_id" in payload
    moment = Moment("cursor" if is_cursor else "copilot", kind, payload)
    moment.session = str(payload.get("conversation_id") or payload.get("sessionId") or moment.session)
    moment.folder = moment.folder or str(next(iter(payload.get("workspace_roots") or ()), ""))
    moment.takes_context = kind != "prompt"
    if tool := payload.get("tool_name") or payload.get("toolName"):
        stopped = kind == "before" or payload.get("is_interrupt") or payload.get("failure_type") == "permission_denied"
        error = None if stopped else str(payload.get("error_message") or payload.get("error") or "")
        tool_input = payload.get("tool_input", payload.get("toolArgs"))
        moment.calls.append(Call(tool, tool_input, payload.get("tool_use_id"), error, ok=False))
    return moment


def reply(moment: Moment, text: str) -> "dict[str, Any]":
    """Always valid JSON, since Cursor may block a call on anything else."""
    if moment.agent == "cursor" and moment.kind == "prompt":
        return {"continue": True}
    if not text:
        return {}
    if moment.kind != "before":
        return {"additional_context" if moment.agent == "cursor" else "additionalContext": text}
    if moment.agent == "cursor":
        return {"permission": "deny", "user_message": text, "agent_message": text}
    return {"permissionDecision": "deny", "permissionDecisionReason": text}
