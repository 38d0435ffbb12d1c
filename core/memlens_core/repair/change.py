"""A change to one or more files, as whole contents before and after."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Indel

from memlens_core.model import Finding, MemlensError, Span
from memlens_core.repair.anchor import Anchor
from memlens_core.repair.splice import Lines

Block = tuple[int, int, int, int]
"""Lines [a, b) of one version became lines [c, d) of the next."""


def blocks(old: Sequence[object], new: Sequence[object]) -> list[Block]:
    """The runs of lines that differ."""
    numbers: dict[object, int] = {}
    left, right = ([numbers.setdefault(line, len(numbers)) for line in side] for side in (old, new))
    found: list[Block] = []
    for tag, a, b, c, d in Indel.opcodes(left, right).as_list():
        if tag != "equal":
            if found and (found[-1][1], found[-1][3]) == (a, c):
                a, _, c, _ = found.pop()
            found.append((a, b, c, d))
    return found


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

    def hunks(self) -> Iterator[Hunk]:
        old, new = (Lines.of(data or b"").texts() for data in (self.before, self.after))
        for a, b, c, d in blocks(old, new):
            span = Anchor(self.path, c + 1, max(c + 1, d), self.after)
            yield Hunk(span, a + 1, tuple(old[a:b]), tuple(new[c:d]))

    def moved(self, span: Span) -> Span:
        """Where those lines, or what took their place, stand after the change."""
        old, new = (Lines.of(data or b"").texts() for data in (self.before, self.after))
        line = span.line
        for a, b, c, d in blocks(old, new):
            if b < span.line:
                line += (d - c) - (b - a)
            elif a < span.line:
                likest = process.extractOne(old[span.line - 1], new[c:d], scorer=fuzz.ratio)
                line = c + 1 + (likest[2] if likest else 0)
                break
        last = max(len(new), 1)
        return Span(span.path, min(line, last), min(line + span.end_line - span.line, last))

    def shows_in(self, current: bytes | None) -> bool:
        """Whether a file, perhaps changed since, descends from `after` and not from `before`."""
        if current in (self.before, self.after):
            return current == self.after
        now, old, new = (
            Lines.of(data or b"").texts() for data in (current, self.before, self.after)
        )
        return _distance(now, new) < _distance(now, old)

    def onto(self, current: bytes | None) -> FileChange:
        """The same change to a file that someone has changed since. Refused if they collide."""
        if current == self.before:
            return self
        if current is None or self.before is None:
            raise MemlensError("edit.changed", path=self.path)
        base, ours, theirs = (Lines.of(data or b"") for data in (self.before, self.after, current))
        if len({(lines.encoding.name, lines.encoding.bom) for lines in (base, ours, theirs)}) > 1:
            raise MemlensError("edit.changed", path=self.path)
        # By text, since appending to a file gives its last line a line end.
        base_text = base.texts()
        others = blocks(base_text, theirs.texts())
        merged = list(theirs.raw)
        for a, b, c, d in reversed(blocks(base_text, ours.texts())):
            if any(a < f and e < b for e, f, _, _ in others) or _is_ambiguous(
                base_text, a, b, others
            ):
                raise MemlensError("edit.changed", path=self.path)
            shift = sum((h - g) - (f - e) for e, f, g, h in others if f <= a)
            merged[a + shift : b + shift] = ours.raw[c:d]
        return FileChange(self.path, current, theirs.joined(_terminated(merged, theirs)))


def followed(anchor: Anchor, now: bytes | None) -> Anchor:
    """Where the lines, or what took their place, stand in a later version."""
    if now == anchor.seen:
        return anchor
    span = FileChange(anchor.path, anchor.seen, now).moved(anchor)
    return Anchor(span.path, span.line, span.end_line, now)


def _distance(old: list[str], new: list[str]) -> int:
    return sum(b - a + d - c for a, b, c, d in blocks(old, new))


def _is_ambiguous(base: list[str], start: int, stop: int, others: list[Block]) -> bool:
    """With twins of our line about, a deletion elsewhere may really have been of ours."""
    own = {line for line in base[start:stop] if line.strip()}
    return any(own.intersection(base[e:f]) for e, f, _, _ in others)


def _terminated(raw: list[bytes], like: Lines) -> Iterator[bytes]:
    """A line that was last may be last no longer."""
    ends = like.encoding.encode("\n"), like.encoding.encode("\r")
    newline = like.encoding.encode(like.ending(0) or "\n")
    for number, line in enumerate(raw, 1):
        yield line if number == len(raw) or line.endswith(ends) else line + newline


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
        """A unified diff with no context lines."""
        lines: list[str] = []
        for file in self.files:
            lines += [f"--- a/{file.path}", f"+++ b/{file.path}"]
            for hunk in file.hunks():
                old, new = _range(hunk.old_line, hunk.old), _range(hunk.span.line, hunk.new)
                lines.append(f"@@ -{old} +{new} @@")
                lines += [*(f"-{line}" for line in hunk.old), *(f"+{line}" for line in hunk.new)]
        return "".join(f"{line}\n" for line in lines)


def _range(first: int, lines: Sequence[str]) -> str:
    return str(first) if len(lines) == 1 else f"{first if lines else first - 1},{len(lines)}"
