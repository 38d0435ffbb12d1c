"""OpenClaw's transcripts: rows of events in the agent's database, the larger ones compressed."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import zstandard

from memlens_core.hosts import database
from memlens_core.hosts.conversations import (
    Conversation,
    Exchange,
    Seen,
    Written,
    added_by,
    moment,
    parsed,
    texts,
)
from memlens_core.hosts.openclaw.agent import Agent
from memlens_core.hosts.openclaw.discovery import user_path
from memlens_core.hosts.places import is_file
from memlens_core.model import MemlensError

_SESSIONS = """
    SELECT session_id, created_at, seq FROM transcript_events WHERE (session_id, seq) IN
    (SELECT session_id, max(seq) FROM transcript_events GROUP BY session_id)
"""
_EVENTS = """
    SELECT CAST(event_json AS BLOB), event_zstd, created_at FROM transcript_events
    WHERE session_id = ? ORDER BY seq
"""
_LARGEST_EVENT = 2**22
# What OpenClaw puts around the owner's words: who sent them and when, and what happened meanwhile.
_NOT_TYPED = re.compile(
    r"^[^\n]*(?:⟦openclaw:ctx⟧|\(untrusted[^\n]*\):)\n```json\n(?s:.*?)\n```"
    r"|^\[[A-Za-z][^\]\n]* \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]*\]"
    r"|^\[message_id: [^\]\n]*\](?:\n[^:\n]{1,40}: )?"
    r"|^System(?: \(untrusted\))?: \[\d{4}-.*(?:\nSystem(?: \(untrusted\))?:.*)*",
    re.M,
)
_NOT_SAID = re.compile(
    r"\[\[\s*reply_to[^\]]*\]\]|<think>.*?</think>|</?final>|\A\s*(?:HEARTBEAT_OK|NO_REPLY)\s*\Z",
    re.S,
)
_ONLY_LOOK = ("read", "memory_search", "memory_get", "tool_search", "tool_describe")
_CITATION = re.compile(r"\n+Source: .*#L\d+(?:-L\d+)?\Z")


def conversations(agent: Agent) -> list[Conversation]:
    if not agent.release.has_sessions:
        raise MemlensError("turns.old_openclaw")
    if not is_file(path := agent.database):
        return []
    return [
        Conversation(session, milliseconds / 1000, last, partial(_read, agent, session))
        for session, milliseconds, last in database.rows(path, _SESSIONS)
    ]


def _read(agent: Agent, session: str, whole: bool) -> list[Exchange]:
    reader, unpacker = _Reader(agent.home), zstandard.ZstdDecompressor()
    for plain, packed, milliseconds in database.rows(agent.database, _EVENTS, session):
        try:
            row = plain or unpacker.decompress(packed or b"", max_output_size=_LARGEST_EVENT)
        except zstandard.ZstdError:
            continue
        if whole or b'"user"' in row or b'"assistant"' in row or b'"patch"' in row:
            reader.take(parsed(row), milliseconds / 1000)
    return reader.exchanges


class _Reader:
    def __init__(self, workspace: Path) -> None:
        self._workspace = workspace
        self._now = Exchange("", moment(None, 0), "")
        self._within: dict[str, Exchange] = {}
        self._calls: dict[str, dict[str, Any]] = {}
        self.exchanges: list[Exchange] = []

    def take(self, event: Any, stored: float) -> None:
        match event:
            case {"type": "compaction"}:
                self._now.forget()
            case {"message": {"role": "user", "content": content}}:
                question = _NOT_TYPED.sub("", "\n".join(texts(content))).strip()
                earlier = self._within.get(str(event.get("parentId")), self._now)
                at = moment(event.get("timestamp"), stored)
                self._now = Exchange(str(event.get("id", at)), at, question, earlier)
                self.exchanges.append(self._now)
            case {"message": {"role": "assistant", "content": content}}:
                self._answered(content)
            case {"message": {"role": "toolResult", "toolName": str(tool)} as result}:
                self._returned(tool, self._calls.get(str(result.get("toolCallId")), {}), result)
            case {"message": {"details": {"toolName": str(tool), "input": dict(given)} as nested}}:
                self._returned(tool, given, nested.get("result"))  # reached through `tool_call`
        if isinstance(event, dict):
            self._within[str(event.get("id", ""))] = self._now

    def _answered(self, content: Any) -> None:
        for text in texts(content):
            self._now.say(_NOT_SAID.sub("", text))
        for block in content if isinstance(content, list) else ():
            match block:
                case {"type": "toolCall", "id": str(call), "arguments": dict(given)}:
                    self._calls[call] = given
                    tool = str(block.get("name"))
                    if tool == "tool_call" and isinstance(given.get("args"), dict):
                        tool, given = str(given.get("id")), given["args"]
                    if tool not in _ONLY_LOOK:
                        self._now.call(tool, given)

    def _returned(self, tool: str, given: dict[str, Any], result: Any) -> None:
        if not isinstance(result, dict) or result.get("isError"):
            return
        output, seen = "\n".join(texts(result.get("content"))), self._now.seen
        file = user_path(str(given.get("path", "")), self._workspace)
        match tool, parsed(output) if tool.startswith("memory_") else result.get("details"):
            case "memory_search", {"results": list(results)}:
                seen += self._found(results, str(given.get("query", "")))
            case "memory_get", {"text": str(text), **excerpt}:
                seen.append(Seen("read", file, text, _line(excerpt.get("from"))))
            case "read", _:
                seen.append(Seen("read", file, output, _line(given.get("offset"))))
            case "exec", _:
                seen.append(Seen("searched", None, output, query=str(given.get("command", ""))))
            case "write" | "edit", {"patch": str(patch)}:
                self._now.written.append(Written(file, added_by(patch.split("\n")[2:])))

    def _found(self, results: list[Any], query: str) -> Iterator[Seen]:
        for result in results:
            match result:
                case {"source": "sessions", "snippet": str(text)}:
                    yield Seen("searched", None, text, query=query, recalled=True)
                case {"path": str(path), "snippet": str(text)}:
                    file = user_path(path, self._workspace)
                    text = _CITATION.sub("", text)
                    yield Seen("searched", file, text, _line(result.get("startLine")), query)


def _line(stated: object) -> int:
    return max(stated, 1) if isinstance(stated, int) else 1
