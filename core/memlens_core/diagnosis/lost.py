"""`lost`: a change from outside dropped many beliefs, which now stand nowhere in the workspace."""

from __future__ import annotations

import math
import re
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

from memlens_core.diagnosis.check import Check, Context
from memlens_core.history.lines import Line, key, texts
from memlens_core.history.merging import PastChange
from memlens_core.history.revision import Revision
from memlens_core.history.timeline import Past, Timeline
from memlens_core.index import Index
from memlens_core.model import Document, Finding, Message, Span, finding_id
from memlens_core.sources.caching import per_document
from memlens_core.sources.document import read_document
from memlens_core.sources.roles import is_log
from memlens_core.text import content_terms, split_lines
from memlens_core.text.secrets import mask

_FEWEST = 5
_SHARE = 1 / 3
_MANY = 30
"""A loss is so many beliefs of one file, or else the fewest and that share of all that it had."""
_RECENT_SECONDS = 14 * 86400
_REWORDED = 0.7
_UPDATED = 0.6
_NUMBERING = re.compile(r"^\s*\d+[.)]\s")
_DONE = re.compile(r"\[[xX]\]")
_MEANT_TO_GO = "bootstrap.md"
"""An agent deletes its first-run script when it has followed it."""


class _Loss(NamedTuple):
    change: PastChange
    lines: list[Line]


def timeline(context: Context) -> Timeline:
    return Timeline(context.index, context.store)


class _Lost:
    def __init__(self, context: Context) -> None:
        self._index = context.index
        self._timeline = context.kept(timeline)
        self._last: tuple[Past | None, list[_Loss]] = None, []
        self._beliefs: WeakKeyDictionary[Revision, dict[str, set[int]]] = WeakKeyDictionary()

    def find(self) -> list[Finding]:
        past = self._timeline.past()
        if past is not self._last[0]:
            self._last = past, list(self._losses(past)) if past.knows_own_edits else []
        return list(map(_finding, self._last[1]))

    def _losses(self, past: Past) -> Iterator[_Loss]:
        """A line counts against the last change that removed it, which may be the user's own.

        Of old losses, only the last of each file that still exists is worth a hint.
        """
        present, claimed = _Present(self._index), set[tuple[str, str]]()
        unreported = set(self._index.paths())
        for change in past.changes(_holds_beliefs):
            gone: defaultdict[str, list[Line]] = defaultdict(list)
            for line in change.removed:
                if (line.path, key(line.text)) not in claimed:
                    gone[line.path].append(line)
            claimed.update((line.path, key(line.text)) for line in change.removed)
            lost = [
                self._lost(change, lines, present)
                for path, lines in gone.items()
                if change.source != "memlens" and _holds_beliefs(path)
                if _is_recent(change) or path in unreported
            ]
            if lines := [line for own in sorted(lost, key=len, reverse=True) for line in own]:
                unreported.difference_update(line.path for line in lines)
                yield _Loss(change, lines)

    def _lost(self, change: PastChange, lines: list[Line], present: _Present) -> list[Line]:
        """Of one file's lines, if they are many. The cheaper tests come first."""
        path, revision = lines[0].path, change.revision
        if len(lines) < _FEWEST:
            return []
        lines = [line for line in lines if key(line.text) not in present.keys]
        if len(lines) < _FEWEST:
            return []
        before = revision.file(path).before or b""
        known = self._beliefs.setdefault(revision, {})
        if path not in known:
            known[path] = _belief_lines(read_document(path, before))
        enough = max(_FEWEST, min(_MANY, len(known[path]) * _SHARE))
        lines = [line for line in lines if line.line in known[path]]
        if len(lines) >= enough:
            beside = set(map(key, texts(before) or ()))
            added = [line for line in revision.news.added if line.path == path]
            lines = [n for n in _not_updated(lines, added) if not present.rewords(n, beside)]
        return lines if len(lines) >= enough else []


