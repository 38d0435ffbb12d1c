"""Since you last looked: what others did to the beliefs, until the user has dealt with it."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from memlens_core.history.lines import PastLine, texts
from memlens_core.history.merging import PastChange, merged
from memlens_core.history.removed_line import RemovedLine, passage_of
from memlens_core.history.story import other_form
from memlens_core.history.timeline import Past
from memlens_core.index import Index
from memlens_core.model import Passage
from memlens_core.sources.markdown import key
from memlens_core.sources.roles import is_log
from memlens_core.storage.store import ACCEPTED, Store
from memlens_core.text.diff import pairs


@dataclass(frozen=True, eq=False)
class UnseenChange:
    """One line's net change, over however many steps."""

    id: str
    """Of the last step. It holds none of the text."""
    at: str
    was: RemovedLine | None
    now: PastLine | None
    line: PastLine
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
    """All up to one kept version, and single changes since."""

    number: int = 0
    ids: Sequence[str] = ()


class Inbox:
    def __init__(self, index: Index, store: Store) -> None:
        self._index, self._store = index, store
        self._last: tuple[object, list[UnseenChange]] = None, []

    def unseen_changes(self, past: Past) -> list[UnseenChange]:
        """By file and line. Without the store nothing is known, and nothing is raised."""
        accepted = None
        with self._store.if_available():
            accepted = self._accepted()
        if accepted is None:
            return self._last[1]
        if self._last[0] != (past, accepted):
            self._last = (past, accepted), self._after(past, accepted)
        return self._last[1]

    def since(self, past: Past, number: int) -> list[UnseenChange]:
        """Those after one kept version."""
        accepted = self._accepted()
        return self._after(past, accepted._replace(number=max(number, accepted.number)))

    def _after(self, past: Past, accepted: _Accepted) -> list[UnseenChange]:
        return sorted(filter(_is_of_a_belief, self._placed(_followed(past, accepted))), key=_order)

    def accept(self, past: Past, unseen_changes: Iterable[UnseenChange]) -> Callable[[], None]:
        """Gives what undoes it."""
        with self._store.transaction():
            before = self._accepted()
            ids = {*before.ids, *(unseen.id for unseen in unseen_changes)}
            seen = [revision for revision in past.revisions if revision.source == "seen"]
            if seen and all(unseen.id in ids for unseen in self.unseen_changes(past)):
                self._keep(_Accepted(max(revision.order for revision in seen)))
            else:
                self._keep(before._replace(ids=sorted(ids)))
        return lambda: self._keep(before)

    def _accepted(self) -> _Accepted:
        return _Accepted(*json.loads(self._store.preference(ACCEPTED) or "[]"))

    def _keep(self, accepted: _Accepted) -> None:
        self._store.prefer(ACCEPTED, json.dumps(accepted))

    def _placed(self, unseen_changes: Iterable[UnseenChange]) -> Iterator[UnseenChange]:
        """Numbered as the files are now."""

        @cache
        def places(path: str, then: bytes | None) -> tuple[bytes | None, dict[int, PastLine]]:
            data = self._index.data(path)
            old, new = texts(then) or [], texts(data) or []
            same = pairs(list(map(key, old)), list(map(key, new)))
            return data, {was + 1: PastLine(path, at + 1, new[at]) for at, was in same.items()}

        for unseen in unseen_changes:
            if not unseen.now:
                yield unseen
                continue
            data, lines = places(unseen.now.path, unseen.version)
            if line := lines.get(unseen.now.line):
                yield replace(unseen, now=line, line=line, version=data)


