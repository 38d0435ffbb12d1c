"""A change to one or more files, as whole contents before and after."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.rebase import rebase
from memlens_core.edits.splice import texts_of
from memlens_core.model import Finding, MemlensError, Span
from memlens_core.sources.decoding import detect
from memlens_core.text.diff import blocks, likest


@dataclass(frozen=True, slots=True)
class Hunk:
    span: Anchor
    """Where the new lines are, or where the old ones were."""
    old_line: int
    old: tuple[str, ...]
    new: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class FileChange:
    path: str
    before: bytes | None
    after: bytes | None
    """None where the file does not exist."""

    def reversed(self) -> FileChange:
        return FileChange(self.path, self.after, self.before)

    @property
    def conversion(self) -> tuple[str, str] | None:
        """The encodings before and after, if the change converts the file."""
        if not (self.before and self.after):
            return None
        old, new = detect(self.before), detect(self.after)
        recoded = old.wide or (old.name != "utf-8" and not self.after.isascii())
        return (old.name, new.name) if recoded and new.name == "utf-8" else None

    def hunks(self, *, reread: bool = False) -> Iterator[Hunk]:
        """With `reread`, also each line that a conversion rewrites, to show how it was read."""
        old, new = texts_of(self.before), texts_of(self.after)
        unlike = reread and self.conversion
        for a, b, c, d in blocks([t if t.isascii() else None for t in old] if unlike else old, new):
            span = Anchor(self.path, c + 1, max(c + 1, d), self.after)
            yield Hunk(span, a + 1, old[a:b], new[c:d])

    def moved(self, span: Span) -> Span:
        """Where those lines, or what took their place, stand after the change."""
        old, new = texts_of(self.before), texts_of(self.after)
        line = span.line
        for a, b, c, d in blocks(old, new):
            if b < span.line:
                line += (d - c) - (b - a)
            elif a < span.line:
                line = c + 1 + min(likest(old[span.line - 1], new[c:d]), default=0)
                break
        last = max(len(new), 1)
        return Span(span.path, min(line, last), min(line + span.end_line - span.line, last))

    def shows_in(self, current: bytes | None) -> bool:
        """Whether a file, perhaps changed since, descends from `after` and not from `before`."""
        if current in (self.before, self.after):
            return current == self.after
        sides = self.before, self.after
        if grown := [side for side in sides if side and (current or b"").startswith(side)]:
            return max(grown, key=len) == self.after
        now, old, new = map(texts_of, (current, self.before, self.after))
        return _distance(now, new) < _distance(now, old)

    def onto(self, current: bytes | None) -> FileChange:
        """The same change to a file that someone has changed since. Refused if they collide."""
        if current == self.before:
            return self
        if current is None or self.before is None:
            raise MemlensError("edit.changed", path=self.path)
        merged = rebase(self.path, self.before, self.after or b"", current)
        return FileChange(self.path, current, merged)


def followed(anchor: Anchor, now: bytes | None) -> Anchor:
    """Where the lines, or what took their place, stand in a later version."""
    if now == anchor.seen:
        return anchor
    span = FileChange(anchor.path, anchor.seen, now).moved(anchor)
    return Anchor(span.path, span.line, span.end_line, now)


def _distance(old: Sequence[str], new: Sequence[str]) -> int:
    return sum(b - a + d - c for a, b, c, d in blocks(old, new))


@dataclass(frozen=True, slots=True)
class Change:
    files: tuple[FileChange, ...]
    warnings: tuple[Finding, ...] = ()
    """The faults of structure that it would bring in."""

    @property
    def hunks(self) -> list[Hunk]:
        return [hunk for file in self.files for hunk in file.hunks()]

    @property
    def diff(self) -> str:
        """A unified diff with no context lines. A converted file has its encodings at its head."""
        lines: list[str] = []
        for file in self.files:
            was, now = (name and f"\t{name}" for name in file.conversion or ("", ""))
            lines += [f"--- a/{file.path}{was}", f"+++ b/{file.path}{now}"]
            for hunk in file.hunks(reread=True):
                old, new = _range(hunk.old_line, hunk.old), _range(hunk.span.line, hunk.new)
                lines.append(f"@@ -{old} +{new} @@")
                lines += [*(f"-{line}" for line in hunk.old), *(f"+{line}" for line in hunk.new)]
        return "".join(f"{line}\n" for line in lines)


def _range(first: int, lines: Sequence[str]) -> str:
    return str(first) if len(lines) == 1 else f"{first if lines else first - 1},{len(lines)}"
