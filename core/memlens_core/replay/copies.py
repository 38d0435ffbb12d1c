"""The other places that still have the words that an edit took out, and those related to it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from memlens_core.edits.proposal import LineKey
from memlens_core.edits.splice import Edit, texts_of
from memlens_core.graph.edges import edges_at
from memlens_core.index import Index, Vectors
from memlens_core.index.terms import all_of, terms_of
from memlens_core.model import Passage, Span
from memlens_core.pacing import yield_to_user
from memlens_core.search.channels import rank
from memlens_core.search.old_words.retraction import LIKENESS, Because, Likeness, Retraction
from memlens_core.search.old_words.rewording import reworded
from memlens_core.text import content_terms, gist, plain

_QUERY = 500
_BELIEFS = 50
_MOST_RELATED, _MOST_SEARCHES = 5, 12
_WORTH_A_LOOK, _TOPIC_FILE, _USUAL_COSINE = 0.25, 0.25, 0.35


@dataclass(frozen=True, slots=True)
class Copy:
    """A place that still has the old words."""

    passage: Passage
    likeness: Likeness
    source: str
    suggestion: str | None
    """The source with the same correction made, where that is obvious. Empty: delete it."""

    @property
    def span(self) -> Span:
        return self.passage.span

    @property
    def line(self) -> LineKey:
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
    vectors: Vectors | None,
    retractions: Sequence[Retraction],
    settled: Collection[LineKey],
) -> tuple[tuple[Copy, ...], tuple[Passage, ...]]:
    """The copies, beliefs first and then the newest; and the few beliefs that are related.

    The index must already hold the change. With no `vectors`, only the old words are looked up.
    """
    copies: dict[Passage, Copy] = {}
    related: dict[Passage, float] = {}
    for number, retraction in enumerate(retractions):
        alike = (
            _alike(index, vectors, retraction.old) if vectors and number < _MOST_SEARCHES else {}
        )
        for passage in dict.fromkeys([*alike, *_holders(index, retraction)]):
            yield_to_user()
            if (passage.span.path, passage.text) in settled:
                continue
            edges = edges_at(passage, index.document) if retraction.edges else ()
            if likeness := retraction.likeness(passage, edges):
                known = copies.get(passage)
                if not known or LIKENESS.index(likeness) < LIKENESS.index(known.likeness):
                    copies[passage] = _copy(index, retraction, passage, likeness)
            elif passage in alike and passage.role == "belief" and not passage.superseded:
                worth = _worth(
                    retraction, passage, alike[passage] if vectors and vectors.ready else None
                )
                related[passage] = max(worth, related.get(passage, 0))
    newest = sorted(copies.values(), key=lambda copy: copy.span)
    newest.sort(key=lambda c: (c.passage.role != "belief" and c.passage.date) or "", reverse=True)
    best = sorted(related.keys() - copies.keys(), key=lambda p: (-related[p], p.span))
    return (
        tuple(sorted(newest, key=lambda c: (c.passage.role, LIKENESS.index(c.likeness)))),
        tuple(passage for passage in best[:_MOST_RELATED] if related[passage] >= _WORTH_A_LOOK),
    )


def _holders(index: Index, retraction: Retraction) -> list[Passage]:
    """Every line that has all the terms of some of the old words."""
    wanted = {all_of(own) for words in retraction.old_words if (own := content_terms(words.text))}
    spans = {span for terms in wanted for span, _ in terms_of(index).holders(terms)}
    return [passage for span in sorted(spans) if (passage := index.passage_at(span))]


def _alike(index: Index, vectors: Vectors, old: Passage) -> dict[Passage, float]:
    """The lines that a search for the old one finds, with their cosines."""
    text = plain(old.text)[:_QUERY]
    query = text if gist(old.subject) in gist(text) else f"{old.subject[:80]} {text}"
    return {
        passage: hit.channels.get("vector", 0)
        for hit in rank(index, vectors, query, beliefs=_BELIEFS).fused
        for passage in (hit.passage, *map(index.passage_at, hit.copies))
        if passage
    }


def _worth(retraction: Retraction, passage: Passage, cosine: float | None) -> float:
    path = passage.span.path
    if path == retraction.old.span.path:  # its neighbours share its headings, and are in view
        passage = replace(passage, context=(), subject="")
    meaning = 0 if cosine is None else cosine - _USUAL_COSINE
    return retraction.overlap(passage) + meaning - _TOPIC_FILE * ("/" in path)


def _copy(index: Index, retraction: Retraction, passage: Passage, likeness: Likeness) -> Copy:
    span = passage.span
    source = "\n".join(texts_of(index.data(span.path))[span.line - 1 : span.end_line])
    obvious = passage.role != "quote" and (retraction.new or likeness == "same")
    suggestion = _suggestion(index, retraction, passage, source) if obvious else None
    return Copy(passage, likeness, source, suggestion)


def _suggestion(index: Index, retraction: Retraction, copy: Passage, source: str) -> str | None:
    old, new = retraction.old, retraction.new
    if new is None:
        # To delete one of two twins in a file is to keep the other. A parent keeps its children.
        below = index.passage_at(Span.at(copy.span.path, copy.span.end_line + 1))
        parent = below and len(below.context) > len(copy.context)
        alone = copy.kind in ("bullet", "paragraph", "row") and not parent
        whole = retraction.is_all_of(copy)
        return "" if alone and whole and copy.span.path != old.span.path else None
    fixed, text = (reworded(side, old.text, new.text) for side in (source, copy.text))
    if fixed is None or text is None:
        return None
    # Half a correction is worse than none.
    corrected = replace(copy, text=text, kind="paragraph" if copy.kind == "field" else copy.kind)
    return None if retraction.is_restated_by(corrected) else fixed
