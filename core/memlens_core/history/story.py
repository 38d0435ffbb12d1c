"""The parts of the past that concern one file, some words, or one line."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from memlens_core.history.lines import PastLine, texts
from memlens_core.history.merging import PastChange
from memlens_core.history.timeline import Past
from memlens_core.model import MemlensError, Span
from memlens_core.sources.markdown import key
from memlens_core.sources.outline import outline
from memlens_core.text import fold, plain, terms
from memlens_core.text.diff import likest

_REWORDED = 55
"""How alike, in percent, a removed line must be to be taken for an added one's earlier form."""
_FEW_PAIRS = 100
_REWORDED_AMONG_MANY = 70
"""In a rewrite, some two lines are fairly alike by chance."""


def narrowed(
    changes: Iterable[PastChange], wanted: Callable[[PastLine], bool]
) -> Iterator[PastChange]:
    for change in changes:
        added, removed = (tuple(filter(wanted, side)) for side in (change.added, change.removed))
        moved = tuple(pair for pair in change.moved if any(map(wanted, pair)))
        if added or removed or moved:
            yield replace(change, added=added, removed=removed, moved=moved)


def holding(words: str) -> Callable[[PastLine], bool]:
    """Whether a line has each word, in any case, width, script or inflection."""
    needed = [(fold(word), set(terms(word)) if word.isalpha() else set()) for word in words.split()]
    spaced = [(word, stems if word.isascii() else set()) for word, stems in needed]

    def holds(line: PastLine) -> bool:
        text = fold(f"{line.text} {plain(line.text)}")
        return all(word in text or (stems and stems <= set(terms(text))) for word, stems in spaced)

    return holds


def story(past: Past, path: str, number: int, data: bytes) -> Iterator[PastChange]:
    """What happened to a line of the file as it is, back through earlier wordings and files."""
    lines = texts(data) or []
    if not 1 <= number <= len(lines):
        raise MemlensError("edit.no_such_line", at=Span.at(path, number), count=len(lines))
    line = PastLine(path, number, lines[number - 1])
    if not key(line.text):
        raise MemlensError("history.blank_line", at=line.span)
    under = _under(lines, line) if sum(key(text) == key(line.text) for text in lines) > 1 else None
    changes = past.changes(line.path.__eq__)
    while changes:
        change = changes.pop(0)
        added = _find(change, change.added, line, under, after=True)
        removed = _find(change, change.removed, line, under, after=False)
        news = change.revision.news
        carried = {now: was for was, now in (*news.carried, *news.moved)}
        if added:
            earlier = other_form(added, change.added, change.removed)
            yield replace(change, added=(added,), removed=(earlier,) if earlier else (), moved=())
            line = earlier or line
        elif removed:
            yield replace(change, added=(), removed=(removed,), moved=())
        elif now := _find(change, carried, line, under, after=True):
            if (carried[now], now) in change.moved:
                yield replace(change, added=(), removed=(), moved=((carried[now], now),))
                changes = past.changes(carried[now].path.__eq__)
                changes = changes[[c.revision for c in changes].index(change.revision) + 1 :]
                line, under = carried[now], None
            elif carried[now].path == line.path:
                line = carried[now]


def _under(lines: Sequence[str], line: PastLine) -> tuple[str, ...]:
    """What tells a line from its twins in the same file."""
    node = outline(lines).get(line.line - 1)
    return node.identity[-2:-1] if node else ()


def _find(
    change: PastChange, among: Iterable[PastLine], line: PastLine, under: object, *, after: bool
) -> PastLine | None:
    for other in among:
        if other.path == line.path and key(other.text) == key(line.text):
            file = change.revision.file(other.path)
            data = file.after if after else file.before
            if under is None or _under(texts(data) or (), other) == under:
                return other
    return None


def other_form(
    line: PastLine, own: Sequence[PastLine], others: Sequence[PastLine]
) -> PastLine | None:
    """The same line on the other side of a change: each is the other's likest in their file."""
    own, others = ([n for n in side if n.path == line.path] for side in (own, others))
    if len(own) == len(others) == 1 and others[0].line == line.line:
        return others[0]
    least = _REWORDED if len(own) * len(others) <= _FEW_PAIRS else _REWORDED_AMONG_MANY
    best = _likest(line, others, least)
    return best if best and _likest(best, own, least) == line else None


def _likest(line: PastLine, others: Sequence[PastLine], least: int) -> PastLine | None:
    """Of its own sort, so that either could stand in the other's place. Of equals, the nearest."""
    others = [other for other in others if _sort(other) == _sort(line)]
    best = (others[at] for at in likest(key(line.text), [key(o.text) for o in others], least))
    return min(best, key=lambda other: abs(other.line - line.line), default=None)


def _sort(line: PastLine) -> str:
    """A heading, a table's row, or else nothing."""
    first = line.text.lstrip()[:1]
    return first if first in "#|" else ""
