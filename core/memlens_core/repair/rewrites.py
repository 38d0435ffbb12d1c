"""What a change did to each passage, and where its old words survive."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from memlens_core.index import Index, Vectors
from memlens_core.index.index import parse
from memlens_core.model import Passage, Span
from memlens_core.reading.declared import field_sentences
from memlens_core.repair.change import Change
from memlens_core.repair.copies import is_same_matter, suggested_fix, surviving_copies
from memlens_core.repair.replay import Copy
from memlens_core.repair.splice import Lines

_MOST_REWRITES = 12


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
                    lines = Lines.of(seen := index.data(span.path) or b"")
                    source = "\n".join(lines.texts(span.line - 1, span.end_line))
                    obvious = is_same_matter(hit.passage, old)
                    fix = suggested_fix(source, old, new) if obvious else None
                    copies[span] = Copy(span, source, fix, seen)
    return tuple(copies.values())
