"""BM25. FTS5 proposes; the scores are worked out here, so that any candidate can have one."""

import math
from collections.abc import Iterable, Mapping

from memlens_core.index import Index
from memlens_core.retrieval.facts import Fact
from memlens_core.text import content_terms, has_cjk, terms

_K1 = 0.9
_B = 0.4
_INHERITED = 0.5
_BEFORE = 0.35
_AFTER = 0.2
_POSTINGS = 4000
"""How many matches one lookup may rank. The commonest terms are left out to stay under it."""


def query_terms(text: str) -> list[str]:
    return content_terms(text) or list(dict.fromkeys(terms(text)))


def is_character(term: str) -> bool:
    return len(term) == 1 and has_cjk(term)


def any_of(wanted: Iterable[str]) -> str:
    """Terms hold only letters and digits, so quoted they are never FTS syntax."""
    return "(" + " OR ".join(f'"{term}"' for term in wanted) + ")"


class Keywords:
    def __init__(self, index: Index) -> None:
        self._db = index.db
        self._counts: dict[str, int] = {}
        self.total = self._db.column("SELECT count(*) FROM passages")[0]
        self._length = _mean_length(index)

    def count(self, term: str) -> int:
        if term not in self._counts:
            found = self._db.column("SELECT doc FROM term_counts WHERE term = ?", term)
            self._counts[term] = found[0] if found else 0
        return self._counts[term]

    def weights(self, wanted: Iterable[str]) -> dict[str, float]:
        """Each term's IDF. An unknown CJK pair is dropped: most straddle two words."""
        counts = {term: self.count(term) for term in wanted}
        return {
            term: math.log(1 + (self.total - count + 0.5) / (count + 0.5))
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

    def propose(self, wanted: Iterable[str], limit: int) -> list[int]:
        """The facts that best match any of the terms."""
        known = list(filter(self.count, wanted))
        rare = self.rarest(known)
        if not rare:
            return []
        if common := [term for term in known if term not in rare]:
            both = self.matching(f"{any_of(rare)} AND {any_of(common[:4])}", limit // 2)
            return both + self.matching(any_of(rare), limit)
        return self.matching(any_of(rare), limit)

    def matching(self, expression: str, limit: int) -> list[int]:
        """Looks deeper only if copies of a few lines have taken up the places."""
        for depth in 3 * limit, 5000:
            found = self._db.column(
                f"SELECT fact FROM (SELECT rowid, bm25(terms, 1, {_INHERITED}) AS score FROM terms"
                " WHERE terms MATCH ? ORDER BY score LIMIT ?) AS best"
                " JOIN passages ON id = best.rowid ORDER BY score, fact",
                expression,
                depth,
            )
            if len(found) < depth or len(set(found)) >= limit:
                break
        return list(dict.fromkeys(found))[:limit]

    def score(self, fact: Fact, weights: Mapping[str, float]) -> float:
        damping = _K1 * (1 - _B + _B * len(fact.own_terms) / self._length)
        frequencies = dict.fromkeys(fact.after.intersection(weights), _AFTER)
        frequencies |= dict.fromkeys(fact.before.intersection(weights), _BEFORE)
        for term in fact.inherited_terms.union(fact.own_terms).intersection(weights):
            inherited = _INHERITED * (term in fact.inherited_terms)
            frequencies[term] = fact.own_terms.count(term) + inherited
        return math.fsum(weights[t] * n * (_K1 + 1) / (n + damping) for t, n in frequencies.items())


def shares_enough(fact: Fact, weights: Mapping[str, float]) -> bool:
    """A word in common counts. A stray Chinese character must be a fair part of the query."""
    shared = weights.keys() & (fact.inherited_terms | set(fact.own_terms))
    if not all(map(is_character, shared)):
        return True
    return sum(weights[term] for term in shared) > 0.3 * sum(weights.values())


def _mean_length(index: Index) -> float:
    """From FTS5's own totals record: varints for the row count and each column's terms."""
    record = index.db.column("SELECT block FROM terms_data WHERE id = 1")[0]
    numbers, value = [], 0
    for byte in record:
        value = value << 7 | byte & 0x7F
        if byte < 0x80:
            numbers.append(value)
            value = 0
    return max(numbers[1] / numbers[0], 1) if len(numbers) > 1 and numbers[0] else 1
