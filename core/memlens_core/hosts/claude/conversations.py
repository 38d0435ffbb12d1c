"""Claude Code's transcripts: a file of JSON rows for each session."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from memlens_core.hosts.claude import sessions
from memlens_core.hosts.claude.discovery import Layout
from memlens_core.hosts.conversations import (
    Conversation,
    Exchange,
    Seen,
    Written,
    added_by,
    moment,
    of_file,
    rows_of,
    texts,
)

_NOT_TYPED = re.compile(
    r"<(system-reminder|local-command-\w+|command-message|bash-\w+|ide_\w+|task-notification)>"
    r".*?</\1>|\[Request interrupted by user[^\]]*\]",
    re.S,
)
_COMMAND_TAG = re.compile(r"\s*</?command-(?:name|args)>\s*")
_SEARCHES = {"Bash": "command", "Grep": "pattern"}
_ONLY_LOOK = ("Read", "Grep", "Glob", "ToolSearch", "TodoWrite")


def conversations(layout: Layout) -> Iterator[Conversation]:
    return (own for file in sessions.of_project(layout) for own in of_file(file, _read))


def _read(file: Path, changed: float, whole: bool) -> list[Exchange]:
    return _Reader(changed).read(rows_of(file, bool if whole else _is_talk))


def _is_talk(row: bytes) -> bool:
    """Without parsing it. Within a JSON string, these quotation marks would be escaped."""
    if b'"tool_use_id"' in row:
        return b'.md"' in row and b'"structuredPatch"' in row
    acts = b'"assistant"' in row and (b'"text"' in row or b'"Bash"' in row)
    return b'"uuid"' in row and (b'"user"' in row or acts)


class _Reader:
    def __init__(self, changed: float) -> None:
        self._changed = changed
        self._now = Exchange("", moment(None, changed), "")
        """At first, it only holds what loads before anything is asked."""
        self._exchanges: list[Exchange] = []
        self._within: dict[str, Exchange] = {}
        self._searches: dict[str, str] = {}

    def read(self, rows: Iterable[Any]) -> list[Exchange]:
        for row in rows:
            if isinstance(row, dict) and not row.get("isSidechain"):
                self._take(row)
                self._within[str(row.get("uuid", ""))] = self._now
        return self._exchanges

    def _take(self, row: dict[str, Any]) -> None:
        match row:
            case {"type": "system", "subtype": "compact_boundary"}:
                self._now.forget()
            case {"type": "attachment", "attachment": dict(attachment)}:
                self._now.seen += _attached(attachment)
            case {"isMeta": True} | {"isCompactSummary": True} | {"isApiErrorMessage": True}:
                pass
            case {"type": "assistant", "message": {"content": content}}:
                self._answered(content)
            case {
                "type": "user",
                "message": {"content": [{"tool_use_id": str(call)} as block, *_]},
            }:
                self._returned(call, block, row.get("toolUseResult"))
            case {"type": "user", "message": {"content": content}}:
                typed = _NOT_TYPED.sub("", "\n".join(texts(content)))
                if question := _COMMAND_TAG.sub(" ", typed).strip():
                    earlier = self._within.get(str(row.get("parentUuid")), self._now)
                    at = moment(row.get("timestamp"), self._changed)
                    self._now = Exchange(str(row.get("uuid", at)), at, question, earlier)
                    self._exchanges.append(self._now)

    def _answered(self, content: Any) -> None:
        for text in texts(content):
            self._now.say(text)
        for block in content if isinstance(content, list) else ():
            match block:
                case {"id": str(call), "name": str(tool), "input": dict(given)}:
                    if tool in _SEARCHES:
                        self._searches[call] = str(given.get(_SEARCHES[tool], ""))
                    if tool not in _ONLY_LOOK:
                        self._now.call(tool, given)

    def _returned(self, call: str, block: Any, result: Any) -> None:
        match result:
            case {"file": {"filePath": str(path), "content": str(text), "startLine": int(line)}}:
                self._now.seen.append(Seen("read", Path(path), text, line))
            case {"type": "create", "filePath": str(path), "content": str(text)}:
                added = frozenset(map(str.strip, text.split("\n")))
                self._now.written.append(Written(Path(path), added))
            case {"filePath": str(path), "structuredPatch": list(hunks)}:
                own = (hunk.get("lines") for hunk in hunks if isinstance(hunk, dict))
                patch = (line for lines in own if isinstance(lines, list) for line in lines)
                self._now.written.append(Written(Path(path), added_by(patch)))
            case _ if call in self._searches:
                output = "\n".join(texts(block.get("content")))
                self._now.seen.append(Seen("searched", None, output, query=self._searches[call]))


def _attached(attachment: dict[str, Any]) -> Iterator[Seen]:
    match attachment:
        case {"type": "instructions", "files": list(files)}:
            pass
        case {"type": "relevant_memories", "memories": list(files)}:
            pass
        case {"type": "nested_memory", "content": file}:
            files = [file]
        case {"content": {"file": {"filePath": str(path), "content": str(text)}}}:  # an @mention
            yield Seen("read", Path(path), text)
            return
        case _:
            return
    for file in files:
        match file:
            case {"path": str(path), "content": str(text)}:
                recalled = attachment["type"] == "relevant_memories"
                yield Seen("read" if recalled else "loaded", Path(path), text)
