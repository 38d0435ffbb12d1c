"""BM25. FTS5 proposes; the scores are worked out here, so that any candidate can have one."""

import math
from collections.abc import Iterable, Mapping

from memlens_core.index import Index
from memlens_core.index.facts import Fact
from memlens_core.index.terms import INHERITED, among_beliefs, any_of, terms_of
from memlens_core.text import content_terms, has_cjk, terms

_K1 = 0.9
_B = 0.4
_BEFORE = 0.35
_AFTER = 0.2
_POSTINGS = 4000
"""How many matches one lookup may rank. The commonest terms are left out to stay under it."""


def query_terms(text: str) -> list[str]:
    return content_terms(text) or list(dict.fromkeys(terms(text)))


def is_character(term: str) -> bool:
    return len(term) == 1 and has_cjk(term)


class Keywords:
    def __init__(self, index: Index) -> None:
        self.terms = terms_of(index)
        self.count = self.terms.count

    def weights(self, wanted: Iterable[str]) -> dict[str, float]:
        """Each term's IDF. An unknown CJK pair is dropped: most straddle two words."""
        counts = {term: self.count(term) for term in wanted}
        return {
            term: math.log(1 + (self.terms.passages - count + 0.5) / (count + 0.5))
            for term, count in counts.items()
            if count or len(term) != 2 or not has_cjk(term)
        }

    def rarest(self, wanted: Iterable[str]) -> list[str]:
        kept: list[str] = []
        postings = 0
        for term in sorted(filter(self.count, wanted), key=self.count):
            postings += self.count(term)
            if kept and postings > _POSTINGS:
                break
            kept.append(term)
        return kept

    def propose(self, wanted: Iterable[str], limit: int, *, beliefs: bool = False) -> list[int]:
        """The facts, or only the beliefs, that best match any of the terms."""

        def matching(expression: str, most: int) -> list[int]:
            return self.terms.matching(among_beliefs(expression) if beliefs else expression, most)

        known = list(filter(self.count, wanted))
        rare = self.rarest(known)
        if not rare:
            return []
        if common := [term for term in known if term not in rare]:
            both = matching(f"{any_of(rare)} AND {any_of(common[:4])}", limit // 2)
            return both + matching(any_of(rare), limit)
        return matching(any_of(rare), limit)

    def score(self, fact: Fact, weights: Mapping[str, float]) -> float:
        damping = _K1 * (1 - _B + _B * len(fact.own_terms) / self.terms.mean_length)
        frequencies = dict.fromkeys(fact.after.intersection(weights), _AFTER)
        frequencies |= dict.fromkeys(fact.before.intersection(weights), _BEFORE)
        for term in _shared(fact, weights):
            inherited = INHERITED * (term in fact.inherited_terms)
            frequencies[term] = fact.own_terms.count(term) + inherited
        return math.fsum(weights[t] * n * (_K1 + 1) / (n + damping) for t, n in frequencies.items())


def keywords_of(index: Index) -> Keywords:
    return index.derived("keywords", lambda: Keywords(index))


def shares_enough(fact: Fact, weights: Mapping[str, float]) -> bool:
    """A word in common counts. A stray Chinese character must be a fair part of the query."""
    shared = _shared(fact, weights)
    if not all(map(is_character, shared)):
        return True
    return sum(weights[term] for term in shared) > 0.3 * sum(weights.values())


def _shared(fact: Fact, weights: Mapping[str, float]) -> frozenset[str]:
    return fact.inherited_terms.intersection(weights) | (weights.keys() & fact.own_terms)
