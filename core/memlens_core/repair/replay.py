"""Did the edit work? The same query and checks, before and after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from memlens_core.claims.declared import field_sentences
from memlens_core.index import Index, Vectors
from memlens_core.index.index import parse
from memlens_core.model import ContextPack, Finding, Hit, Passage, Prompt, Span
from memlens_core.repair.change import Change
from memlens_core.repair.copies import is_same_matter, suggested_fix, surviving_copies
from memlens_core.repair.splice import Lines
from memlens_core.world import Plan

_MOST_REWRITES = 12
_COMPARED_HITS = 10


@dataclass(frozen=True, slots=True)
class ReplayOptions:
    session: str | None = None
    budget: int | None = None
    thorough: bool = False
    """Compare the findings and the plan too."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    options: ReplayOptions
    pack: ContextPack
    prompt: Prompt
    findings: Sequence[Finding] = ()
    plan: Plan | None = None


@dataclass(frozen=True, slots=True)
class Copy:
    """A place that still says the old thing."""

    span: Span
    source: str
    suggestion: str | None
    """The source with the same correction made, where that is obvious."""


@dataclass(frozen=True, slots=True)
class Replay:
    change: Change
    before: Snapshot
    after: Snapshot
    copies: tuple[Copy, ...]
    undone: bool = False
    """The change took an edit back, so nobody is hunting for copies of what it removed."""

    @property
    def gained(self) -> list[Hit]:
        return _only_in(self.after.pack, self.before.pack)

    @property
    def lost(self) -> list[Hit]:
        return _only_in(self.before.pack, self.after.pack)

    @property
    def cleared(self) -> list[Finding]:
        return _without(self.before.findings, self.after.findings)

    @property
    def raised(self) -> list[Finding]:
        return _without(self.after.findings, self.before.findings)


def combined(replays: Sequence[Replay]) -> Replay:
    """Several edits in a row, from before the first to after the last."""
    files = tuple(file for replay in replays for file in replay.change.files)
    return replace(replays[-1], change=Change(files), before=replays[0].before)


def _only_in(pack: ContextPack, other: ContextPack) -> list[Hit]:
    known = {(hit.span.path, hit.passage.text) for hit in other.fused_chunks}
    best = pack.fused_chunks[:_COMPARED_HITS]
    return [hit for hit in best if (hit.span.path, hit.passage.text) not in known]


def _without(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    known = {finding.id for finding in others}
    return [finding for finding in findings if finding.id not in known]


def _statements(path: str, data: bytes) -> list[Passage]:
    """A field such as `pref: like` stands for the sentence that it means."""
    document = parse(path, data)
    stated = field_sentences(document)
    return [
        replace(p, text=stated[p.span], context=(), subject="") if p.span in stated else p
        for p in document.passages
    ]


def rewrites(change: Change) -> Iterator[tuple[Passage | None, Passage | None]]:
    """Each passage that the change touched, with what stands there now."""
    for file in change.files:
        old, new = (_statements(file.path, data or b"") for data in (file.before, file.after))
        for hunk in file.hunks():
            was = Span(file.path, hunk.old_line, hunk.old_line + len(hunk.old) - 1)
            yield from zip_longest(
                [p for p in old if hunk.old and p.span.overlaps(was)],
                [p for p in new if hunk.new and p.span.overlaps(hunk.span)],
            )


def find_copies(index: Index, vectors: Vectors, change: Change) -> tuple[Copy, ...]:
    """The index must already hold the change."""
    pairs = list(rewrites(change))
    vectors.cover([new for _, new in pairs if new])
    written = {(new.span.path, new.text) for _, new in pairs if new}
    copies: dict[Span, Copy] = {}
    for old, new in pairs[:_MOST_REWRITES]:
        for hit in surviving_copies(index, vectors, old, new) if old else ():
            for span in (hit.span, *hit.copies):
                if old and span not in copies and (span.path, hit.passage.text) not in written:
                    lines = Lines.of(index.data(span.path) or b"")
                    source = "\n".join(lines.texts(span.line - 1, span.end_line))
                    obvious = is_same_matter(hit.passage, old)
                    fix = suggested_fix(source, old, new) if obvious else None
                    copies[span] = Copy(span, source, fix)
    return tuple(copies.values())
