"""`returned`: what was fixed through memlens is believed again, in the same or other words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from memlens_core.conflicts.agreement import affirms, is_telling, present_values, says
from memlens_core.conflicts.owners import is_kin, same_owner
from memlens_core.diagnosis.check import Check, Context
from memlens_core.history.lines import FileVersions, Line, compare, key
from memlens_core.history.merging import PastChange
from memlens_core.history.revision import Revision
from memlens_core.history.timeline import Past
from memlens_core.index.index import parse
from memlens_core.model import Finding, Message, Passage, Span, finding_id
from memlens_core.reading.claim import Claim
from memlens_core.reading.claims import claims
from memlens_core.reading.lines import line_of
from memlens_core.sources.roles import is_log
from memlens_core.text import content_terms, gist, has_cjk, plain, values
from memlens_core.text.secrets import mask

_FACTS = "bullet", "paragraph", "row", "field"
_SOME_WORDS = 0.3
_SAME_WORDS = 0.85
_TRANSLATION = 0.8
"""The cosine for a line in the other language. In one language, a changed value scores as high."""


class _Fixed:
    """A passage that an edit took away, and what the edit wrote instead."""

    def __init__(self, edit: Revision, old: Passage, new: Sequence[Passage]) -> None:
        self.edit, self.old, self.new = edit, old, new
        self._terms = set(content_terms(old.text))

    @cached_property
    def retracted(self) -> list[Claim]:
        kept = [claim for passage in self.new for claim in _asserted(passage)]
        told = filter(is_telling, _asserted(self.old))
        return [claim for claim in told if not any(says(own, claim) for own in kept)]

    def is_repeated_by(self, passage: Passage) -> bool:
        terms = set(content_terms(passage.text))
        if len(terms & self._terms) < _SOME_WORDS * len(self._terms) or not self.fits(passage):
            return False
        if _words(passage) == _words(self.old):
            return True
        if any(says(own, claim) for own in _asserted(passage) for claim in self.retracted):
            return True
        # Much the same words, with all that the fix took out and nothing that it put in.
        written = {term for new in self.new for term in content_terms(new.text)}
        return (
            len(terms & self._terms) >= _SAME_WORDS * len(terms | self._terms)
            and self._terms - written <= terms
            and terms.isdisjoint(written - self._terms)
            and self.runs_alike(passage)
        )

    def fits(self, passage: Passage) -> bool:
        """It is not the fix itself, nor about someone else."""
        if any(_words(new) == _words(passage) for new in self.new):
            return False
        pairs = [(ours, old) for ours in _asserted(passage) for old in _asserted(self.old)]
        return not pairs or any(same_owner(*p) != "other" and not is_kin(*p) for p in pairs)

    def runs_alike(self, passage: Passage) -> bool:
        """It affirms what a retracted claim did, or denies what it denied, with its figures."""
        return any(
            affirms(own) == affirms(claim)
            and all(values.shared([value], present_values(own)) for value in present_values(claim))
            for own in _asserted(passage)
            for claim in self.retracted
        )


class _Return(NamedTuple):
    fixed: _Fixed
    passage: Passage
    sure: bool


class _Returned:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._fixes: dict[Revision, list[_Fixed]] = {}
        self._last: tuple[object, list[Finding]] = None, []

    def find(self) -> list[Finding]:
        past = self._context.timeline.past()
        state = past, self._context.vectors.ready
        if state != self._last[0]:
            returns: dict[Span, _Return] = {}
            for found in sorted(self._returns(past), key=lambda found: not found.sure):
                returns.setdefault(found.passage.span, found)
            self._last = state, [self._finding(found, returns) for found in returns.values()]
        return self._last[1]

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
                for fixed in fixes:
                    yield from self._among(fixed, passages)

    def _fixed(self, change: PastChange) -> list[_Fixed]:
        edit = change.revision
        if edit not in self._fixes:
            self._fixes[edit] = []
            for path, before, after in edit.files:
                new = _facts(path, after, change.added)
                self._fixes[edit] += [
                    _Fixed(edit, old, new)
                    for old in _facts(path, before, change.removed)
                    if _words(old) not in map(_words, new)
                ]
        return self._fixes[edit]

    def _added_since(self, edit: Revision) -> list[Line]:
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

    def _among(self, fixed: _Fixed, passages: list[Passage]) -> Iterator[_Return]:
        yield from (_Return(fixed, p, True) for p in passages if fixed.is_repeated_by(p))
        vectors = self._context.vectors
        passages = [p for p in passages if has_cjk(p.text) != has_cjk(fixed.old.text)]
        if vectors.ready and passages and fixed.retracted:
            texts = [plain(passage.text) for passage in (fixed.old, *fixed.new[:1])]
            old, *new = (
                vectors.fit(vector, [plain(passage.text) for passage in passages])
                for vector in vectors.embed(texts)
            )
            for passage, cosine, *rival in zip(passages, old, *new, strict=True):
                close = cosine >= max([_TRANSLATION, *rival])
                if close and fixed.fits(passage) and fixed.runs_alike(passage):
                    yield _Return(fixed, passage, False)

    def _finding(self, found: _Return, returns: dict[Span, _Return]) -> Finding:
        """It quotes nothing, since findings reach the agent, and a removed line must not."""
        span, edit = found.passage.span, found.fixed.edit
        source = self._context.host.origin(self._context.index, span) or next(
            (p.span for p in self._others(returns) if found.fixed.is_repeated_by(p)), None
        )
        params = {"date": edit.at[:10], "id": edit.id.removeprefix("e")}
        return Finding(
            finding_id("returned", span.path, edit.at, mask(found.passage.text)),
            "returned",
            "warning" if found.sure else "hint",
            Message("history.returned_from", source=source, **params)
            if source
            else Message("history.returned", **params),
            (span, source) if source else (span,),
            0.9 if found.sure else 0.5,
        )

    def _others(self, returns: dict[Span, _Return]) -> list[Passage]:
        """Where the agent may have read it: the latest note first, and undated lines last."""
        documents = self._context.index.documents().values()
        others = (p for d in documents for p in d.passages if _is_fact(p) and p.span not in returns)
        return sorted(others, key=lambda passage: passage.date or "", reverse=True)


def _place(line: Line) -> tuple[str, str]:
    return line.path, key(line.text)


def _is_fact(passage: Passage) -> bool:
    return passage.kind in _FACTS and not passage.superseded and bool(_words(passage))


def _facts(path: str, data: bytes | None, lines: Iterable[Line]) -> list[Passage]:
    numbers = {line.line for line in lines if line.path == path}
    passages = parse(path, data or b"").passages if numbers else ()
    return [passage for passage in passages if passage.span.line in numbers and _is_fact(passage)]


def _words(passage: Passage) -> str:
    return gist(plain(passage.text))


@lru_cache(maxsize=4096)
def _asserted(passage: Passage) -> list[Claim]:
    return [claim for claim in claims(line_of(passage)) if claim.asserted]


CHECK = Check(
    "returned",
    {"returned": 0.9},
    ("history.returned*",),
    lambda context: context.kept(_Returned).find(),
)
