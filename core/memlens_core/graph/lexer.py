"""Cut a clause into content words and the cues that shape it, by the word lists."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from memlens_core.text import CJK, fold, stem, word_list, word_map

CONTENT = frozenset({"word", "han", "noun", "attribute", "draft"})
"""A spaced word, a run of CJK characters, a word with synonyms, the name of an attribute, and a
word such as `idea` that makes a heading tentative."""

_LETTER = f"[^\\W_{CJK}]"
_UNIT = re.compile(f"[{CJK}]|{_LETTER}+(?:'(?:t|m|re|ve)\\b)?|'s\\b|[^\\w\\s]")
_HAN = re.compile(f"[{CJK}]")
_JOINTS = "-_./@"


class Token(NamedTuple):
    role: str
    sense: str
    """The stem, the folded characters, or the word list's label."""
    start: int
    end: int


Tokens = Sequence[Token]


class _SameLength(dict[int, str]):
    def __missing__(self, code: int) -> str:
        folded = fold(chr(code))
        kept = self[code] = folded if len(folded) == 1 else " "
        return kept


_SAME_LENGTH = _SameLength()


def aligned(text: str) -> str:
    """Folded, with every character in its place, so that offsets hold for the text as written."""
    return text.lower() if text.isascii() else text.translate(_SAME_LENGTH)


class _Node(dict[str, "_Node"]):
    meaning: tuple[str, str] | None = None


def _entries() -> Iterator[tuple[str, str, str]]:
    """Each phrase with its role and sense. Where a phrase is listed twice, the later holds."""
    for phrase in word_list("generic"):
        if _HAN.match(phrase) and len(phrase) > 1:
            yield phrase, "word", phrase
    for phrase, label in word_map("cues").items():
        role, _, sense = label.partition(" ")
        yield phrase, role, sense or phrase
    lists = {"noun": "synonyms", "attribute": "attributes", "state": "states", "verb": "predicates"}
    for role, name in lists.items():
        for phrase, sense in word_map(name).items():
            yield phrase, role, sense


@cache
def _phrases() -> _Node:
    root = _Node()
    for phrase, role, sense in _entries():
        node = root
        for unit in _UNIT.findall(phrase):
            node = node.setdefault(unit, _Node())
        node.meaning = "han" if role == "word" else role, sense
    return root


@cache
def _nouns() -> dict[str, tuple[str, str]]:
    """By stem, so that `backups` and `deployed` need no entries of their own."""
    return {stem(p): (r, s) for p, r, s in _entries() if r == "noun" and p.isascii()} | {
        p + "s": (r, s) for p, r, s in _entries() if r == "attribute" and p.isascii()
    }


def tokens(folded: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The longest listed phrase wins at each place. `folded` comes from `aligned`."""
    matches = list(_UNIT.finditer(folded, start, len(folded) if end is None else end))
    units = [*map(re.Match.group, matches), ""]  # no phrase goes on past the end
    root = _phrases()
    found: list[Token] = []
    at, count = 0, len(matches)
    while at < count:
        unit = units[at]
        first, last = matches[at].span()
        at += 1
        meaning, node, ahead = None, root.get(unit), at
        while node is not None:
            if node.meaning:
                meaning, at, last = node.meaning, ahead, matches[ahead - 1].end()
            node = node.get(units[ahead])
            ahead += 1
        if not meaning:
            meaning = _unlisted(unit)
        elif meaning[0] not in CONTENT and _is_joined(folded, first, last) and _is_word(unit):
            meaning = _nouns().get(unit) or _word(stem(folded[first:last]))
        if meaning[0] == "han" and _HAN.match(unit):
            if found and found[-1].role == "han" and found[-1].end == first:
                first = found.pop().start
            meaning = "han", folded[first:last]
        found.append(tuple.__new__(Token, (*meaning, first, last)))  # half the cost of Token(…)
    return found


@lru_cache(maxsize=50_000)
def _unlisted(unit: str) -> tuple[str, str]:
    if _is_word(unit):
        return _nouns().get(unit) or _word(stem(unit))
    return "han" if _HAN.match(unit) else "mark", unit


def _is_word(unit: str) -> bool:
    return unit[0].isalnum() and not _HAN.match(unit)


def _word(stemmed: str) -> tuple[str, str]:
    return _nouns().get(stemmed) or ("word", stemmed)


def _is_joined(text: str, start: int, end: int) -> bool:
    """Inside `sign-off` or `no_reply.py`, a word is no cue."""
    before, after = text[max(start - 2, 0) : start], text[end : end + 2]
    if text[start:end] == "a" and _HAN.match(after.strip()):  # A 型
        return True
    return (len(before) == 2 and before[1] in _JOINTS and before[0].isalnum()) or (
        len(after) == 2 and after[0] in _JOINTS and after[1].isalnum()
    )


def roles(found: Iterable[Token]) -> set[str]:
    return {token.role for token in found}


def pieces(text: str) -> list[str]:
    """The text as words, CJK characters and whatever stands between them."""
    return re.findall(f"(?s){_LETTER}+|.", text)
