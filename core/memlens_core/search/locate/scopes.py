"""Sort a text's words by what it does with them: names its matter, asserts them or denies them."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from memlens_core.graph.clauses import CHANGES, cut, lex
from memlens_core.graph.lexer import CONTENT, Token, Tokens
from memlens_core.graph.statements import LONGEST_LINE, split_key
from memlens_core.text import STRUCK, plain
from memlens_core.text.values import Value

Part = Literal["matter", "asserted", "denied"]
_DENIALS = {"not", "missed", "quit", "instead", "past"}
_PIVOTS = {"is", "verb", "now", "already", "was", "done", "state", "switch", "replace"}
_VERBS = {"is", "was", "not", "missed", "already", "switch"}
_WORDLIKE = {*CONTENT, "value", "verb", "state", "done", "pending", "habit", "scope"}


class Scopes(NamedTuple):
    text: str
    """As it was read, and as the values' offsets count it."""
    matter: str
    asserted: str
    denied: str
    asserted_values: tuple[Value, ...]
    denied_values: tuple[Value, ...]
    ended: str
    """What is gone or turned off, if the first thing that it denies is an ending."""

    @property
    def stated(self) -> str:
        return f"{self.matter} {self.asserted}"


@lru_cache(maxsize=8192)
def scopes(written: str) -> Scopes:
    struck = " ".join(STRUCK.findall(written))
    text = plain(STRUCK.sub("", written[:LONGEST_LINE])).replace("|", ";")
    found, figures = lex(text)
    parts: dict[Part, list[Token]] = {"matter": [], "asserted": [], "denied": []}
    clauses = cut(text, found)
    for number, clause in enumerate(clauses):
        for part, token in _sorted(
            clause, "asserted" if number and not _has_subject(clause) else "matter"
        ):
            if token.role in _WORDLIKE:
                parts[part].append(token)
    denied = {token.start for token in parts["denied"]}
    first = next((c for c in clauses if _ends(c) or any(t.start in denied for t in c)), ())
    return Scopes(
        text,
        _written(text, parts["matter"]),
        _written(text, parts["asserted"]),
        f"{_written(text, parts['denied'])} {struck}".strip(),
        tuple(value for value in figures if value.start not in denied),
        tuple(value for value in figures if value.start in denied),
        _ended(text, first, denied) if _ends(first) else "",
    )


def _has_subject(clause: Tokens) -> bool:
    at = next((i for i, token in enumerate(clause) if token.role in _VERBS), 0)
    return any(token.role in CONTENT for token in clause[:at])


def _is_ending(token: Token) -> bool:
    return token.role in ("gone", "died") or (token.role == "state" and token.sense == "-active")


def _ends(clause: Tokens) -> bool:
    """`was removed` does, and `was not removed` does not."""
    at = next((i for i, token in enumerate(clause) if _is_ending(token)), None)
    return at is not None and not any(token.role in ("not", "missed") for token in clause[:at])


def _ended(text: str, clause: Tokens, denied: Collection[int]) -> str:
    """In `Fax: disabled`, the clause leaves it to the start of the line."""
    named = [token for token in clause if token.start in denied and token.role in CONTENT]
    lead = split_key(text)[0] if named else text[: clause[0].start]
    return f"{lead} {_written(text, named)}".strip() or text


def _sorted(clause: Tokens, opening: Part) -> Iterator[tuple[Part, Token]]:
    """`opening` is the part of the words before any verb or cue."""
    part: Part = "denied" if _ends(clause) else opening
    reversed_ending = not _ends(clause) and any(map(_is_ending, clause))
    changes = any(token.role in CHANGES for token in clause)
    # In `photos go to Skyvault now`, the news follows the preposition.
    pivots = _PIVOTS | {"to", "at"} if clause[-1].role == "now" else _PIVOTS
    for at, token in enumerate(clause):
        if _is_ending(token):
            continue
        if (token.role in _DENIALS and not reversed_ending) or (
            token.role == "from" and changes and part != "denied"
        ):
            part = "denied"
        elif token.role in ("to", "switch", "arrow") and changes and not _is_denial(clause[:at]):
            part = "asserted"
        elif token.role == "scope" and part == "denied":
            part = "asserted"  # `off until the key is renewed`
        elif token.role in pivots and part == "matter" and at:
            part = "asserted"
        # The line that still awaits a deed names it too.
        yield "matter" if token.role in ("done", "state") and part == "asserted" else part, token


def _is_denial(found: Tokens) -> bool:
    return any(token.role in _DENIALS for token in found)


def _written(text: str, found: Tokens) -> str:
    """As written, with a space wherever something is left out."""
    pieces, end = [], 0
    for token in found:
        between = text[end : token.start]
        pieces += [
            between if len(between) < 2 and between.isascii() else " ",
            text[token.start : token.end],
        ]
        end = token.end
    return "".join(pieces).strip()
