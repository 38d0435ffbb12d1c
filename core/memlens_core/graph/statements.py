"""Split a line into its key, its sentences and their clauses."""

import re

from memlens_core.graph.names import trimmed

LONGEST_LINE = 600
"""What runs on beyond this is pasted text, and its start says what it is about."""

_CHECKBOX = re.compile(r"\[[ xX]\]\s*")
_KEY = re.compile(
    r"((?:[^:：。，,;；!?！？\"“「]|:(?=\d)){1,48}?)(?::\s+|：\s*|\s[—–]\s|——|:(?=[^\x00-\x7f]))(?=\S)"
)
_CLAUSE = re.compile(
    r"(?:[^，。；！？;!?,.:：()（）—]|(?<=\b[DM]r)\.|(?<=\bMrs)\.|(?<=\bMs)\.|[.:?!](?=[^\s\"”)])"
    r"|,(?=\d{3}))+[?？]?"
)
_SENTENCE = re.compile(r"(?:[^。；;!！?？.\n]|\.(?=\S)|(?<=\b[DM]r)\.)+[?？]?")


def split_key(text: str) -> tuple[str, str]:
    """`Key: value` as its two halves. With no key, the first is empty."""
    if box := _CHECKBOX.match(text):
        text = text[box.end() :]
    match = _KEY.match(text) if any(mark in text for mark in ":：—–") else None
    if match and (key := trimmed(match[1]) or match[1].strip("[]【】 ")):
        return key, text[match.end() :]
    return "", text


def sentences(text: str) -> list[str]:
    return [sentence.strip() for sentence in _SENTENCE.findall(text) if sentence.strip()]


def clauses(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _CLAUSE.finditer(text)]
