"""Split a line into its key and clauses, and a clause into subject, verb and objects."""

import re
from typing import NamedTuple

from memlens_core.reading.lexer import CONTENT, Token, Tokens
from memlens_core.reading.names import core, name, trimmed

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
_OBJECT_FIRST = {"allergic_to", "works_at", "studies_at", "lives_in"}
_TASTES = {"likes", "prefers", "eats", "uses"}
_ENDS_OBJECT = {"but", "at", "to", "from", "scope", "is", "not", "verb", "now", "once", "habit"}


class Statement(NamedTuple):
    subject: Tokens
    verb: str
    holds: bool
    objects: Tokens
    rest: Tokens

    @property
    def relation(self) -> str:
        if self.verb == "prefers" and self.holds:
            return "likes"
        return self.verb if self.holds else "avoids" if self.verb in _TASTES else f"not_{self.verb}"


def split_key(text: str) -> tuple[str, str]:
    """`Key: value` as its two halves. With no key, the first is empty."""
    if box := _CHECKBOX.match(text):
        text = text[box.end() :]
    match = _KEY.match(text) if any(mark in text for mark in ":：—–") else None
    if match and (key := trimmed(match[1]) or match[1].strip("[]【】 ")):
        return key, text[match.end() :]
    return "", text


def clauses(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _CLAUSE.finditer(text, 0, LONGEST_LINE)]


def settle_verbs(found: list[Token], folded: str) -> list[Token]:
    """In `就讀仁愛國小`, 愛 is part of a name: a one-character verb inside an object is no verb."""
    settled: list[Token] = []
    in_object = False
    for token in found:
        inside = in_object and settled[-1].role == "han" and settled[-1].end == token.start
        if inside and (
            token.role == "han" or (token.role == "verb" and token.end - token.start == 1)
        ):
            start = settled.pop().start
            token = Token("han", folded[start : token.end], start, token.end)
        in_object = token.role == "verb" or (in_object and token.role == "han")
        settled.append(token)
    return settled


def statement(found: Tokens) -> Statement | None:
    at = next((i for i, token in enumerate(found) if token.role == "verb"), None)
    if at is None:
        return None
    head, sense, after = found[:at], found[at].sense, at + 1
    while after < len(found) and found[after].role == "verb":  # 喜歡吃, likes eating
        after += 1
    tail = found[after:]
    if sense == "eats":  # 吃蝦會過敏
        sense = next((t.sense for t in tail if t.sense.endswith("allergic_to")), sense)
    verb = sense.lstrip("-")
    if verb == "allergic_to" or (verb in _OBJECT_FIRST and not _has_content(tail)):
        # 對花生過敏, 在晴川上班
        place = next((i for i, t in enumerate(head) if t.sense in ("对", "在")), None)
        if place is not None:
            head, tail = [*head[:place], *_cues(head[place:])], [*head[place + 1 :], *tail]
    denials = sum(t.role in ("not", "missed", "quit") for t in head) + sense.startswith("-")
    start = next((i for i, t in enumerate(tail) if t.role in CONTENT), len(tail))
    denials += any(t.sense == "no" for t in tail[:start])
    end = next((i for i in range(start, len(tail)) if tail[i].role in _ENDS_OBJECT), len(tail))
    return Statement(_subject(head), verb, denials % 2 == 0, tail[start:end], tail[end:])


def _has_content(found: Tokens) -> bool:
    return any(token.role in CONTENT for token in found)


def _cues(found: Tokens) -> list[Token]:
    return [token for token in found if token.role not in CONTENT]


def _subject(head: Tokens) -> Tokens:
    """From the first content word to the last, after any `X said`."""
    places = [i for i, token in enumerate(head) if token.role in CONTENT]
    said = max((i for i, token in enumerate(head) if token.role == "says"), default=-1)
    places = [i for i in places if i > said] or places
    return head[places[0] : places[-1] + 1] if places else ()


def written(text: str, found: Tokens) -> str:
    return text[found[0].start : found[-1].end] if found else ""


def actor(text: str, found: Tokens) -> str:
    """The name that these tokens make, if a person or a product could bear it."""
    if len(found) > 1 and found[-1].sense in ("weekday", "weekend"):
        found = found[:-1]
    said = name(core(written(text, found)))
    if said.isascii():
        return said if all(word[0].isupper() for word in said.split()) else ""
    return said if len(said) <= 4 or said[0].isascii() else ""


def listed(found: Tokens) -> list[list[Token]]:
    """The items of a list such as `番茄炒蛋和鮭魚`."""
    groups: list[list[Token]] = [[]]
    for token in found:
        if token.role == "and":
            groups.append([])
        elif token.role in CONTENT or groups[-1]:
            groups[-1].append(token)
    for group in groups:
        while group and group[-1].role in ("filler", "already", "mark"):
            group.pop()
    return [group for group in groups if group]


def things(text: str, found: Tokens) -> list[str]:
    """Those items that are names."""
    names = (name(written(text, group), is_object=True) for group in listed(found))
    return list(filter(None, names))
