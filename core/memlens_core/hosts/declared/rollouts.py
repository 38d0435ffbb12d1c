"""Codex's transcripts: a file of JSON rows for each session, in folders by date."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from memlens_core.hosts.conversations import (
    Conversation,
    Exchange,
    Seen,
    Written,
    added_by,
    moment,
    of_file,
    parsed,
    rows_of,
    texts,
)
from memlens_core.hosts.places import real
from memlens_core.model import MemlensError

_NOT_TYPED = re.compile(r"# AGENTS\.md instructions|<([a-z_]+)>.*</\1>\s*\Z", re.S)
_PATCHED = re.compile(r"\*\*\* (?:Add|Update) File: (.+)")
_began: dict[Path, Path] = {}


def conversations(sessions: Path, project: Path | None) -> Iterator[Conversation]:
    """Those that began within the project; with none, all."""
    for file in sessions.glob("*/*/*/rollout-*.jsonl"):
        if (began := _began_in(file)) and (not project or began.is_relative_to(project)):
            yield from of_file(file, _read)


def _began_in(file: Path) -> Path | None:
    """None for a subagent's session."""
    if file not in _began:
        with suppress(MemlensError):
            match next(rows_of(file), None):
                case {"payload": {"source": {"subagent": _}}}:
                    pass
                case {"payload": {"cwd": str(cwd)}} if "\0" not in cwd:
                    _began[file] = real(Path(cwd))
    return _began.get(file)


def _read(file: Path, changed: float, whole: bool) -> list[Exchange]:
    now, exchanges = Exchange("", moment(None, changed), ""), list[Exchange]()
    commands: dict[str, str] = {}
    for row in rows_of(file, bool if whole else lambda row: b'_call_output"' not in row):
        match row:
            case {"type": "compacted"}:
                now.forget()
            case {"type": "response_item", "payload": {"role": "assistant", "content": content}}:
                now.say("\n".join(texts(content)))
            case {"type": "response_item", "payload": {"role": role, "content": content}}:
                parts = texts(content)
                typed = [text for text in parts if role == "user" and not _NOT_TYPED.match(text)]
                now.seen += [Seen("loaded", None, text) for text in parts if text not in typed]
                if question := "\n".join(typed).strip():
                    at = moment(row.get("timestamp"), changed)
                    exchanges.append(now := Exchange(f"{len(exchanges)}", at, question, now))
            case {"type": "response_item", "payload": {"call_id": str(call), "output": output}}:
                if call in commands:
                    output = "\n".join(texts(output))
                    now.seen.append(Seen("searched", None, output, query=commands[call]))
            case {"type": "response_item", "payload": {"call_id": str(call), "name": str(tool)}}:
                now.call(tool, _arguments(row["payload"]))
                now.written += _patched(now.calls[-1].text, _began_in(file) or Path())
                commands |= {call: now.calls[-1].text} if now.calls[-1].is_shell else {}
    return exchanges


def _arguments(call: dict[str, Any]) -> dict[str, Any]:
    given = parsed(str(call.get("arguments")))
    return given if isinstance(given, dict) else {"input": call.get("input", "")}


def _patched(patch: str, folder: Path) -> list[Written]:
    """What `apply_patch` adds to each file."""
    lines, name = defaultdict(list), ""
    for line in patch.split("\n"):
        name = found[1].strip() if (found := _PATCHED.match(line)) else name
        lines[name].append(line)
    return [Written(folder / name, added_by(own)) for name, own in lines.items() if name]
