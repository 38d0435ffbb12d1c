"""Where OpenClaw's index and the files disagree."""

import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Final

from memlens_core.hosts.base import Drift, Recalled
from memlens_core.hosts.openclaw import database
from memlens_core.hosts.openclaw.scope import Scope
from memlens_core.hosts.places import is_file
from memlens_core.index import Index
from memlens_core.model import Finding, MemlensError, Message, Span, finding_id
from memlens_core.sources.decoding import read_bytes

_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->")
_SPLIT_LINE = 400
"""A line this long may have been split across chunks."""
_LISTED = 20


class Comparer:
    """It keeps its answers, so that after a save only that file is compared again."""

    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._last: tuple[object, list[Drift]] = None, []
        self._known: dict[tuple[str, str, str], Drift] = {}

    def compare(self, index: Index, path: Path) -> list[Drift]:
        with index.db.transaction():
            key, held = (index.version, path, database.stamp(path)), self._last
            if held[0] != key:
                digests = dict(index.db.rows("SELECT path, digest FROM files"))
                known: dict[tuple[str, str, str], Drift] = {}
                if is_file(path):
                    known = database.read(path, lambda t: self._indexed(index, digests, t))
                files = {drift.path: drift for drift in known.values()}
                for name in filter(self._scope.covers, digests.keys() - files.keys()):
                    files[name] = Drift(name, "unindexed")
                self._known = known
                held = self._last = key, [files[name] for name in sorted(files)]
            return held[1]

    def _indexed(
        self, index: Index, digests: dict[str, str], tables: database.Tables
    ) -> dict[tuple[str, str, str], Drift]:
        known = {}
        for path, held in tables.rows(
            "SELECT path, hash FROM {files} WHERE source = 'memory' AND path LIKE '%.md'"
        ):
            name = self._scope.name_of(path)
            key = path, held, digests.get(name, "")
            if key[2] and key in self._known:
                known[key] = self._known[key]
            elif key[2] == held:
                known[key] = Drift(name, "current")
            else:
                known[key] = self._examine(index, name, path, held, tables)
        return known

    def _examine(
        self, index: Index, name: str, path: str, held: str, tables: database.Tables
    ) -> Drift:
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
