"""Typos and near wordings, by rapidfuzz."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from memlens_core.index.facts import Fact
from memlens_core.search.keyword import Keywords
from memlens_core.text import gist, has_cjk

GOOD = 0.75
"""Enough alone."""
RESPELT = 0.5
"""Enough beside a word that the query may have misspelt."""
NEAR = 0.25
"""Enough beside a word in common."""
_LONGEST = 200


def respellings(keywords: Keywords, wanted: Iterable[str]) -> dict[str, float]:
    """Indexed words within a slip or two of the unknown ones, with how alike they are."""
    found: dict[str, float] = {}
    unknown = [t for t in wanted if len(t) > 3 and t.isalpha() and not keywords.count(t)]
    for term in unknown[:8]:
        words = keywords.terms.words()
        slips = 1 if len(term) < 7 else 2
        near = process.extract(term, words, scorer=OSA.distance, score_cutoff=slips, limit=None)
        current = sorted((distance, word) for word, distance, _ in near if keywords.count(word))
        for distance, word in current[:3]:
            found[word] = 1 - distance / max(len(term), len(word))
    return found


def clauses(query: str) -> list[str]:
    """The whole query, and each fair-sized part of it."""
    whole = gist(query)[:_LONGEST]
    parts = map(gist, re.split("[,;，；。！？]", query[:_LONGEST]))
    return list(dict.fromkeys([whole, *(part for part in parts if 3 * len(part) > len(whole))]))


def likeness(wordings: Sequence[str], fact: Fact) -> float:
    """How nearly one of the wordings occurs in the line."""
    text = _gist(fact.passage.text)
    return max(_likeness(wording, text) for wording in wordings)


@lru_cache(maxsize=4096)
def _gist(text: str) -> str:
    return gist(text[: _LONGEST * 3])


def _likeness(query: str, text: str) -> float:
    if len(text) < len(query):  # a scrap of a line is inside many queries
        return fuzz.ratio(query, text) / 100
    score = fuzz.partial_ratio(query, text) / 100
    short = len(query) < (3 if has_cjk(query) else 5)
    return 0.0 if short and score < 1 else score
