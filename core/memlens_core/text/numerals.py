"""Numbers in digits, in Chinese or spelt out. All of it works on folded text."""

import re
from collections.abc import Iterable

from memlens_core.text.lexicon import word_map

HAN = "[零一二三四五六七八九两十百千万亿]{1,12}"
SMALL = r"(?:\d\d?|[一二三四五六七八九两十]{1,3})"
"""Patterns for any Chinese numeral, and for a number under a hundred."""

_DIGITS = dict(zip("零一二三四五六七八九两", (*range(10), 2), strict=True))
_POWERS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}


def either(words: Iterable[str]) -> str:
    """A pattern for any of the words, the longest first."""
    return "|".join(map(re.escape, sorted(words, key=lambda word: (-len(word), word))))


def number(text: str) -> float:
    if text[0].isdigit():
        return float(text.replace(",", ""))
    if spelt := word_map("numbers").get(text):
        return float(spelt)
    total = section = digit = 0
    for character in text:
        if character in _DIGITS:
            digit = digit * 10 + _DIGITS[character]
        elif character in "万亿":
            total, section, digit = total + ((section + digit) or 1) * _POWERS[character], 0, 0
        else:
            section, digit = section + (digit or 1) * _POWERS[character], 0
    # 一萬二 is 12,000.
    return total + section + digit * (_POWERS.get(text[-2:-1], 10) // 10)
