"""The old words that an edit took out of a line, and whether another line still has them."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memlens_core.graph.clashes import agree, is_lasting
from memlens_core.graph.edges import read_edges
from memlens_core.graph.statements import clauses, sentences, split_key
from memlens_core.graph.subjects import profile_of
from memlens_core.model import Edge, Passage
from memlens_core.search.old_words.removed import OldWords, figures_in, old_words
from memlens_core.search.weighted import Rarity, Weighted
from memlens_core.text import content_terms, squeezed, terms, values
from memlens_core.text.phrases import readable, says

Because = Literal["changed", "wrong"]
"""The fact has changed, or it was never true."""
Likeness = Literal["same", "likely", "possible"]
"""The same statement of the same subject; the old words on the same matter; the old words."""
LIKENESS: tuple[Likeness, ...] = "same", "likely", "possible"

_SOME, _MOST = 0.2, 0.5
_FROM = re.compile(r"(?i)(?:\bfrom|\bnot|\bwas|[從从]|不是|原本?是?) ?$")


class _Sought(NamedTuple):
    old: OldWords
    matter: Weighted
    """The other words of its sentence, and its subject."""


class Retraction:
    def __init__(self, old: Passage, new: Passage | None, rarity: Rarity) -> None:
        """`new` stands in the place of `old`, unless that was deleted."""
        new = None if new and new.superseded else new
        self.old, self.new = old, new
        kept = read_edges(new) if new else []
        self.edges = [e for e in read_edges(old) if not any(agree(e, k) for k in kept)]
        is_title = old.kind in ("heading", "label") and not new
        self.old_words = [] if is_title or old.superseded else old_words(old, new, self.edges)
        self._sought = []
        for words in self.old_words:
            about = f"{words.sentence} {_subject(old)}"
            less = {*terms(words.text), *(term for term in terms(about) if len(term) < 2)}
            self._sought.append(_Sought(words, Weighted(about, rarity, less)))
        self._whole = Weighted(readable(old.text), rarity)

    def __bool__(self) -> bool:
        """False for a deleted heading, and for an edit that only adds to a line or restyles it."""
        return bool(self.old_words)

    @property
    def because(self) -> Because:
        return "wrong" if any(map(is_lasting, self.edges)) else "changed"

    def likeness(self, passage: Passage, edges: Sequence[Edge] | None = None) -> Likeness | None:
        """None unless the line has some of the old words, or states an edge that was taken back."""
        edges = read_edges(passage) if edges is None else edges
        if passage.superseded or (self.new and squeezed(passage.text) == squeezed(self.new.text)):
            return None
        repeated = [e for e in edges for old in self.edges if agree(e, old)]
        if any(not e.key or e.subject == self.old.subject for e in repeated):
            return "same"
        tastes = {(e.relation, e.object) for e in self.edges if not e.key}
        if any((e.relation, e.object) in tastes and e.subject for e in edges):
            return None  # the same thing, said of somebody else
        found = {
            likeness
            for sentence in sentences(readable(passage.text))
            for likeness in self._in_sentence(passage, sentence)
        }
        return min(found, key=LIKENESS.index, default=None)

    def is_restated_by(self, passage: Passage, edges: Sequence[Edge] | None = None) -> bool:
        """More than the old words: the old fact, of the same subject."""
        likeness = self.likeness(passage, edges)
        return likeness == "same" or (likeness == "likely" and self.new is not None)

    def overlap(self, passage: Passage) -> float:
        """How much of the old line it has, in its own words or its headings, from 0 to 1."""
        return self._whole.share(_known(passage, passage.text))

    def is_all_of(self, passage: Passage) -> bool:
        """Whether a line says nothing that the old one did not, so that it can go too."""
        return set(content_terms(readable(passage.text))) <= _known(self.old, self.old.text)

    def _in_sentence(self, passage: Passage, sentence: str) -> Iterator[Likeness]:
        if sentence.endswith(("?", "？")):
            return
        for old, matter in self._sought:
            if not _has(sentence, old):
                continue
            known, subject = _known(passage, sentence), set(content_terms(_subject(self.old)))
            share = matter.share(known) if matter else 1
            is_named = subject <= known
            if self._is_same(old, passage, sentence):
                yield "same"
            elif is_named and share >= (_SOME if old.figure else _MOST):
                yield "likely"
            elif old.is_distinctive or share >= _SOME or (subject and is_named):
                yield "possible"

    def _is_same(self, old: OldWords, passage: Passage, sentence: str) -> bool:
        """Each of the two statements has only words that the other has, or stands under."""
        ours = set(content_terms(f"{old.statement} {_subject(self.old)}"))
        known = _known(self.old, old.statement)
        subject = _subject(passage) if passage.role == "belief" else ""
        key = split_key(sentence)[0]
        parts = [sentence[start:end] for start, end in clauses(sentence)]
        return any(
            ours <= _known(passage, text) and set(content_terms(f"{text} {subject}")) <= known
            for text in (sentence, *parts, *(f"{key} {part}" for part in parts if key))
            if _has(text, old)
        )


def _has(sentence: str, old: OldWords) -> bool:
    """Not if it denies them, or gives their replacement beside them."""
    if old.figure:
        found = (value for value in figures_in(sentence) if values.same(value, old.figure))
        has = any(not _FROM.search(sentence, 0, value.start) for value in found)
    else:
        has = says(sentence, old.text)
    return has and not (old.replacement and says(sentence, old.replacement))


def _subject(passage: Passage) -> str:
    """The whole of a profile is about its owner, whom other files seldom name."""
    return "" if profile_of(passage) and passage.subject not in passage.text else passage.subject


def _known(passage: Passage, text: str) -> set[str]:
    return set(terms(" ".join((text, passage.subject, *passage.context[-2:], *passage.columns))))
