"""Since you last looked: what others did to the beliefs, until the user has dealt with it."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from memlens_core.history.lines import Line, texts
from memlens_core.history.merging import PastChange, merged
from memlens_core.history.removed_line import Former, passage_of
from memlens_core.history.story import other_form
from memlens_core.history.timeline import Past
from memlens_core.index import Index
from memlens_core.model import Passage
from memlens_core.sources.markdown import key
from memlens_core.sources.roles import is_log
from memlens_core.storage.store import ACCEPTED, Store
from memlens_core.text.diff import pairs


@dataclass(frozen=True, eq=False)
class Tiding:
    """One line's net change, over however many steps."""

    id: str
    """Of the last step. It holds none of the text."""
    at: str
    was: Former | None
    now: Line | None
    line: Line
    """`now`, or else the line as it was."""
    version: bytes | None = field(repr=False)
    """The file that `line` is numbered in."""

    @property
    def kind(self) -> Literal["added", "changed", "removed", "moved"]:
        if self.was and self.now and key(self.was.line.text) == key(self.now.text):
            return "moved"
        return "added" if not self.was else "changed" if self.now else "removed"

    @property
    def passage(self) -> Passage | None:
        return passage_of(self.line, self.version)


class _Accepted(NamedTuple):
    """All up to one kept version, and single tidings since."""

    number: int = 0
    ids: Sequence[str] = ()


class Inbox:
    def __init__(self, index: Index, store: Store) -> None:
        self._index, self._store = index, store
        self._last: tuple[object, list[Tiding]] = None, []

    def tidings(self, past: Past) -> list[Tiding]:
        """By file and line. Without the store nothing is known, and nothing is raised."""
        accepted = None
        with self._store.if_available():
            accepted = self._accepted()
        if accepted is None:
            return self._last[1]
        if self._last[0] != (past, accepted):
            found = filter(_is_of_a_belief, self._placed(_followed(past, accepted)))
            self._last = (past, accepted), sorted(found, key=_order)
        return self._last[1]

    def accept(self, past: Past, tidings: Iterable[Tiding]) -> Callable[[], None]:
        """Gives what undoes it."""
        with self._store.transaction():
            before = self._accepted()
            ids = {*before.ids, *(tiding.id for tiding in tidings)}
            seen = [revision for revision in past.revisions if revision.source == "seen"]
            if seen and all(tiding.id in ids for tiding in self.tidings(past)):
                self._keep(_Accepted(max(revision.order for revision in seen)))
            else:
                self._keep(before._replace(ids=sorted(ids)))
        return lambda: self._keep(before)

    def _accepted(self) -> _Accepted:
        return _Accepted(*json.loads(self._store.preference(ACCEPTED) or "[]"))

    def _keep(self, accepted: _Accepted) -> None:
        self._store.prefer(ACCEPTED, json.dumps(accepted))

    def _placed(self, tidings: Iterable[Tiding]) -> Iterator[Tiding]:
        """Numbered as the files are now."""

        @cache
        def places(path: str, then: bytes | None) -> tuple[bytes | None, dict[int, Line]]:
            data = self._index.data(path)
            old, new = texts(then) or [], texts(data) or []
            same = pairs(list(map(key, old)), list(map(key, new)))
            return data, {was + 1: Line(path, at + 1, new[at]) for at, was in same.items()}

        for tiding in tidings:
            if not tiding.now:
                yield tiding
                continue
            data, lines = places(tiding.now.path, tiding.version)
            if line := lines.get(tiding.now.line):
                yield replace(tiding, now=line, line=line, version=data)


def _followed(past: Past, accepted: _Accepted) -> list[Tiding]:
    """Oldest change first, each step goes on with the tiding of its line, or starts one."""
    watched = [r for r in past.revisions if r.source in ("seen", "memlens")]
    fresh = {r for r in watched if r.source == "seen" and r.order > accepted.number}
    if not fresh:
        return []
    standing, ids = past.standing_edits(), set(accepted.ids)
    watched = [r for r in watched if not all(is_log(file.path) for file in r.files)]
    open_: list[Tiding] = []
    for change in reversed(merged(watched)):
        own = change.revision in standing
        if change.revision not in fresh and not (own and open_):
            continue
        earlier: defaultdict[str, list[Tiding]] = defaultdict(list)
        for tiding in _carried(open_, change):
            earlier[key(tiding.line.text)].append(tiding)
        open_ = []
        for line, old, new in _steps(change.removed, change.added):
            begun = _take(earlier[key(line.text)], line, returns=not old)
            was = begun.was if begun else Former(old, change) if old else None
            name = f"{change.id} {change.at} {line.path} {old and old.line} {new and new.line}"
            if own or name in ids or (was and key(was.line.text)) == (new and key(new.text)):
                continue
            if new:
                after = change.revision.file(line.path).after
                open_.append(Tiding(name, change.at, was, new, new, after))
            elif was:
                open_.append(Tiding(name, change.at, was, None, was.line, was.version))
        for old, new in change.regrouped:
            begun = _take(earlier[key(old.text)], new, returns=False)
            was = begun.was if begun else Former(old, change)
            name = f"{change.id} {change.at} {new.path} {old.line} {new.line}"
            tiding = Tiding(name, change.at, was, new, new, change.revision.file(new.path).after)
            if not (own or name in ids or _is_back(tiding)):
                open_.append(tiding)
        open_ += chain(*earlier.values())
    return open_


def _is_back(tiding: Tiding) -> bool:
    old, new = tiding.was and tiding.was.passage, tiding.passage
    return bool(old and new and (old.text, old.context) == (new.text, new.context))


class _Step(NamedTuple):
    line: Line
    """`old`, or else `new`."""
    old: Line | None
    new: Line | None


@lru_cache(maxsize=256)
def _steps(removed: tuple[Line, ...], added: tuple[Line, ...]) -> list[_Step]:
    went, came = ([line for line in side if not is_log(line.path)] for side in (removed, added))
    earlier = {line: other_form(line, came, went) for line in came}
    reworded = set(earlier.values())
    steps = [_Step(old or new, old, new) for new, old in earlier.items()]
    return steps + [_Step(line, line, None) for line in went if line not in reworded]


def _carried(tidings: list[Tiding], change: PastChange) -> list[Tiding]:
    """A line that is moved or wrapped anew takes its tiding along."""
    moves = {(was.path, was.text): now for was, now in reversed(change.revision.news.carried)}
    return [
        replace(tiding, now=now, line=now, version=change.revision.file(now.path).after)
        if tiding.now and (now := moves.get((tiding.now.path, tiding.now.text)))
        else tiding
        for tiding in tidings
    ]


def _take(tidings: list[Tiding], line: Line, *, returns: bool) -> Tiding | None:
    """Remove and give the one that a step goes on with. A line that went may return anywhere."""
    found = [
        tiding
        for tiding in tidings
        if (not tiding.now if returns else tiding.now and tiding.now.path == line.path)
    ]
    nearest = min(found, key=lambda tiding: abs(tiding.line.line - line.line), default=None)
    if nearest:
        tidings.remove(nearest)
    return nearest


def _order(tiding: Tiding) -> tuple[str, str, int]:
    """Removed lines are numbered in old versions, so they follow the others, change by change."""
    return tiding.line.path, "" if tiding.now else tiding.at, tiding.line.line


def _is_of_a_belief(tiding: Tiding) -> bool:
    """A heading that comes or goes says nothing by itself. One that changes may."""
    passage = tiding.passage
    if passage is None or passage.role != "belief":
        return False
    return tiding.kind == "changed" or passage.kind not in ("heading", "label")