class _Wordings:
    """Lines, to be found by their words."""

    def __init__(self, terms: Mapping[str, frozenset[str]]) -> None:
        self.terms = terms
        self._holders: dict[str, list[str]] = {}
        for name, own in terms.items():
            for term in own:
                self._holders.setdefault(term, []).append(name)

    def holding(self, terms: frozenset[str], share: float) -> Iterator[str]:
        """Those with that share of the terms. Each must have one of the rarest."""
        needed = math.ceil(share * len(terms))
        holders = sorted((self._holders.get(term, ()) for term in terms), key=len)
        for name in set[str]().union(*holders[: len(terms) - needed + 1]):
            if len(self.terms[name] & terms) >= needed:
                yield name


class _Present:
    """The lines of the workspace as it is."""

    def __init__(self, index: Index) -> None:
        self._index = index

    @cached_property
    def keys(self) -> set[str]:
        return {bare for document in self._index.documents().values() for bare in _keys(document)}

    @cached_property
    def _wordings(self) -> _Wordings:
        documents = self._index.documents().values()
        return _Wordings({bare: own for d in documents for bare, own in _terms_by_key(d).items()})

    def rewords(self, line: Line, beside: set[str]) -> bool:
        """Whether a line has most of its words and all its figures, and is no old neighbour."""
        terms = _terms(line.text)
        figures = set(filter(str.isdigit, terms))
        found = self._wordings.holding(terms, _REWORDED)
        return any(bare not in beside and figures <= self._wordings.terms[bare] for bare in found)


def _not_updated(removed: Sequence[Line], added: Sequence[Line]) -> Iterator[Line]:
    """Each added line can be the new form of one removed line."""
    new, taken = _Wordings({str(line.span): _terms(line.text) for line in added}), set[str]()
    for line in removed:
        terms = _terms(line.text)
        if free := sorted(set(new.holding(terms, _UPDATED)) - taken):
            taken.add(max(free, key=lambda name: len(new.terms[name] & terms)))
        elif terms:
            yield line


def _terms(text: str) -> frozenset[str]:
    return frozenset(content_terms(_NUMBERING.sub("", text)))


@per_document
def _keys(document: Document) -> dict[str, str]:
    return {key(text): text for text in split_lines(document.text)}


@per_document
def _terms_by_key(document: Document) -> dict[str, frozenset[str]]:
    return {bare: _terms(text) for bare, text in _keys(document).items()}


def _is_recent(change: PastChange) -> bool:
    return time.time() - change.revision.time < _RECENT_SECONDS


def _holds_beliefs(path: str) -> bool:
    name = path.lower().rpartition("/")[2]
    return not is_log(path) and name not in (_MEANT_TO_GO, "skill.md")


def _belief_lines(document: Document) -> set[int]:
    """Less what is there to be tidied away: finished to-dos and lines marked as superseded."""
    return {
        passage.span.line
        for passage in document.passages
        if passage.role == "belief" and passage.kind in ("bullet", "paragraph", "row", "field")
        if not passage.superseded and not _DONE.match(passage.text)
    }


def _finding(loss: _Loss) -> Finding:
    """It quotes nothing, since findings reach the agent, and a removed line must not."""
    change, first = loss.change, loss.lines[0]
    paths = list(dict.fromkeys(line.path for line in loss.lines))
    # Not of the change's own id, which a later commit of the same edit replaces.
    removed = [line.text for line in change.revision.news.removed if line.path == first.path]
    shown = paths if len(paths) <= 3 else [*paths[:3], "…"]
    return Finding(
        finding_id("lost", first.path, *map(mask, removed[:_MANY])),
        "lost",
        "warning" if _is_recent(change) else "hint",
        Message(
            "history.lost", count=len(loss.lines), date=change.at[:10], paths=shown, id=change.id
        ),
        tuple(Span.at(path, 1) for path in paths),
    )


CHECK = Check("lost", {"lost": 0.85}, ("history.lost",), lambda context: context.kept(_Lost).find())
