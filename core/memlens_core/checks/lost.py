"""`lost`: a change from outside dropped many beliefs, which now stand nowhere in the workspace."""

from __future__ import annotations

import re
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from memlens_core.checks.check import Check, Context
from memlens_core.history.lines import PastLine, texts
from memlens_core.history.merging import PastChange
from memlens_core.history.present import Present, Wordings, line_terms
from memlens_core.history.removed_line import RemovedLine
from memlens_core.history.revision import Revision
from memlens_core.history.timeline import Past
from memlens_core.model import Finding, Message, Span, finding_id
from memlens_core.sources.markdown import key
from memlens_core.sources.roles import is_log
from memlens_core.text.secrets import mask

_FEWEST = 5
_SHARE = 1 / 3
_MANY = 30
"""A loss is so many beliefs of one file, or else the fewest and that share of all that it had."""
_RECENT_SECONDS = 14 * 86400
_REWORDED = 0.7
_UPDATED = 0.6
_DONE = re.compile(r"\[[xX]\]")
_MEANT_TO_GO = "bootstrap.md"
"""An agent deletes its first-run script when it has followed it."""


class _Loss(NamedTuple):
    change: PastChange
    lines: list[PastLine]


class _Lost:
    def __init__(self, context: Context) -> None:
        self._index = context.index
        self._timeline = context.timeline
        self._last: dict[bool, tuple[Past, list[_Loss]]] = {}

    def losses(self, recent: bool) -> list[_Loss]:
        """Only for the old ones must all of git's history be compared."""
        past, last = self._timeline.past(), self._last.get(recent)
        if not last or last[0] is not past:
            read = [r for r in past.revisions if not recent or r.source != "git" or _is_recent(r)]
            found = self._losses(Past(read), recent) if past.knows_own_edits else ()
            last = self._last[recent] = past, list(found)
        return last[1]

    def _losses(self, past: Past, recent: bool) -> Iterator[_Loss]:
        """A line counts against the last change that removed it, which may be the user's own.

        Of old losses, only the last of each file that still exists is worth a hint.
        """
        present, claimed = Present(self._index), set[tuple[str, str]]()
        unreported = set(self._index.paths())
        for change in past.changes(_holds_beliefs):
            is_recent = _is_recent(change.revision)
            if recent and not is_recent:
                return
            gone: defaultdict[str, list[PastLine]] = defaultdict(list)
            removed = [(line.path, key(line.text)) for line in change.removed]
            for line, place in zip(change.removed, removed, strict=True):
                if place not in claimed:
                    gone[line.path].append(line)
            claimed.update(removed)
            lost = [
                self._lost(change, lines, present)
                for path, lines in gone.items()
                if change.source != "memlens" and _holds_beliefs(path)
                if is_recent or path in unreported
            ]
            if lines := [line for own in sorted(lost, key=len, reverse=True) for line in own]:
                unreported.difference_update(line.path for line in lines)
                if is_recent == recent:
                    yield _Loss(change, lines)

    def _lost(self, change: PastChange, lines: list[PastLine], present: Present) -> list[PastLine]:
        """Of one file's lines, if they are many. The cheaper tests come first."""
        path, revision = lines[0].path, change.revision
        if len(lines) < _FEWEST:
            return []
        lines = [line for line in lines if key(line.text) not in present.keys]
        if len(lines) < _FEWEST:
            return []
        before = revision.file(path).before or b""
        beliefs = _belief_lines(path, before)
        enough = max(_FEWEST, min(_MANY, len(beliefs) * _SHARE))
        lines = [line for line in lines if line.line in beliefs]
        if len(lines) >= enough:
            beside = set(map(key, texts(before) or ()))
            added = [line for line in revision.news.added if line.path == path]
            lines = [
                n
                for n in _not_updated(lines, added)
                if not present.rewords(n.text, _REWORDED, beside)
            ]
        return lines if len(lines) >= enough else []


def _not_updated(removed: Sequence[PastLine], added: Sequence[PastLine]) -> Iterator[PastLine]:
    """Each added line can be the new form of one removed line."""
    new, taken = Wordings({str(line.span): line_terms(line.text) for line in added}), set[str]()
    for line in removed:
        terms = line_terms(line.text)
        if free := sorted(set(new.holding(terms, _UPDATED)) - taken):
            taken.add(max(free, key=lambda name: len(new.terms[name] & terms)))
        elif terms:
            yield line


def _is_recent(revision: Revision) -> bool:
    return time.time() - revision.time < _RECENT_SECONDS


def _holds_beliefs(path: str) -> bool:
    name = path.lower().rpartition("/")[2]
    return not is_log(path) and name not in (_MEANT_TO_GO, "skill.md")


def _belief_lines(path: str, data: bytes) -> set[int]:
    """Less what is there to be tidied away: finished to-dos and lines marked as superseded."""
    from memlens_core.sources.document import read_document  # most runs parse nothing

    return {
        passage.span.line
        for passage in read_document(path, data).passages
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
        "warning" if _is_recent(change.revision) else "hint",
        Message(
            "history.lost", count=len(loss.lines), date=change.at[:10], paths=shown, id=change.id
        ),
        tuple(Span.at(path, 1) for path in paths),
    )


def dropped(context: Context, finding: Finding) -> list[RemovedLine]:
    """The beliefs that a finding counts. They are for the owner's eyes alone."""
    losses = context.once(_Lost).losses(recent=finding.severity != "hint")
    losses = [loss for loss in losses if _finding(loss).id == finding.id]
    return [RemovedLine(line, loss.change) for loss in losses for line in loss.lines]


def _find(context: Context) -> list[Finding]:
    return list(map(_finding, context.once(_Lost).losses(recent=True)))


def _find_old(context: Context) -> list[Finding]:
    """An old commit that has only now been pulled is a recent loss."""
    told = {finding.id for finding in _find(context)}
    found = map(_finding, context.once(_Lost).losses(recent=False))
    return [finding for finding in found if finding.id not in told]


CHECK = Check("lost", {"lost": 0.85}, ("history.lost",), _find)
OLD = replace(CHECK, find=_find_old, only_hints=True)
