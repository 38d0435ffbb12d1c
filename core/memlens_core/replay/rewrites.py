"""What a change did to each passage."""

from collections.abc import Iterator
from dataclasses import replace

from memlens_core.edits.change import Change
from memlens_core.graph.field_edges import field_sentences
from memlens_core.index.index import parse
from memlens_core.model import Passage, Span
from memlens_core.text.diff import likest

Rewrite = tuple[Passage | None, Passage | None]
"""A passage, and what stands in its place."""
_MOST_PAIRED = 50


def rewrites(change: Change) -> list[Rewrite]:
    """A passage that only moved was not rewritten."""
    hunks = list(_touched(change))
    moved = {p.text for was, _ in hunks for p in was} & {
        p.text for _, now in hunks for p in now if not p.superseded
    }
    return [
        pair
        for sides in hunks
        for pair in _paired(*([p for p in side if p.text not in moved] for side in sides))
    ]


def _touched(change: Change) -> Iterator[tuple[list[Passage], list[Passage]]]:
    for file in change.files:
        old, new = (_statements(file.path, data or b"") for data in (file.before, file.after))
        for hunk in file.hunks():
            was = Span(file.path, hunk.old_line, hunk.old_line + len(hunk.old) - 1)
            yield (
                [p for p in old if hunk.old and p.span.overlaps(was)],
                [p for p in new if hunk.new and p.span.overlaps(hunk.span)],
            )


def _paired(old: list[Passage], new: list[Passage]) -> Iterator[Rewrite]:
    """Two that are each other's likest, since an edit may add a line above the one it changes."""
    while old and new:
        olds, news = ([p.text for p in side[:_MOST_PAIRED]] for side in (old, new))
        a, b = -1, likest(olds[0], news)[0]
        while (better := likest(news[b], olds)[0]) != a:
            a, b = better, likest(olds[better], news)[0]
        yield old.pop(a), new.pop(b)
    yield from ((a, None) for a in old)
    yield from ((None, b) for b in new)


def _statements(path: str, data: bytes) -> list[Passage]:
    """A field such as `pref: like` stands for the sentence that it means."""
    document = parse(path, data)
    stated = field_sentences(document)
    return [
        replace(p, text=stated[p.span], context=(), subject="") if p.span in stated else p
        for p in document.passages
    ]
