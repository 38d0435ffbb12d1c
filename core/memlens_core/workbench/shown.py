"""What stood at each `file:line` when it was shown to someone who can only type that back.

A screen holds anchors. A person at the command line, or an agent over MCP, holds a bare number.
"""

import contextlib
import json
from collections.abc import Iterable
from pathlib import Path

from memlens_core.index import Index
from memlens_core.model import MemlensError, Span
from memlens_core.settings import create_private
from memlens_core.text import split_lines

_MOST = 2000
_PAST = "past\0"
_MARKERS = " \t-*+#>"


class Shown:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._file: Path | None = None
        self._noted: dict[str, str | None] = {}
        """None for a line that is to be forgotten."""

    def outlast_process(self) -> None:
        """Take in what earlier commands showed, and let `save` add to it."""
        self._file = self._place()

    def note(self, span: Span) -> None:
        for line in {span.line, span.end_line}:
            self._noted[f"{span.path}:{line}"] = self._reading(span.path, line) or None

    def note_past(self, span: Span, text: str) -> None:
        """A line that was shown under the number that it had in some earlier version."""
        self._noted[str(span)] = _PAST + text

    def forget(self, path: str, lines: Iterable[int]) -> None:
        self._noted.update(dict.fromkeys(f"{path}:{line}" for line in lines))

    def require_unmoved(self, span: Span, expect: str | None) -> None:
        """Words that were not in the shown line prove that the caller has looked since."""
        shown = self._all()
        for line in range(span.line, min(span.end_line, span.line + _MOST) + 1):
            was = shown.get(f"{span.path}:{line}")
            meant = was and (expect or "").strip(_MARKERS) in was.rpartition("\0")[2]
            if was and meant and not self._stands(span.path, line, was):
                raise MemlensError("edit.moved", at=Span.at(span.path, line))

    def save(self) -> None:
        if self._file and self._noted:
            latest = json.dumps(dict(list(self._all().items())[-_MOST:]))
            with contextlib.suppress(OSError, MemlensError):  # like the index, it is only a cache
                create_private(self._file)
                self._file.write_text(latest, "ascii")

    def purge(self) -> None:
        self._noted.clear()
        self._place().unlink(missing_ok=True)

    def _place(self) -> Path:
        return self._index.db.path.with_name("shown.json")

    def _all(self) -> dict[str, str]:
        earlier: dict[str, str] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            earlier = dict(json.loads(self._file.read_bytes())) if self._file else {}
        kept = {at: was for at, was in earlier.items() if at not in self._noted}
        return kept | {at: was for at, was in self._noted.items() if was}

    def _stands(self, path: str, line: int, was: str) -> bool:
        if was.startswith(_PAST):
            return split_lines(self._index.text(path))[line - 1 : line] == [was[len(_PAST) :]]
        return was == self._reading(path, line)

    def _reading(self, path: str, line: int) -> str:
        """With its context, since the same words may stand under another person's name."""
        passage = self._index.passage_at(Span.at(path, line))
        if passage is None:
            return ""
        return "\0".join((str(line - passage.span.line), *passage.context, passage.text))
