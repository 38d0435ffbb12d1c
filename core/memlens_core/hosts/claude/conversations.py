"""Claude Code's transcripts: a file of JSON rows for each session."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from memlens_core.hosts.claude.discovery import Layout, slug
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
from memlens_core.hosts.places import names_in, real
from memlens_core.model import MemlensError

_LONGEST_SLUG = 200
_OPENING_ROWS = 40
_NOT_TYPED = re.compile(
    r"<(system-reminder|local-command-\w+|command-message|bash-\w+|ide_\w+|task-notification)>"
    r".*?</\1>|\[Request interrupted by user[^\]]*\]",
    re.S,
)
_COMMAND_TAG = re.compile(r"\s*</?command-(?:name|args)>\s*")
_SEARCHES = {"Bash": "command", "Grep": "pattern"}


def conversations(layout: Layout) -> Iterator[Conversation]:
    for folder in _folders(layout):
        for file in _transcripts(folder):
            with suppress(OSError):
                status = file.stat()
                read = partial(_read, file, status.st_mtime)
                yield Conversation(file.stem, status.st_mtime, status.st_size, read)


def _transcripts(folder: Path) -> list[Path]:
    return [folder / name for name in names_in(folder) if name.endswith(".jsonl")]


def _folders(layout: Layout) -> Iterator[Path]:
    """A session is filed under the folder where it began, which may lie within the project."""
    if not layout.user:
        return
    projects, project = layout.user / "projects", layout.project
    home = layout.memory.parent if layout.memory else None
    own = slug(project)[:_LONGEST_SLUG] if project else ""
    everywhere = not project and (home is None or home.parent != projects)
    for name in names_in(projects):
        folder = projects / name
        if everywhere or folder == home:
            yield folder
        elif project and name.startswith(own):
            # The name has lost its punctuation: `shop-old` would pass for `shop/old`.
            began = _starting_folder(folder)
            if began and real(began).is_relative_to(project):
                yield folder


def _starting_folder(folder: Path) -> Path | None:
    for file in _transcripts(folder):
        with suppress(OSError), file.open("rb") as rows:
            for row in map(parsed, islice(rows, _OPENING_ROWS)):
                match row:
                    case {"cwd": str(cwd)} if "\0" not in cwd:
                        return Path(cwd)
    return None


def _read(file: Path, changed: float, whole: bool) -> list[Exchange]:
    try:
        with file.open("rb", buffering=2**20) as rows:
            return _Reader(changed).read(map(parsed, rows if whole else filter(_is_talk, rows)))
    except OSError as error:
        raise MemlensError("turns.unreadable", path=file, cause=error.strerror) from error


def _is_talk(row: bytes) -> bool:
    """Without parsing it. Within a JSON string, these quotation marks would be escaped."""
    if b'"tool_use_id"' in row:
        return b'.md"' in row and b'"structuredPatch"' in row
    return b'"uuid"' in row and (b'"user"' in row or (b'"assistant"' in row and b'"text"' in row))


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
                case {"id": str(call), "name": str(tool), "input": dict(given)} if (
                    tool in _SEARCHES
                ):
                    self._searches[call] = str(given.get(_SEARCHES[tool], ""))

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
