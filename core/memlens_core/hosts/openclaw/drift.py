"""Where OpenClaw's index and the files disagree."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Final

from memlens_core.hosts import database
from memlens_core.hosts.base import Drift, Recalled
from memlens_core.hosts.openclaw.scope import Scope
from memlens_core.hosts.openclaw.tables import Tables, read_tables
from memlens_core.hosts.places import is_file
from memlens_core.index import Index
from memlens_core.model import Finding, MemlensError, Message, Span, finding_id
from memlens_core.sources.decoding import read_bytes

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->")
_SPLIT_LINE = 400
"""A line this long may have been split across chunks."""
_LISTED = 20
_HASHES = "SELECT path, hash FROM {files} WHERE source = 'memory' AND path LIKE '%.md'"


@dataclass(frozen=True, slots=True)
class _Comparison:
    version: str = ""
    stamp: object = None
    digests: dict[str, str] = field(default_factory=dict)
    held: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The agent's own path and hash for each memory path."""
    files: dict[str, Drift] = field(default_factory=dict)


class Comparer:
    """It keeps its last answer, so that after a save only that file is compared again."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._last = _Comparison()

    def compare(self, index: Index, path: Path) -> list[Drift]:
        with index.db.transaction():
            last, stamp = self._last, (path, database.stamp(path))
            if (last.version, last.stamp) != (index.version, stamp):
                update = partial(self._updated, last, index, stamp)
                last = self._last = read_tables(path, update) if is_file(path) else update(None)
            return list(last.files.values())

    def _updated(
        self, last: _Comparison, index: Index, stamp: object, tables: Tables | None
    ) -> _Comparison:
        digests = dict(index.db.rows("SELECT path, digest FROM files"))
        moved = {name for name, _ in digests.items() ^ last.digests.items()}
        held = last.held
        if stamp != last.stamp:
            rows = tables.rows(_HASHES) if tables else []
            held = {self._scope.name_of(path): (path, digest) for path, digest in rows}
            moved.update(name for name, _ in held.items() ^ last.held.items())
        files = dict(last.files)
        for name in moved | (held.keys() - digests.keys()):
            if tables and name in held:
                same = held[name][1] == digests.get(name)
                files[name] = (
                    Drift(name, "current")
                    if same
                    else self._examine(index, name, *held[name], tables)
                )
            elif name in digests and self._scope.covers(name):
                files[name] = Drift(name, "unindexed")
            else:
                files.pop(name, None)
        if not files.keys() <= last.files.keys():
            files = dict(sorted(files.items()))
        return _Comparison(index.version, stamp, digests, held, files)

    def _examine(self, index: Index, name: str, path: str, held: str, tables: Tables) -> Drift:
        data = index.data(name)
        file = self._scope.file_of(path)
        if data is None and os.path.lexists(file):  # hidden or excluded, but the agent has it
            try:
                data = read_bytes(file)
            except MemlensError:
                data = b""
        text = (data or b"").decode("utf-8", "replace")
        if data is not None and hashlib.sha256(text.encode()).hexdigest() == held:
            return Drift(name, "current")
        chunks = tables.rows(
            "SELECT start_line, end_line, text FROM {chunks}"
            " WHERE path = ? AND source = 'memory' ORDER BY start_line",
            path,
        )
        old = tuple(dict.fromkeys(_lost_lines(name, chunks, text)))
        status: Final = "deleted" if data is None else "changed"
        return Drift(name, status, old, text.rstrip("\n").count("\n") + 1)


def _bare(line: str) -> str:
    """OpenClaw leaves some comments out of its chunks."""
    return " ".join(_COMMENT.sub("", line.removeprefix("\ufeff")).split())


def _lost_lines(name: str, chunks: Sequence[tuple[int, int, str]], text: str) -> Iterator[Recalled]:
    present = set(map(_bare, text.split("\n")))
    long = "\n".join(line for line in present if len(line) >= _SPLIT_LINE)
    for first, last, chunk in chunks:
        for number, line in enumerate(chunk.split("\n"), first):
            if (bare := _bare(line)) and bare not in present and bare not in long:
                yield Recalled(Span.at(name, min(number, last)), line.strip("\ufeff\r"))


def drift_findings(files: Sequence[Drift]) -> list[Finding]:
    """One for each file with old text, and one for all that the agent has yet to take in."""

    def finding(evidence: str, message: Message, *spans: Span) -> Finding:
        return Finding(finding_id("drift", evidence), "drift", "warning", message, spans)

    behind = [file for file in files if file.status != "current"]
    findings = [
        finding(
            "\0".join((file.path, *(line.text for line in file.old))),
            # The old text stays out of the message: it may be the secret that was just deleted.
            Message(f"host.drift_{file.status}", path=file.path, count=len(file.old)),
            *dict.fromkeys(
                Span.at(file.path, min(line.span.line, file.last_line))
                for line in file.old[:_LISTED]
            ),
        )
        for file in behind
        if file.old
    ]
    if paths := [file.path for file in behind if not file.old]:
        message = Message("host.drift_unindexed", path=paths[0], count=len(paths))
        findings.append(finding("", message, *(Span.at(path, 1) for path in paths[:_LISTED])))
    return findings
