"""Taiwanese and mainland words find each other: 預設 and 默认.

OpenCC knows the computing terms, but takes as long to load them as a whole search takes.
"""

import re
from functools import cache

from memlens_core.search.keyword import Keywords
from memlens_core.text import fold, has_cjk, terms, word_map


@cache
def _names() -> tuple[re.Pattern[str], dict[str, list[str]]]:
    groups: dict[str, list[str]] = {}
    for word, label in word_map("regional").items():
        groups.setdefault(label, []).append(word)
    names = {word: group for group in groups.values() for word in group}
    return re.compile("|".join(sorted(names, key=len, reverse=True))), names


def other_names(keywords: Keywords, query: str) -> list[str]:
    """The terms of the words that memory uses where the query has the other region's."""
    if not has_cjk(query):
        return []
    pattern, names = _names()
    asked = pattern.findall(fold(query))
    others = (terms(other) for word in asked for other in names[word] if other != word)
    return [term for word in others if all(map(keywords.count, word)) for term in word]
