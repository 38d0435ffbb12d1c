"""How much of one line's content another holds.

Content is kept as a string of stems and CJK runs with a space on each side. Chinese has no word
breaks, so a character counts as found when it is found together with a neighbour.
"""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from memlens_core.reading.lexer import CONTENT, Token, aligned, tokens
from memlens_core.reading.names import code_names, particular
from memlens_core.text import stem, word_map

_FIRST_CJK = "\u3000"


def join(pieces: Iterable[str]) -> str:
    joined = " ".join(pieces)
    return f" {joined} " if joined else ""


def words(found: Iterable[Token]) -> str:
    return join([token.sense for token in found if token.role in CONTENT])


@lru_cache(maxsize=20_000)
def words_in(text: str) -> str:
    """Numbers too: they tell `Room 1` from `Room 2`."""
    return words(tokens(aligned(text)))


@lru_cache(maxsize=20_000)
def size(content: str) -> float:
    """In words, two CJK characters to a word."""
    return sum(1 if piece < _FIRST_CJK else len(piece) / 2 for piece in content.split())


def missing(content: str, other: str) -> str:
    """What the other lacks."""
    left = []
    for piece in content.split():
        if piece < _FIRST_CJK:
            if f" {piece} " not in other:
                left.append(piece)
        elif piece not in other:
            pairs = [False, *(piece[i : i + 2] in other for i in range(len(piece) - 1)), False]
            marked = (
                " " if pairs[i] or pairs[i + 1] or f" {character} " in other else character
                for i, character in enumerate(piece)
            )
            left += "".join(marked).split()
    return join(left)


def held(content: str, other: str) -> str:
    """What the other holds too."""
    return missing(content, missing(content, other))


def covered(content: str, other: str) -> float:
    """The share that the other holds; 0 if there is no content."""
    return 1 - size(missing(content, other)) / size(content) if size(content) else 0


def grams(content: str) -> set[str]:
    found = set()
    for piece in content.split():
        if piece < _FIRST_CJK or len(piece) == 1:
            found.add(piece)
        else:
            found.update(piece[i : i + 2] for i in range(len(piece) - 1))
    return found


@cache
def _light(kind: str) -> tuple[frozenset[str], re.Pattern[str]]:
    listed = [word for word, label in word_map("kinds").items() if label == kind]
    chinese = sorted((word for word in listed if word > _FIRST_CJK), key=len, reverse=True)
    edge = "|".join(chinese)
    return frozenset(map(stem, listed)), re.compile(f"^(?:{edge})+|(?:{edge})+$")


@lru_cache(maxsize=20_000)
def without(kind: str, content: str) -> str:
    """Less the words of this kind: see `languages/en/kinds.txt`."""
    stems, chinese = _light(kind)
    pieces = (chinese.sub("", p) if p > _FIRST_CJK else p for p in content.split())
    return join(piece for piece in pieces if piece and piece not in stems)


def kind_of(title: str) -> str:
    return word_map("kinds").get(aligned(title), "")


@lru_cache(maxsize=20_000)
def is_a(kind: str, title: str) -> bool:
    """Whether a heading or key ends in a word of this kind."""
    return aligned(title).strip().endswith(_endings(kind))


@cache
def _endings(kind: str) -> tuple[str, ...]:
    return tuple(word for word, label in word_map("kinds").items() if label == kind)


@cache
def _attributes() -> frozenset[str]:
    return frozenset(word_map("attributes").values())


@lru_cache(maxsize=20_000)
def distinctive(content: str) -> str:
    """Less generic words and the names of attributes."""
    pieces = (p for p in content.split() if p not in _attributes())
    kept = (particular(Token("word" if p < _FIRST_CJK else "han", p, 0, 0)) for p in pieces)
    return join(filter(None, kept))


def is_code_name(content: str, text: str) -> bool:
    """Whether the text writes these words as a name in code, which means one thing anywhere."""
    wanted = without("sort", content).split()
    return any(without("sort", words_in(name)).split() == wanted != [] for name in code_names(text))
