"""From an answer to the lines that account for it."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from memlens_core import limits
from memlens_core.hosts.conversations import How
from memlens_core.index import Index, Vectors
from memlens_core.index.index import parse
from memlens_core.model import Channel, Hit, LoadedFile, MemlensError, Message, Passage
from memlens_core.search.channels import SHOWN, rank
from memlens_core.search.keyword import is_character, keywords_of
from memlens_core.text import content_terms, fold, has_cjk, plain
from memlens_core.turns.archive import Turn
from memlens_core.turns.context import Piece, TurnContext

_SENTENCE_END = re.compile(r"(?<=[。！？；])(?![」』）”])|(?<=[.!?;])\s+(?=[^a-z])|\n")
_MARKER = re.compile(r"^\s*(?:[-*+>#|]+|\d+[.)])\s+")
_MOST_SENTENCES = 40
_ASKED = 0.3
"""What a word of the question counts for: the agent needed no memory to say that."""
_CHARACTER = 0.5
_UNKNOWN = 0.6
"""A word that memory has nowhere is the model's own wording, and says little either way."""
_MEANING, _MEANING_ALONE = 0.5, 0.85
_ACCOUNTS = {False: 0.33, True: 0.42}
_RESEMBLES = {False: 0.25, True: 0.33}
"""Without vectors, and with them: any two lines are somewhat alike in meaning."""
_LOADED, _HEADING = 1.15, 0.7


@dataclass(frozen=True, slots=True)
class Source:
    """A line that the answer may have come from."""

    hit: Hit
    sentence: str
    """The part of the answer that it accounts for best."""
    how: How | None
    """How the agent came to have it. None if that is not known."""
    gone: bool = False
    """The line is not in memory today, so its span leads nowhere."""
    likely: bool = False
    """If not, it only resembles the answer."""


@dataclass(frozen=True, slots=True)
class Trace:
    sources: tuple[Source, ...]
    """The likeliest first."""
    verdict: Message
    terms: frozenset[str] = frozenset()


def sentences(answer: str) -> list[str]:
    parts = (_MARKER.sub("", part).strip() for part in _SENTENCE_END.split(plain(answer)))
    return [p[: limits.QUERY_CHARACTERS] for p in dict.fromkeys(parts) if content_terms(p)]


def narrowed(answer: str, words: str) -> str:
    """The sentences that hold the words; with no words, all of it."""
    if not (wanted := fold(plain(words)).strip()):
        return answer
    if found := [s for s in sentences(answer) if wanted in fold(s)]:
        return "\n".join(found)
    raise MemlensError("turns.no_sentence", words=words)


def had_sources(index: Index, had: TurnContext) -> list[Source]:
    found: dict[object, Source] = {}
    for piece in had.pieces:
        for source in _sources_in(index, piece):
            found.setdefault((source.hit.span, source.hit.passage.text), source)
    return list(found.values())


def trace_turn(index: Index, vectors: Vectors, answer: str, turn: Turn, had: TurnContext) -> Trace:
    """Among the lines that the agent had. `answer` is all or part of the turn's."""
    sources = _ranked(index, vectors, answer, turn.question, had_sources(index, had))
    # The owner's correction tells which part of the answer was the wrong one.
    told = _Scales(index, turn.question)(turn.correction[: limits.QUERY_CHARACTERS])
    sources = sorted((_favoured(source, told) for source in sources), key=_order)
    return _concluded(sources, answer, "turns.not_memory", vectors)


def trace_pasted(
    index: Index, vectors: Vectors, answer: str, loaded: Sequence[LoadedFile]
) -> Trace:
    """With no record of what the agent had, among all that memory holds."""
    always = {line.span for file in loaded for line in file.lines}
    candidates: dict[Passage, Source] = {}
    for sentence in _examined(answer):
        pack = rank(index, vectors, sentence).pack
        for hit in (*pack.belief_chunks, *pack.fused_chunks):
            first = replace(hit.span, end_line=hit.span.line)
            candidates[hit.passage] = Source(hit, "", "loaded" if first in always else None)
    sources = _ranked(index, vectors, answer, "", list(candidates.values()))
    return _concluded(sources, answer, "turns.not_in_memory", vectors)


def _favoured(source: Source, correction: Mapping[str, float]) -> Source:
    shared = set(content_terms(source.sentence)) & set(content_terms(source.hit.passage.text))
    score = source.hit.score * (1 + source.likely * _share(correction, shared))
    return replace(source, hit=replace(source.hit, score=score))


def _order(source: Source) -> tuple[float, bool]:
    return -source.hit.score, source.gone


def _examined(answer: str) -> list[str]:
    """Of a long answer, its start and its conclusion."""
    found, half = sentences(answer), _MOST_SENTENCES // 2
    return found if len(found) <= _MOST_SENTENCES else found[:half] + found[-half:]


