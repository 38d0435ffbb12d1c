"""One history out of three. The journal, git and a kept version can all tell of the same edit."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from memlens_core.history.lines import PastLine
from memlens_core.history.revision import Revision, Source
from memlens_core.sources.markdown import key

_TRUST: tuple[Source, ...] = "memlens", "git", "seen", "uncommitted"
"""Who knows best when and by whom a line was changed."""


@dataclass(frozen=True, slots=True)
class PastChange:
    """What a revision did, less what a source that knows better has told."""

    revision: Revision = field(repr=False)
    added: tuple[PastLine, ...]
    removed: tuple[PastLine, ...]
    """Numbered as the file was before the change."""
    moved: tuple[tuple[PastLine, PastLine], ...] = ()
    """To another file, or under another heading."""

    @property
    def regrouped(self) -> list[tuple[PastLine, PastLine]]:
        """The moves within one file."""
        return [(was, now) for was, now in self.moved if was.path == now.path]

    @property
    def id(self) -> str:
        return self.revision.id

    @property
    def at(self) -> str:
        return self.revision.at

    @property
    def source(self) -> Source:
        return self.revision.source

    @property
    def by(self) -> str:
        """`memlens`, the author of a commit, or `outside`: the agent, an editor or a sync."""
        return self.revision.author or ("memlens" if self.source == "memlens" else "outside")


class _Event(NamedTuple):
    revision: Revision
    line: PastLine
    comes: bool


def merged(revisions: Sequence[Revision]) -> list[PastChange]:
    """Newest first. A change may be left with no lines."""
    told = dict(_told_twice(revisions))
    repeating = {event.revision for event in told}
    # Within a second, only the order in which memlens saw the changes can tell them apart.
    seen_as = {
        first.revision: again.revision.order
        for again, first in told.items()
        if again.revision.source == "seen"
    }

    def place(revision: Revision) -> tuple[float, float, bool, int]:
        own = {"seen": revision.order, "uncommitted": math.inf}.get(revision.source, 0)
        return (
            revision.time,
            seen_as.get(revision, own),
            revision.source != "memlens",
            revision.order,
        )

    def left(revision: Revision, lines: Iterable[PastLine], comes: bool) -> tuple[PastLine, ...]:
        if revision not in repeating:
            return tuple(lines)
        return tuple(line for line in lines if (revision, line, comes) not in told)

    return [
        PastChange(
            revision,
            left(revision, revision.news.added, True),
            left(revision, revision.news.removed, False),
            tuple(pair for pair in revision.news.moved if (revision, pair[1], True) not in told),
        )
        for revision in sorted(revisions, key=place, reverse=True)
    ]


def _told_twice(revisions: Sequence[Revision]) -> Iterator[tuple[_Event, _Event]]:
    """Each event that repeats another, with that other."""
    witnessed = {(file.path, _witness(r)) for r in revisions for file in r.files}
    shared = {path for path, count in Counter(path for path, _ in witnessed).items() if count > 1}
    stories: defaultdict[tuple[str, str], list[_Event]] = defaultdict(list)
    for revision in sorted(revisions, key=lambda r: (_TRUST.index(r.source), -r.time, r.order)):
        for comes, lines in enumerate((revision.news.removed, revision.news.added)):
            for line in (*lines, *(move[comes] for move in revision.news.moved)):
                if line.path in shared:
                    stories[line.path, key(line.text)].append(_Event(revision, line, bool(comes)))
    for events in stories.values():
        if len(events) > 1 and len({_witness(event.revision) for event in events}) > 1:
            yield from _repeats(events)


def _repeats(events: list[_Event]) -> Iterator[tuple[_Event, _Event]]:
    """Two witnesses mean the same event unless the line went the other way in between."""
    waiting: defaultdict[tuple[str, bool], list[_Event]] = defaultdict(list)
    for event in events:
        waiting[_witness(event.revision), event.comes].append(event)
    turns = {way: {e.revision for e in events if e.comes != way} for way in (False, True)}
    for event in events:
        own = _witness(event.revision), event.comes
        if event not in waiting[own]:
            continue
        waiting[own].remove(event)
        for (witness, comes), others in waiting.items():
            if others and comes == event.comes and witness != own[0]:
                nearest = min(others, key=partial(_distance, event))
                start, end = sorted((event.revision, nearest.revision), key=lambda r: r.time)
                if not any(_precedes(start, t) and _precedes(t, end) for t in turns[comes]):
                    others.remove(nearest)
                    yield nearest, event


def _distance(one: _Event, other: _Event) -> tuple[float, bool]:
    """In time, and within a second by whether they tell of the same two versions."""
    ours, theirs = (event.revision.file(event.line.path) for event in (one, other))
    return abs(one.revision.time - other.revision.time), ours != theirs


def _precedes(one: Revision, other: Revision) -> bool:
    if one.time == other.time and one.source == other.source:
        return one.order < other.order
    return one.time < other.time


def _witness(revision: Revision) -> str:
    return "git" if revision.source == "uncommitted" else revision.source
