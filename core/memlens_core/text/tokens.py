"""Index terms: stems for spaced scripts, 1- and 2-grams for CJK."""

import math
import operator
import re
from collections.abc import Collection
from functools import lru_cache

import Stemmer

from memlens_core.text.folding import CJK, fold
from memlens_core.text.lexicon import word_list, word_map

_RUN = re.compile(f"([{CJK}]+)|([^\\W_{CJK}]+)")
_ASCII_WORD = re.compile("[a-z0-9]+")
_CJK_CHARACTER = re.compile(f"[{CJK}]")


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A Stemmer is not thread-safe, and a new one costs little next to this cache.
    return str(Stemmer.Stemmer("english", 0).stemWord(word_map("irregular").get(word, word)))


def runs(text: str) -> list[tuple[str, str]]:
    """The folded text as pairs of a CJK run and a word, one of which is empty."""
    return _RUN.findall(fold(text))


def terms(text: str) -> list[str]:
    if text.isascii():
        return list(map(stem, _ASCII_WORD.findall(text.lower())))
    found: list[str] = []
    for run, word in runs(text):
        if word:
            found.append(stem(word))
        else:
            found += run
            found += map(operator.add, run, run[1:])
    return found


@lru_cache(maxsize=1)
def _stop_terms() -> frozenset[str]:
    return frozenset(map(stem, word_list("stop")))


def content_terms(text: str) -> list[str]:
    """The distinct terms that carry meaning, in order."""
    stops = _stop_terms()
    return [term for term in dict.fromkeys(terms(text)) if term not in stops]


def marks(text: str, wanted: Collection[str]) -> list[tuple[int, int]]:
    """Where the terms stand in the text as written: merged (start, end) offsets."""
    pieces = [fold(character) for character in text]
    origin = [offset for offset, piece in enumerate(pieces) for _ in piece]
    marked: list[tuple[int, int]] = []
    for match in _RUN.finditer("".join(pieces)):
        start, end = match.span()
        if match[2]:
            found = [(start, end)] if stem(match[2]) in wanted else []
        else:
            grams = ((at, at + size) for at in range(start, end) for size in (1, 2))
            found = [(a, b) for a, b in grams if b <= end and match.string[a:b] in wanted]
        for a, b in found:
            first, last = origin[a], origin[b - 1] + 1
            if marked and first <= marked[-1][1]:
                first, last = marked[-1][0], max(last, marked.pop()[1])
            marked.append((first, last))
    return marked


def count_tokens(text: str) -> int:
    """An estimate: 4 ASCII characters to a token, 1.2 tokens to a CJK character, 1 to any other."""
    narrow = len(text.encode("ascii", "ignore"))
    cjk = len(_CJK_CHARACTER.findall(text))
    return math.ceil(narrow / 4 + cjk * 1.2 + (len(text) - narrow - cjk))
