"""The other places that still say what an edit took back."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from memlens_core.conflicts.retraction import Because, Likeness, Retraction
from memlens_core.index import Index, Vectors, facts
from memlens_core.index.terms import all_of, among_beliefs
from memlens_core.model import Passage, Prompt, Span
from memlens_core.pacing import breathe
from memlens_core.reading.said import claims_at
from memlens_core.repair.rewording import reworded
from memlens_core.repair.splice import Edit, texts_of
from memlens_core.retrieval.keyword import keywords_of
from memlens_core.retrieval.search import rank
from memlens_core.text import gist, plain

Line = tuple[str, str]
"""A passage's path and text, which stay as other lines come and go."""

_QUERY = 500
_BELIEFS = 50
_HOLDERS = 200
_MOST_POSSIBLE = 6
_WORTH_A_LOOK, _TOPIC_FILE, _USUAL_COSINE = 0.25, 0.25, 0.35
_NEIGHBOUR = 0.9
"""The user has the edited file in view, so a line of it must have more to be pointed out."""
_ORDER = ("same", "likely", "possible")


@dataclass(frozen=True, slots=True)
class Copy:
    """A place that still says the old thing, or may."""

    passage: Passage
    likeness: Likeness
    source: str
    suggestion: str | None
    """The source with the same correction made, where that is obvious. Empty: delete it."""

    @property
    def span(self) -> Span:
        return self.passage.span

    @property
    def line(self) -> Line:
        return self.span.path, self.passage.text

    @property
    def edit(self) -> Edit:
        assert self.suggestion is not None
        return Edit(self.span, "replace" if self.suggestion else "delete", self.suggestion)

    def is_history(self, because: Because) -> bool:
        """What was true on its day, and what somebody said, are left as they are."""
        role = self.passage.role
        return role == "quote" or (role == "record" and because == "changed")

    def is_ticked(self, because: Because) -> bool:
        obvious = self.likeness == "same" and self.suggestion is not None
        return obvious and not self.is_history(because)


def find_copies(
    index: Index,
    vectors: Vectors,
    retractions: Sequence[Retraction],
    prompt: Prompt,
    settled: Collection[Line],
) -> tuple[Copy, ...]:
    """Beliefs first, then the newest. The index must already hold the change."""
    copies: dict[Span, Copy] = {}
    for retraction in retractions:
        for copy in _copies(index, vectors, retraction, prompt):
            known = copies.get(copy.span)
            surer = not known or _ORDER.index(copy.likeness) < _ORDER.index(known.likeness)
            if surer and copy.line not in settled:
                copies[copy.span] = copy
    newest = sorted(
        copies.values(),
        key=lambda c: (c.passage.role != "belief" and c.passage.date) or "",
        reverse=True,
    )
    return tuple(sorted(newest, key=lambda c: (c.passage.role, _ORDER.index(c.likeness))))


def _copies(
    index: Index, vectors: Vectors, retraction: Retraction, prompt: Prompt
) -> Iterator[Copy]:
    possible: dict[Passage, float] = {}
    prompted = {place for line in prompt.lines if line.span for place in _places(line.span)}
    for passage, cosine in _candidates(index, vectors, retraction, prompt).items():
        breathe()
        likeness = retraction.likeness(passage, claims_at(passage, index.document), cosine)
        if likeness == "possible" and passage.role != "belief":
            if not prompted.isdisjoint(_places(passage.span)):
                yield _copy(index, retraction, passage, likeness)
        elif likeness == "possible":
            possible[passage] = _worth(retraction, passage, cosine if vectors.ready else None)
        elif likeness:
            yield _copy(index, retraction, passage, likeness)
    for passage in sorted(possible, key=possible.__getitem__, reverse=True)[:_MOST_POSSIBLE]:
        if possible[passage] >= _WORTH_A_LOOK:
            yield _copy(index, retraction, passage, "possible")


def _places(span: Span) -> list[tuple[str, int]]:
    return [(span.path, line) for line in range(span.line, span.end_line + 1)]


def _candidates(
    index: Index, vectors: Vectors, retraction: Retraction, prompt: Prompt
) -> dict[Passage, float]:
    """With their cosines: the lines like the old one, those with its value, and the recalled."""
    old = retraction.old
    cosines: dict[Span, float] = {}
    known: dict[Span, Passage] = {}
    texts = [old.text, *(claim.text for claim in retraction.claims[:3])]
    for text in {gist(plain(text)): plain(text)[:_QUERY] for text in texts}.values():
        query = text if gist(old.subject) in gist(text) else f"{old.subject[:80]} {text}"
        for hit in rank(index, vectors, query, beliefs=_BELIEFS).fused:
            known[hit.span] = hit.passage
            for span in (hit.span, *hit.copies):
                cosines.setdefault(span, hit.channels.get("vector", 0))
    keywords = keywords_of(index)
    if wanted := keywords.rarest(retraction.old_terms)[:3]:
        holding = all_of(wanted)
        keys = [
            key
            for e in (among_beliefs(holding), holding)
            for key in keywords.terms.matching(e, _HOLDERS)
        ]
        holders = facts.held(index, set(keys))
        known |= {fact.passage.span: fact.passage for fact in holders}
        cosines = {s: 0.0 for f in holders for s in (f.passage.span, *f.copies)} | cosines
    recalled = (line.span for section in prompt.sections for line in section.lines if line.span)
    cosines = dict.fromkeys(recalled, 0.0) | cosines
    found = ((known.get(span) or index.passage_at(span), span) for span in cosines)
    return {passage: cosines[span] for passage, span in found if passage}


def _worth(retraction: Retraction, passage: Passage, cosine: float | None) -> float:
    overlap, path = retraction.overlap(passage), passage.span.path
    if (
        path == retraction.old.span.path
        and retraction.overlap(replace(passage, context=())) < _NEIGHBOUR
    ):
        return 0
    meaning = 0 if cosine is None else cosine - _USUAL_COSINE
    return overlap + meaning - _TOPIC_FILE * ("/" in path)


def _copy(index: Index, retraction: Retraction, passage: Passage, likeness: Likeness) -> Copy:
    span = passage.span
    source = "\n".join(texts_of(index.data(span.path))[span.line - 1 : span.end_line])
    obvious = likeness != "possible" and passage.role != "quote"
    suggestion = _suggestion(index, retraction, passage, source) if obvious else None
    return Copy(passage, likeness, source, suggestion)


def _suggestion(index: Index, retraction: Retraction, copy: Passage, source: str) -> str | None:
    old, new = retraction.old, retraction.new
    if new is None:
        # To delete one of two twins in a file is to keep the other. A parent keeps its children.
        below = index.passage_at(Span.at(copy.span.path, copy.span.end_line + 1))
        parent = below and len(below.context) > len(copy.context)
        alone = copy.kind in ("bullet", "paragraph", "row") and not parent
        whole = retraction.is_all_of(claims_at(copy, index.document))
        return "" if alone and whole and copy.span.path != old.span.path else None
    fixed, text = (reworded(side, old.text, new.text) for side in (source, copy.text))
    if fixed is None or text is None:
        return None
    # Half a correction is worse than none.
    corrected = replace(copy, text=text, kind="paragraph" if copy.kind == "field" else copy.kind)
    return None if retraction.likeness(corrected, claims_at(corrected, index.document)) else fixed
