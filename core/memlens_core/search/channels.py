"""Run the channels for one query."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING

from memlens_core import limits
from memlens_core.index import Graph, Index, Vectors, facts
from memlens_core.index.facts import Fact
from memlens_core.llm.embedding import Floats
from memlens_core.model import Channel, ContextPack, EntityMatch, Hit, MemlensError
from memlens_core.search import entities, fusion, fuzzy, regional
from memlens_core.search.keyword import keywords_of, query_terms, shares_enough
from memlens_core.text import printable
from memlens_core.text.dates import period

if TYPE_CHECKING:
    from concurrent.futures import Executor

SHOWN = 20
_GRAPH_SHOWN = 5
_PROPOSED = 60
_BELIEFS_PROPOSED = 30
"""Beliefs have places of their own, or months of notes would crowd them out."""
_MOST_TOPICS = 100
_SIMILAR = 0.27
_OTHER_NAME = 0.8
_MODEL_PATIENCE = 0.02
"""Seconds, once all else is done."""

Meanwhile = Callable[[ContextPack], object]
"""Is given what the words alone find, if the model is slow to answer."""


@dataclass(slots=True)
class _Candidate:
    fact: Fact
    scores: dict[Channel, float] = field(default_factory=dict)
    """What fusion blends."""
    found_by: dict[Channel, float] = field(default_factory=dict)
    """The channels that call it a match, with the score to show."""
    words: float = 0
    """BM25, with the respelt words."""
    about: tuple[str, ...] = ()
    topic: float = 0


@dataclass(frozen=True, slots=True)
class Ranking:
    """A ContextPack with the whole lists behind it, in which every hit has its fused score."""

    pack: ContextPack
    channels: dict[Channel, list[Hit]]
    fused: list[Hit]


def rank(
    index: Index,
    vectors: Vectors,
    text: str,
    *,
    beliefs: int = _BELIEFS_PROPOSED,
    meanwhile: Meanwhile | None = None,
) -> Ranking:
    if len(text) > limits.QUERY_CHARACTERS:
        raise MemlensError("search.too_long", length=len(text), limit=limits.QUERY_CHARACTERS)
    with index.db.transaction():
        return _Search(index, vectors, printable(text)).run(beliefs, meanwhile)


@cache
def _model_thread() -> Executor:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(2)


class _Search:
    def __init__(self, index: Index, vectors: Vectors, text: str) -> None:
        self.index, self.vectors, self.text = index, vectors, text
        self.keywords = keywords_of(index)
        self.terms = query_terms(text)
        # The model runs outside the interpreter's lock, beside the lookups that need no vector.
        semantic = vectors.ready and self.terms
        self._embedding = _model_thread().submit(vectors.meaning, text) if semantic else None
        asked = self.keywords.weights(self.terms)
        others = self.keywords.weights(regional.other_names(self.keywords, text))
        self.weights = {term: weight * _OTHER_NAME for term, weight in others.items()} | asked
        self.full_match = sum(asked.values())
        self.respelt = fuzzy.respellings(self.keywords, self.terms)
        graph = self.graph = Graph(index)
        self.matched = entities.named_in(graph, text)
        named = {match.entity.id for match in self.matched}
        alike = entities.spelt_like(graph, text) if self.terms else []
        self.alike = [match for match in alike if match.entity.id not in named][:3]
        self.seeds = self.matched or [m for m in self.alike[:1] if m.score >= fuzzy.GOOD]
        self.relations, self.neighbours = graph.around(match.entity for match in self.seeds)
        self.expanded = entities.expand(self.seeds, self.relations, self.neighbours)

    def _embed(self) -> Floats | None:
        try:
            return self._embedding.result() if self._embedding else None
        except MemlensError:
            if self.vectors.mode == "on":
                raise
            return None  # `vectors.reason` says why

    def _model_is_late(self) -> bool:
        from concurrent.futures import wait

        return bool(self._embedding and wait([self._embedding], _MODEL_PATIENCE).not_done)

    def run(self, beliefs: int, meanwhile: Meanwhile | None) -> Ranking:
        keys = self._propose(beliefs)
        candidates = self._examined(keys)
        if meanwhile and self._model_is_late():
            meanwhile(self._ranking(candidates).pack)
        if (vector := self._embed()) is not None:
            nearest = self.vectors.nearest(vector, _PROPOSED, beliefs=beliefs)
            candidates += self._examined(set(facts.with_vectors(self.index, nearest)) - keys)
            self._score_meaning(candidates, vector)
        return self._ranking(candidates)

    def _examined(self, keys: set[int]) -> list[_Candidate]:
        candidates = [_Candidate(fact) for fact in facts.held(self.index, keys)]
        self._score_words(candidates)
        self._score_entities(candidates)
        return candidates

    def _ranking(self, candidates: Sequence[_Candidate]) -> Ranking:
        # Against the best hit, unless even that leaves most of the query unmatched.
        best = max(self.full_match / 2, 1e-9, *(c.words for c in candidates))
        for c in candidates:
            c.scores["keyword"] = c.words / best
        found = [candidate for candidate in candidates if candidate.found_by]
        when = period(self.text)
        fused = _ordered(
            [_hit(c, fusion.fuse(c.fact.passage, c.scores, when, c.topic)) for c in found]
        )
        channels: dict[Channel, list[Hit]] = {}
        for channel in fusion.WEIGHTS:
            hits = [hit for hit in fused if channel in hit.channels]
            # Stable, so that equal scores keep the fused order.
            channels[channel] = sorted(hits, key=lambda hit: -hit.channels[channel])
        return Ranking(self._pack(channels, fused), channels, fused)

    def _propose(self, beliefs: int) -> set[int]:
        keys = set(self.keywords.propose(self.weights, _PROPOSED))
        keys.update(self.keywords.propose(self.weights, beliefs, beliefs=True))
        if self.respelt:
            keys.update(self.keywords.propose([*self.respelt, *self.weights], _PROPOSED // 2))
        for matches, limit in (self.seeds, SHOWN), (self.expanded, _GRAPH_SHOWN):
            for match in matches:
                keys.update(
                    entities.propose(self.index, self.keywords, match.entity, self.terms, limit)
                )
        for relation in self.relations[:SHOWN]:
            keys.update(facts.at(self.index, relation.span))
        return keys

    def _score_words(self, candidates: Sequence[_Candidate]) -> None:
        guessed = {t: w * self.respelt[t] for t, w in self.keywords.weights(self.respelt).items()}
        wording = fuzzy.clauses(self.text)
        for c in candidates:
            bm25 = self.keywords.score(c.fact, self.weights)
            if bm25 and shares_enough(c.fact, self.weights):
                c.found_by["keyword"] = bm25 * fusion.standing(c.fact.passage)
            c.words = bm25 + (self.keywords.score(c.fact, guessed) if guessed else 0)
            c.scores["fuzzy"] = likeness = fuzzy.likeness(wording, c.fact)
            meant = len(self.respelt.keys() & c.fact.own_terms)
            respelt = meant and ("keyword" in c.found_by or likeness >= fuzzy.RESPELT)
            if respelt or likeness >= (fuzzy.NEAR if "keyword" in c.found_by else fuzzy.GOOD):
                c.found_by["fuzzy"] = likeness

    def _score_meaning(self, candidates: Sequence[_Candidate], vector: Floats) -> None:
        cosines = self.vectors.cosines(vector, [c.fact.vector for c in candidates])
        convincing = _convincing(self.keywords.terms.passages)
        worded = any("keyword" in c.found_by or "fuzzy" in c.found_by for c in candidates)
        grounded = worded or max(cosines, default=0) >= convincing
        for c, cosine in zip(candidates, cosines, strict=True):
            c.scores["vector"] = max(cosine, 0)
            if grounded and cosine >= min(_SIMILAR, convincing):
                c.found_by["vector"] = cosine
        self._score_topics([c for c in candidates if c.fact.chunk_entities], vector)

    def _score_topics(self, candidates: Sequence[_Candidate], vector: Floats) -> None:
        """A query can mean an entity without naming it, or name it in another language."""
        ids = list(dict.fromkeys(i for c in candidates for i in c.fact.chunk_entities))
        names = self.graph.names_of(ids[:_MOST_TOPICS])
        try:
            fit = dict(zip(names, self.vectors.fit(vector, list(names.values())), strict=True))
        except MemlensError:
            return
        topics = [max(fit.get(i, 0) for i in c.fact.chunk_entities) for c in candidates]
        for c, topic in zip(candidates, topics, strict=True):
            # Centred, so that chunks as a whole gain nothing over plain lines.
            c.topic = topic - sum(topics) / len(topics)

    def _score_entities(self, candidates: Sequence[_Candidate]) -> None:
        for c in candidates if self.seeds else ():
            if c.fact.passage.kind == "meta":
                continue
            if about := _about(c.fact, self.seeds):
                c.about = tuple(match.entity.id for match in about)
                c.found_by["entity"] = max(match.score for match in about)
                c.scores["entity"] = sum(match.score for match in about) / len(self.seeds)
            if near := _about(c.fact, self.expanded):
                c.found_by["graph"] = c.scores["graph"] = max(match.score for match in near)

    def _pack(self, channels: dict[Channel, list[Hit]], fused: list[Hit]) -> ContextPack:
        def best(channel: Channel, count: int = SHOWN) -> tuple[Hit, ...]:
            return tuple(replace(h, score=h.channels[channel]) for h in channels[channel][:count])

        return ContextPack(
            query=self.text,
            semantic=self.vectors.ready,
            terms=frozenset([*self.weights, *self.respelt]),
            matched_entities=tuple(self.seeds),
            expanded_entities=tuple(self.expanded),
            similar_entities=tuple(self.alike),
            relations=self.relations,
            neighbours=self.neighbours,
            keyword_chunks=best("keyword"),
            fuzzy_chunks=best("fuzzy"),
            vector_chunks=best("vector"),
            entity_chunks=best("entity"),
            graph_chunks=best("graph", _GRAPH_SHOWN),
            fused_chunks=tuple(fused[:SHOWN]),
            belief_chunks=tuple(hit for hit in fused if hit.passage.role == "belief")[:SHOWN],
        )


def _convincing(passages: int) -> float:
    """The likeness that shows a query to mean something when no word of it matches.

    The more lines there are, the nearer the nearest comes by chance.
    """
    least = min(0.2 + 0.005 * passages, 0.3)
    return min(max(0.15 + 0.028 * math.log(passages or 1), least), 0.42)


def _about(fact: Fact, matches: Sequence[EntityMatch]) -> list[EntityMatch]:
    return [match for match in matches if entities.is_about(fact, match.entity)]


def _hit(candidate: _Candidate, score: float) -> Hit:
    fact, found_by = candidate.fact, candidate.found_by
    channels = {name: found_by[name] for name in fusion.WEIGHTS if name in found_by}
    return Hit(fact.passage, score, channels, fact.copies, fact.priority, candidate.about)


def _ordered(hits: list[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-hit.score, hit.passage.span))
