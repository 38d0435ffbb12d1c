"""Cut a line's text into clauses of tokens, with its values read."""

import re
from collections.abc import Sequence
from functools import lru_cache

from memlens_core.graph.lexer import CONTENT, Token, Tokens, aligned, roles, tokens
from memlens_core.graph.statements import clauses
from memlens_core.text import stem
from memlens_core.text.values import Value, values

_OFF_SOMETHING = re.compile(r"off (?:the |[A-Z][a-z])")
CHANGES = frozenset({"gone", "quit", "died", "switch", "replace", "instead"})
PIVOTS = CHANGES | {"verb", "state", "is", "not", "missed", "rule", "habit", "already", "was"}
"""The roles that end a clause's subject."""

_DEEDS = CHANGES | {"done"}
_BEFORE_STATE = ("is", "was", "already", "not", "missed", "self")
_AROUND_VALUE = {"value", "is", "at", "habit", "filler", "mark"}


@lru_cache(maxsize=4096)  # headings, keys and cells recur
def lex(text: str) -> tuple[Tokens, Sequence[Value]]:
    """The tokens, in which each value is one, and the values."""
    folded, at = aligned(text), 0
    found: list[Token] = []
    figures = list(values(folded))
    for value in figures:
        found += tokens(folded, at, value.start)
        role = "now" if value.kind == "onset" else "value"
        found.append(Token(role, value.kind, value.start, value.end))
        at = value.end
    found = _settle_verbs(found + tokens(folded, at), folded)
    for at, token in enumerate(found):
        named = token.sense == "may" and at and text[token.start] == "M"
        governs = (
            at and found[at - 1].role == "word" and _is_preposition(text, found[at - 1], token)
        )
        if named or governs or (token.role == "state" and not _is_state(found, at, folded)):
            found[at] = _as_word(token, text)
        elif token.role in ("done", "says") and at and _is_modal(found[at - 1]):
            found[at] = _as_word(token, text)  # 禁止上線 reports nothing as done
        elif token.role in _DEEDS and at and found[at - 1].sense == "has" and text.isascii():
            found[at - 1] = found[at - 1]._replace(role="filler")  # "has moved"
    return found, [value for value in figures if value.kind != "onset"]


def _is_preposition(text: str, before: Token, token: Token) -> bool:
    """`runs off the NAS` ends nothing, while `took Ben off the pills` does."""
    return text[before.start].islower() and bool(_OFF_SOMETHING.match(text, token.start))


def _is_modal(token: Token) -> bool:
    return token.role == "rule" or token.sense in ("forbid", "needs")


def _is_state(found: Tokens, at: int, folded: str) -> bool:
    """`登入` is a state in `未登入`, and a plain word in `登入頁`."""
    before = found[at - 1].role if at else "mark"
    after = found[at + 1].role if at + 1 < len(found) else "mark"
    if after not in (*CONTENT, "of") or before in _BEFORE_STATE:
        return True
    if before == "mark":
        return folded.endswith(("ed", " on", " off", "掉"), 0, found[at].end)
    return found[at].sense == "-active" and after != "of"


def _as_word(token: Token, text: str) -> Token:
    written = aligned(text[token.start : token.end]).split()[0]
    return token._replace(role="word", sense=stem(written) if written.isalpha() else "")


def _settle_verbs(found: list[Token], folded: str) -> list[Token]:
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


def cut(text: str, found: Sequence[Token]) -> list[list[Token]]:
    """At punctuation and connectives. A bare value belongs to the clause before it."""
    parts: list[list[Token]] = []
    at = 0
    for _, end in clauses(text):
        parts.append([])
        while at < len(found) and found[at].start < end:
            token = found[at]
            at += 1
            if token.role in ("but", "says"):
                parts.append([token] if token.sense == "order" else [])
            elif token.sense in ("and", "to", "after") and _links_clauses(
                parts[-1], token.sense, [t for t in found[at : at + 3] if t.start < end]
            ):
                parts.append([])
            elif parts[-1] or token.role != "mark":
                parts[-1].append(token)
    merged: list[list[Token]] = []
    for part in filter(None, parts):
        bare = {"value"} <= roles(part) <= _AROUND_VALUE
        if bare and merged and "value" not in roles(merged[-1]):
            merged[-1] += part
        else:
            merged.append(part)
    return merged


def _links_clauses(before: Tokens, word: str, after: Tokens) -> bool:
    said = roles(before)
    if said.isdisjoint(PIVOTS) and "value" not in said:
        return False
    if word == "and":
        return before[-1].role == "state" or not PIVOTS.isdisjoint(roles(after))
    if word == "after":
        return "state" in said or not CHANGES.isdisjoint(said)
    opening = [token.role for token in after]
    purpose = opening[:1] == ["verb"] or opening[:2] == ["word", "filler"]  # "to free the disk"
    return purpose and before[-1].role in (*CONTENT, "value")