def _sources_in(index: Index, piece: Piece) -> Iterator[Source]:
    document = index.document(piece.path)
    had = {line.span.line for line in piece.lines if line.span}
    for passage in document.passages if document else ():
        if not had.isdisjoint(range(passage.span.line, passage.span.end_line + 1)):
            yield Source(Hit(passage, 0), "", piece.how)
    if any(line.text.strip() and not line.span for line in piece.lines):
        text = "\n".join(line.text for line in piece.lines)
        for passage in parse(piece.path or "-", text.encode(errors="replace")).passages:
            own = piece.lines[passage.span.line - 1 : passage.span.end_line]
            if not all(line.span or not line.text.strip() for line in own):
                then = replace(passage, span=replace(passage.span, path=piece.path))
                yield Source(Hit(then, 0), "", piece.how, gone=True)


def _ranked(
    index: Index, vectors: Vectors, answer: str, question: str, candidates: Sequence[Source]
) -> list[Source]:
    candidates = [c for c in candidates if c.hit.passage.kind != "meta"]
    claims = _examined(answer)
    if not (claims and candidates):
        return []
    weigh = _Scales(index, question)
    said = [weigh(claim) for claim in claims]
    alike = _likeness(vectors, claims, [c.hit.passage for c in candidates])
    scored = []
    for candidate, cosines in zip(candidates, alike, strict=True):
        passage = candidate.hit.passage
        parts = [weigh(part) for part in sentences(passage.text)[:_MOST_SENTENCES]]
        whole = {term for part in parts for term in part}
        around = whole.union(content_terms(" ".join((passage.subject, *passage.context[-1:]))))
        fits = []
        for claim, terms, cosine in zip(claims, said, cosines, strict=True):
            words = _overlap(terms, parts, around) if not whole.isdisjoint(terms) else 0
            fit = (1 - _MEANING) * words + _MEANING * cosine if vectors.ready else words
            if has_cjk(claim) != has_cjk(passage.text):  # it can share no word
                fit = max(fit, _MEANING_ALONE * cosine)
            fits.append((fit, claim, words, cosine))
        fit, claim, words, cosine = max(fits, key=lambda found: found[0])
        fit *= _HEADING if passage.kind in ("heading", "label") else 1
        if fit < _RESEMBLES[vectors.ready]:
            continue
        likely = fit >= _ACCOUNTS[vectors.ready]
        fit *= _LOADED if likely and candidate.how == "loaded" else 1
        found_by: dict[Channel, float] = {"keyword": words, "vector": cosine}
        channels = {channel: score for channel, score in found_by.items() if score}
        hit = replace(candidate.hit, score=fit, channels=channels)
        scored.append(replace(candidate, hit=hit, sentence=claim, likely=likely))
    return sorted(scored, key=_order)[:SHOWN]


class _Scales:
    """Weighs each word of a text by how much it would tell that two texts share it."""

    def __init__(self, index: Index, question: str) -> None:
        self._keywords = keywords_of(index)
        self._asked = set(content_terms(question))
        self._weights: dict[str, float] = {}

    def __call__(self, text: str) -> dict[str, float]:
        terms = content_terms(text)
        for term in terms:
            if term not in self._weights:
                self._weights[term] = self._weight(term)
        return {term: self._weights[term] for term in terms}

    def _weight(self, term: str) -> float:
        count, passages = self._keywords.count(term), self._keywords.terms.passages
        weight = math.log(1 + (passages + 1) / max(count, 1))
        if not count:  # an unknown pair of characters most likely straddles two words
            weight *= _UNKNOWN / 3 if has_cjk(term) and len(term) == 2 else _UNKNOWN
        weight *= _CHARACTER if is_character(term) else 1
        return weight * (_ASKED if term in self._asked else 1)


def _overlap(
    claim: Mapping[str, float], parts: Iterable[Mapping[str, float]], line: set[str]
) -> float:
    """How much of the claim the line holds, and how much of one of its sentences was repeated."""
    explained = _share(claim, line)
    repeated = max((_share(part, set(claim)) for part in parts), default=0)
    return math.sqrt(explained * repeated)


def _share(weights: Mapping[str, float], others: set[str]) -> float:
    return sum(w for term, w in weights.items() if term in others) / (sum(weights.values()) or 1)


def _likeness(vectors: Vectors, claims: list[str], passages: list[Passage]) -> list[list[float]]:
    """For each passage, its cosine with each claim."""
    vectors.cover(passages)
    if not vectors.ready:
        return [[0] * len(claims)] * len(passages)
    held = vectors.of(passages)
    columns = [(held @ vectors.meaning(claim)).clip(0).tolist() for claim in claims]
    return [list(row) for row in zip(*columns, strict=True)]


def _concluded(sources: list[Source], answer: str, blameless: str, vectors: Vectors) -> Trace:
    best = sources[0] if sources else None
    if not best:
        verdict = Message(blameless if vectors.ready else f"{blameless}_by_words")
    elif not best.likely:
        verdict = Message("turns.only_resembles")
    elif not best.hit.span.path:
        verdict = Message("turns.from_conversation")
    elif best.gone:
        verdict = Message("turns.from_gone", path=best.hit.span.path)
    elif any(source.likely and source.sentence != best.sentence for source in sources):
        verdict = Message("turns.from_lines", at=best.hit.span)
    else:
        verdict = Message("turns.from_line", at=best.hit.span)
    return Trace(tuple(sources), verdict, frozenset(content_terms(answer)))
