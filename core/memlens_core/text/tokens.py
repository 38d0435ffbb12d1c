"""Index terms: stems for spaced scripts, 1- and 2-grams for CJK."""

import math
import operator
import re
from collections.abc import Collection, Sequence
from functools import lru_cache

import Stemmer

from memlens_core.text.folding import CJK, fold
from memlens_core.text.lexicon import word_list, word_map

_RUN = re.compile(f"([{CJK}]+)|([^\\W_{CJK}]+)")
_ASCII_WORD = re.compile("[a-z0-9]+")
_JOINED = re.compile(
    "(?<![A-Za-z0-9])[A-Za-z][a-z]{2,20}(?:[A-Z][A-Za-z]{1,20}){1,6}+(?![A-Za-z0-9])"
)
_PART = re.compile("[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_LETTER = re.compile("(?s).[\u1160-\u11ff\u3099\u309a\uff9e\uff9f]*")
"""Decomposed Hangul and kana take several code points."""
_CJK_CHARACTER = re.compile(f"[{CJK}]")


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A Stemmer is not thread-safe, and a new one costs little next to this cache.
    return str(Stemmer.Stemmer("english", 0).stemWord(word_map("irregular").get(word, word)))


def runs(text: str) -> list[tuple[str, str]]:
    """The folded text as pairs of a CJK run and a word, one of which is empty."""
    return _RUN.findall(fold(text))


def terms(text: str) -> list[str]:
    """A name in code is also its parts, so that `tide graph` finds `TideGraph`."""
    found = [stem(part.lower()) for name in _JOINED.findall(text) for part in _PART.findall(name)]
    if text.isascii():
        return [*map(stem, _ASCII_WORD.findall(text.lower())), *found]
    for run, word in runs(text):
        if word:
            found.append(stem(word))
        else:
            found += run
            found += map(operator.add, run, run[1:])
    return found


@lru_cache(maxsize=4096)
def term_set(text: str) -> frozenset[str]:
    """For a text that is asked about again and again."""
    return frozenset(terms(text))


@lru_cache(maxsize=1)
def _stop_terms() -> frozenset[str]:
    return frozenset(map(stem, word_list("stop")))


def content_terms(text: str) -> list[str]:
    """The distinct terms that carry meaning, in order."""
    stops = _stop_terms()
    return [term for term in dict.fromkeys(terms(text)) if term not in stops]


def marks(text: str, wanted: Collection[str]) -> list[tuple[int, int]]:
    """Where the terms stand in the text as written: merged (start, end) offsets."""
    folded, starts, ends = _folded_in_place(text)
    marked: list[tuple[int, int]] = []
    for match in _RUN.finditer(folded):
        start, end = match.span()
        if match[2]:
            word = text[starts[start] : ends[end - 1]]
            found = [] if term_set(word).isdisjoint(wanted) else [(start, end)]
        else:
            hits = (at for at in range(start, end) if folded[at] in wanted)
            pairs = (at for at in range(start, end - 1) if folded[at : at + 2] in wanted)
            found = sorted([*((at, at + 1) for at in hits), *((at, at + 2) for at in pairs)])
        for a, b in found:
            first, last = starts[a], ends[b - 1]
            if marked and first <= marked[-1][1]:
                first, last = marked[-1][0], max(last, marked.pop()[1])
            marked.append((first, last))
    return marked


def _folded_in_place(text: str) -> tuple[str, Sequence[int], Sequence[int]]:
    """With where each of its characters started and ended before it was folded."""
    folded = fold(text)
    if len(folded) == len(text) and all(len(fold(letter)) == 1 for letter in set(text)):
        return folded, range(len(text)), range(1, len(text) + 1)
    letters = [(fold(letter[0]), letter) for letter in _LETTER.finditer(text)]
    origins = [letter for piece, letter in letters for _ in piece]
    folded = "".join(piece for piece, _ in letters)
    return folded, [letter.start() for letter in origins], [letter.end() for letter in origins]


def count_tokens(text: str) -> int:
    """An estimate: 4 ASCII characters to a token, 1.2 tokens to a CJK character, 1 to any other."""
    narrow = len(text.encode("ascii", "ignore"))
    cjk = len(_CJK_CHARACTER.findall(text))
    return math.ceil(narrow / 4 + cjk * 1.2 + (len(text) - narrow - cjk))
