"""The side that a clause takes in a known choice: brief or detailed, ask first or go ahead."""

import re
from functools import cache

from memlens_core.reading.lexer import Tokens, aligned
from memlens_core.text import word_map


def flipped(side: str) -> str:
    return side[1:] if side[0] == "-" else f"-{side}"


@cache
def _phrases() -> re.Pattern[str]:
    phrases = sorted(word_map("opposites"), key=len, reverse=True)
    spaced = "|".join(re.escape(phrase) for phrase in phrases if phrase.isascii())
    chinese = "|".join(phrase for phrase in phrases if not phrase.isascii())
    return re.compile(rf"\b(?=[!-~])(?:{spaced})\b|(?=[^\x00-\x7f])(?:{chinese})")


def sides_taken(text: str, part: Tokens) -> frozenset[str]:
    start, sides = part[0].start, set()
    for match in _phrases().finditer(aligned(text[start : part[-1].end])):
        side = word_map("opposites")[match[0]]
        before = [token for token in part if token.end <= start + match.start()]
        denials = sum(t.role in ("not", "missed", "quit") or t.sense == "-likes" for t in before)
        denials += denials and any(t.sense in ("unless", "until") for t in before)
        if denials % 2 == 0:
            sides.add(side)
        elif side != "meat":  # to refuse beef is not to be a vegetarian
            sides.add(flipped(side))
    return frozenset(sides)
