"""`returned`: what was fixed through memlens is believed again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memlens_core.checks.check import Check, Context
from memlens_core.history.lines import FileVersions, PastLine, compare
from memlens_core.history.merging import PastChange
from memlens_core.history.removed_line import RemovedLine, passage_of
from memlens_core.history.revision import Revision
from memlens_core.history.timeline import Past
from memlens_core.model import Finding, Message, Passage, Span, finding_id
from memlens_core.search.keyword import keywords_of
from memlens_core.search.old_words.retraction import Retraction
from memlens_core.sources.markdown import key
from memlens_core.sources.roles import is_log
from memlens_core.text import gist, plain
from memlens_core.text.secrets import mask

_FACTS = "bullet", "paragraph", "row", "field"


class _Return(NamedTuple):
    edit: Revision
    fix: Retraction
    passage: Passage


class _Returned:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._fixes: dict[Revision, list[Retraction]] = {}

    def find(self) -> list[Finding]:
        returns: dict[Span, _Return] = {}
        for found in self._returns(self._context.timeline.past()):
            returns.setdefault(found.passage.span, found)
        return [self._finding(found, returns) for found in returns.values()]

    def _returns(self, past: Past) -> Iterator[_Return]:
        """A line that stood there all along is a copy, and one that the user wrote is meant."""
        edits = past.standing_edits()
        if not edits:
            return
        edited = {file.path for edit in edits for file in edit.files}
        since = min(edit.time for edit in edits)
        # Not git: what it first records after an edit may have been written before it.
        watched = (r for r in past.revisions if r.source in ("memlens", "seen"))
        recent = Past([revision for revision in watched if revision.time >= since])
        fresh: set[tuple[str, str]] = set()
        meant: set[str] = set()
        for change in recent.changes(lambda path: path in edited or not is_log(path)):
            if change.source != "memlens":
                fresh.update(map(_place, change.added))
                continue
            meant.update(key(line.text) for line in change.added)
            if change.revision in edits and (fixes := self._fixed(change)):
                new = fresh | set(map(_place, self._added_since(change.revision)))
                passages = self._beliefs(place for place in new if place[1] not in meant)
                for fix in fixes:
                    found = filter(fix.is_restated_by, passages)
                    yield from (_Return(change.revision, fix, passage) for passage in found)

    def _fixed(self, change: PastChange) -> list[Retraction]:
        edit, rarity = change.revision, keywords_of(self._context.index).weights
        if edit not in self._fixes:
            removed_lines = (RemovedLine(line, change) for line in change.removed)
            rewrites: dict[Passage, Passage | None] = {}
            for removed_line in removed_lines:
                if removed_line.passage and _is_fact(removed_line.passage):
                    new = removed_line.became and passage_of(
                        removed_line.became, edit.file(removed_line.line.path).after
                    )
                    rewrites[removed_line.passage] = rewrites.get(removed_line.passage) or new
            fixes = (Retraction(old, new, rarity) for old, new in rewrites.items())
            self._fixes[edit] = list(filter(None, fixes))
        return self._fixes[edit]

    def _added_since(self, edit: Revision) -> list[PastLine]:
        """To its own files: this much is known even where no versions are kept."""
        data = self._context.index.data
        return compare(FileVersions(f.path, f.after, data(f.path)) for f in edit.files).added

    def _beliefs(self, places: Iterable[tuple[str, str]]) -> list[Passage]:
        index, wanted, found = self._context.index, set(places), []
        for path in sorted({path for path, _ in wanted if not is_log(path)}):
            lines = compare([FileVersions(path, None, index.data(path))]).added
            numbers = {line.line for line in lines if _place(line) in wanted}
            if document := index.document(path):
                found += [p for p in document.passages if p.span.line in numbers and _is_fact(p)]
        return [passage for passage in found if passage.role == "belief"]

    def _finding(self, found: _Return, returns: dict[Span, _Return]) -> Finding:
        """It quotes nothing, since findings reach the agent, and a removed line must not."""
        span, edit = found.passage.span, found.edit
        source = self._context.host.origin(self._context.index, span) or next(
            (
                p.span
                for p in self._others(returns)
                if found.fix.overlap(p) and found.fix.is_restated_by(p)
            ),
            None,
        )
        params = {"date": edit.at[:10], "id": edit.id.removeprefix("e")}
        return Finding(
            finding_id("returned", span.path, edit.at, mask(found.passage.text)),
            "returned",
            "warning",
            Message("history.returned_from", source=source, **params)
            if source
            else Message("history.returned", **params),
            (span, source) if source else (span,),
            0.9,
        )

    def _others(self, returns: dict[Span, _Return]) -> list[Passage]:
        """Where the agent may have read it: the latest note first, and undated lines last."""
        documents = self._context.index.documents().values()
        others = (p for d in documents for p in d.passages if _is_fact(p) and p.span not in returns)
        return sorted(others, key=lambda passage: passage.date or "", reverse=True)


def _place(line: PastLine) -> tuple[str, str]:
    return line.path, key(line.text)


def _is_fact(passage: Passage) -> bool:
    return passage.kind in _FACTS and not passage.superseded and bool(gist(plain(passage.text)))


CHECK = Check(
    "returned",
    {"returned": 0.9},
    ("history.returned*",),
    lambda context: context.once(_Returned).find(),
)
