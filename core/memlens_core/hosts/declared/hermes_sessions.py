"""Hermes's transcripts: rows of messages in state.db, with each session's exact prompt."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from memlens_core.hosts.conversations import (
    Conversation,
    Exchange,
    Seen,
    Written,
    moment,
    parsed,
    texts,
)
from memlens_core.hosts.database import rows

_SESSIONS = "SELECT session_id, max(timestamp), max(id) FROM messages GROUP BY session_id"
_PROMPT = "SELECT system_prompt FROM sessions WHERE id = ?"
# A row that is neither active nor compacted was taken back by the user.
_MESSAGES = """
    SELECT id, role, coalesce(content, ''), tool_call_id, tool_calls, timestamp, compacted
    FROM messages WHERE session_id = ? AND (active OR compacted) ORDER BY id
"""
_STRUCTURED = "\0json:"
_ONLY_LOOK = ("read_file", "search_files", "session_search", "skill_view", "skills_list")


def conversations(state: Path, lists: Path) -> list[Conversation]:
    return [
        Conversation(session, changed, last, partial(_read, state, lists, session))
        for session, changed, last in rows(state, _SESSIONS)
    ]


def _read(state: Path, lists: Path, session: str, whole: bool) -> list[Exchange]:
    prompt = [Seen("loaded", None, text) for (text,) in rows(state, _PROMPT, session) if text]
    now, exchanges = Exchange("", moment(None, 0), "", seen=prompt[:]), []
    calls: dict[str, tuple[str, dict[str, Any]]] = {}
    was_compacted = False
    for number, role, content, call, called, at, compacted in rows(state, _MESSAGES, session):
        if was_compacted and not compacted:
            now.forget()
            now.seen += prompt
        was_compacted, text = compacted, str(content)
        if text.startswith(_STRUCTURED):
            text = "\n".join(texts(parsed(text.removeprefix(_STRUCTURED))))
        if role == "user" and text.strip():
            exchanges.append(now := Exchange(str(number), moment(None, at), text.strip(), now))
        elif role == "assistant":
            now.say(text)
            for name, tool, given in _calls(called):
                calls[name] = tool, given
                if tool not in _ONLY_LOOK:
                    now.call(tool, given)
        elif role == "tool" and call in calls:
            _returned(now, *calls[call], parsed(text), lists)
    return exchanges


def _calls(listed: str | None) -> Iterator[tuple[str, str, dict[str, Any]]]:
    found = parsed(listed or "")
    for call in found if isinstance(found, list) else ():
        match call:
            case {"id": str(name), "function": {"name": str(tool), "arguments": str(arguments)}}:
                given = parsed(arguments)
                yield name, tool, given if isinstance(given, dict) else {}


def _returned(now: Exchange, tool: str, given: dict[str, Any], result: Any, lists: Path) -> None:
    match tool, result:
        case "memory", {"success": True}:
            batch = given.get("operations")
            steps = [
                s
                for s in (given, *(batch if isinstance(batch, list) else ()))
                if isinstance(s, dict)
            ]
            lines = (line for step in steps for line in str(step.get("content", "")).split("\n"))
            file = lists / ("USER.md" if given.get("target") == "user" else "MEMORY.md")
            now.written.append(Written(file, frozenset(map(str.strip, lines))))
        case "terminal", {"output": str(output)}:
            now.seen.append(Seen("searched", None, output, query=str(given.get("command", ""))))