def _followed(past: Past, accepted: _Accepted) -> list[UnseenChange]:
    """Oldest change first, each step goes on with the change of its line, or starts one."""
    watched = [r for r in past.revisions if r.source in ("seen", "memlens")]
    fresh = {r for r in watched if r.source == "seen" and r.order > accepted.number}
    if not fresh:
        return []
    standing, ids = past.standing_edits(), set(accepted.ids)
    watched = [r for r in watched if not all(is_log(file.path) for file in r.files)]
    open_: list[UnseenChange] = []
    for change in reversed(merged(watched)):
        own = change.revision in standing
        if change.revision not in fresh and not (own and open_):
            continue
        earlier: defaultdict[str, list[UnseenChange]] = defaultdict(list)
        for unseen in _carried(open_, change):
            earlier[key(unseen.line.text)].append(unseen)
        open_ = []
        for line, old, new in _steps(change.removed, change.added):
            begun = _take(earlier[key(line.text)], line, returns=not old)
            was = begun.was if begun else RemovedLine(old, change) if old else None
            name = f"{change.id} {change.at} {line.path} {old and old.line} {new and new.line}"
            if own or name in ids or (was and key(was.line.text)) == (new and key(new.text)):
                continue
            if new:
                after = change.revision.file(line.path).after
                open_.append(UnseenChange(name, change.at, was, new, new, after))
            elif was:
                open_.append(UnseenChange(name, change.at, was, None, was.line, was.version))
        for old, new in change.regrouped:
            begun = _take(earlier[key(old.text)], new, returns=False)
            was = begun.was if begun else RemovedLine(old, change)
            name = f"{change.id} {change.at} {new.path} {old.line} {new.line}"
            unseen = UnseenChange(
                name, change.at, was, new, new, change.revision.file(new.path).after
            )
            if not (own or name in ids or _is_back(unseen)):
                open_.append(unseen)
        open_ += chain(*earlier.values())
    return open_


def _is_back(unseen: UnseenChange) -> bool:
    old, new = unseen.was and unseen.was.passage, unseen.passage
    return bool(old and new and (old.text, old.context) == (new.text, new.context))


class _Step(NamedTuple):
    line: PastLine
    """`old`, or else `new`."""
    old: PastLine | None
    new: PastLine | None


@lru_cache(maxsize=256)
def _steps(removed: tuple[PastLine, ...], added: tuple[PastLine, ...]) -> list[_Step]:
    went, came = ([line for line in side if not is_log(line.path)] for side in (removed, added))
    earlier = {line: other_form(line, came, went) for line in came}
    reworded = set(earlier.values())
    steps = [_Step(old or new, old, new) for new, old in earlier.items()]
    return steps + [_Step(line, line, None) for line in went if line not in reworded]


def _carried(unseen_changes: list[UnseenChange], change: PastChange) -> list[UnseenChange]:
    """A line that is moved or wrapped anew takes its change along."""
    moves = {(was.path, was.text): now for was, now in reversed(change.revision.news.carried)}
    return [
        replace(unseen, now=now, line=now, version=change.revision.file(now.path).after)
        if unseen.now and (now := moves.get((unseen.now.path, unseen.now.text)))
        else unseen
        for unseen in unseen_changes
    ]


def _take(
    unseen_changes: list[UnseenChange], line: PastLine, *, returns: bool
) -> UnseenChange | None:
    """Remove and give the one that a step goes on with. A line that went may return anywhere."""
    found = [
        unseen
        for unseen in unseen_changes
        if (not unseen.now if returns else unseen.now and unseen.now.path == line.path)
    ]
    nearest = min(found, key=lambda unseen: abs(unseen.line.line - line.line), default=None)
    if nearest:
        unseen_changes.remove(nearest)
    return nearest


def _order(unseen: UnseenChange) -> tuple[str, str, int]:
    """Removed lines are numbered in old versions, so they follow the others, change by change."""
    return unseen.line.path, "" if unseen.now else unseen.at, unseen.line.line


def _is_of_a_belief(unseen: UnseenChange) -> bool:
    """A heading that comes or goes says nothing by itself. One that changes may."""
    passage = unseen.passage
    if passage is None or passage.role != "belief":
        return False
    return unseen.kind == "changed" or passage.kind not in ("heading", "label")
