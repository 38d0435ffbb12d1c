"""A line as it stood before the change that removed it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property, lru_cache

from memlens_core.history.lines import PastLine
from memlens_core.history.merging import PastChange
from memlens_core.history.story import other_form
from memlens_core.index.index import parse
from memlens_core.model import Passage


@dataclass(frozen=True, eq=False)
class RemovedLine:
    line: PastLine
    change: PastChange

    @property
    def version(self) -> bytes | None:
        """The file that the line is numbered in."""
        return self.change.revision.file(self.line.path).before

    @cached_property
    def passage(self) -> Passage | None:
        return passage_of(self.line, self.version)

    @cached_property
    def became(self) -> PastLine | None:
        return other_form(self.line, self.change.removed, self.change.added)

    @property
    def whole(self) -> list[PastLine]:
        """With the other lines of its passage that went in the same change."""
        span = self.passage.span if self.passage else self.line.span
        return [line for line in self.change.removed if span.overlaps(line.span)] or [self.line]


def headings(change: PastChange, was: PastLine, now: PastLine) -> tuple[str, str]:
    """What a moved line stood under, and what it stands under now."""

    def of(line: PastLine, version: bytes | None) -> str:
        passage = passage_of(line, version)
        return " › ".join(passage.context[-2:]) if passage and passage.context else "—"

    file = change.revision.file
    return of(was, file(was.path).before), of(now, file(now.path).after)


def passage_of(line: PastLine, version: bytes | None) -> Passage | None:
    return _passages(line.path, version or b"").get(line.line)


@lru_cache(maxsize=64)
def _passages(path: str, data: bytes) -> dict[int, Passage]:
    return {
        number: passage
        for passage in parse(path, data).passages
        for number in range(passage.span.line, passage.span.end_line + 1)
    }
