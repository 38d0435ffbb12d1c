"""Relations between the names of a line, or between them and the name that the line is under."""

import re
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, pairwise

from memlens_core.model import Passage
from memlens_core.reading.lexer import aligned, tokens
from memlens_core.reading.names import titled
from memlens_core.reading.proper import HAN, Spot, could_be_person, listed
from memlens_core.reading.spotting import ENDS_LABEL, Line, spotted
from memlens_core.reading.subjects import role_of
from memlens_core.sources.markdown import cells
from memlens_core.text import has_cjk, word_map

_LONGEST_GAP = 40
_ASIDE = re.compile(r"[(（][^()（）]*[)）]|\bv?\d[\d.x]*")
_WORD = re.compile(f"[a-z]+|{HAN}+")
_BREAK = re.compile(r"[.;!?。；！？|→¶(（]")
_OPENS_CLAUSE = re.compile(r"(?:^\W*|[.;:,。；：，—]\s*)(?:[Tt]he )?$")
_DOUBTS = {"unsure", "past", "brief", "future", "missed", "not"}
_DESCRIBING_KEY = re.compile(r"^\W*(?:role|job|title|status|职位|职业|身份|状态) ?:")
_APPOSED = re.compile(r" ?[(,:—–-] ?| is |是")
_POSSESSED = re.compile(r"(?:'s | ?的)([a-z]+|..)(?![a-z'的])")
_BARE_KIN = re.compile(r" ?[(:—–-] ?(\w+) ?(?:[),;]|$)")
_KIN = {"partner", "child", "parent", "sibling", "friend", "pet"}
_OF_PEOPLE = {"works_at", "works_on", "lives_in", *_KIN}
_TARGETS = {
    "uses": {"", "service", "tool", "model", "device"},
    "runs_on": {"service", "tool", "device"},
    "connects_to": {"", "service", "tool", "device"},
    "makes": {"", "service", "tool", "model", "device", "project"},
    "replaces": {"", "service", "tool", "model", "device"},
    "works_at": {"", "organization"},
    "works_on": {"", "project"},
    "lives_in": {"place"},
}
"""The types that a relation can lead to. The others lead to people."""


_Tie = tuple[Spot | None, str, Spot]


def ties(passage: Passage, owner: str) -> Iterator[tuple[str, str, str]]:
    """Subject, relation and object. `owner` is whom or what the file is about."""
    line = spotted(passage.text, False)
    if not line.spots or passage.role == "quote" or passage.superseded or line.text[:3] == "[ ]":
        return
    folded = aligned(line.text)
    personal = bool(role_of(passage.span.path))
    under = partial(_subject_under, owner=owner, personal=personal)
    own = under(passage.context) if personal else None
    found = chain(_leading(line, folded, passage.context, under), _trailing(line, folded, own))
    for first, relation, second in _in_row(passage) if passage.columns else found:
        if first and not _is_doubted(folded):
            source, target = (second, first) if relation[0] == "<" else (first, second)
            if _fits(source, relation.lstrip("<"), target):
                yield source.name, relation.lstrip("<"), target.name


def _leading(
    line: Line, folded: str, context: tuple[str, ...], under: Callable[..., Spot | None]
) -> Iterator[_Tie]:
    """The relation comes before its object: in a sentence, as a key, or as a list's heading."""
    subject, relation = None, ""
    for before, spot in pairwise((None, *line.spots)):
        assert spot
        between = folded[before.end if before else 0 : spot.start]
        gap = _phrase(between)
        if relation and (gap == "" or gap in listed("ties", "and")):
            pass
        elif before:
            relation = "" if between.rstrip().endswith(",") else _relation(gap)
            opens = relation and _OPENS_CLAUSE.search(line.text, 0, before.start)
            subject = before if opens or relation == "<works_at" else None
        elif gap == "" and context and ENDS_LABEL.match(line.text, spot.end):
            relation = _relation(_phrase(aligned(context[-1])))
            yield under(context[:-1]) if relation else None, relation, spot
            relation = ""
        else:
            relation = _relation(gap) or _relation(_phrase(_DESCRIBING_KEY.sub("", between)))
            subject = under(context) if relation else None
        if relation:
            yield subject, relation, spot


def _trailing(line: Line, folded: str, owner: Spot | None) -> Iterator[_Tie]:
    """`Odile (Ben's sister)`, and in the owner's profile `Odile (sister)`."""
    for spot in line.spots if owner and len(line.spots) == 1 else ():
        if (kin := _BARE_KIN.match(folded, spot.end)) and _relation(kin[1]) in _KIN:
            yield owner, _relation(kin[1]), spot
    for one, other in pairwise(line.spots):
        if _APPOSED.fullmatch(folded, one.end, other.start):
            kin = _POSSESSED.match(folded, other.end)
            if kin and (relation := _relation(kin[1])) in _KIN:
                yield other, relation, one


def _in_row(row: Passage) -> Iterator[_Tie]:
    """The first cell is the subject, and each column's title is a relation."""
    first, *rest = (spotted(cell, False).spots for cell in cells(row.text))
    for column, spots in zip(row.columns[1:], rest, strict=False):
        if len(first) == 1 and spots and (relation := _relation(_phrase(aligned(column)))):
            yield first[0], relation, spots[0]


def _relation(phrase: str | None) -> str:
    found = word_map("ties").get(phrase or "", "")
    return "" if found in ("skip", "and") else found


@cache
def _skipped_at_ends() -> re.Pattern[str]:
    words = "|".join(sorted(filter(has_cjk, listed("ties", "skip")), reverse=True))
    return re.compile(f"^(?:{words})+|(?:{words})+$")


def _phrase(gap: str) -> str | None:
    """Its words that count, or None if it does more than join two names."""
    if len(gap) > _LONGEST_GAP or _BREAK.search(gap := _ASIDE.sub(" ", gap)):
        return None
    words = (_skipped_at_ends().sub("", word) for word in _WORD.findall(gap))
    return " ".join(word for word in words if word and word not in listed("ties", "skip"))


def _subject_under(context: tuple[str, ...], owner: str, personal: bool) -> Spot | None:
    """The one name in the innermost heading that is about anything, or else the file's."""
    title = next((title for title in reversed(context) if titled(title)), "")
    if spots := spotted(title, True).spots:
        return spots[0] if len(spots) == 1 else None
    return Spot(owner, 0, 0, "plain", True) if owner and (personal or not title) else None


def _is_doubted(folded: str) -> bool:
    return "?" in folded or any(token.role in _DOUBTS for token in tokens(folded))


def _fits(source: Spot, relation: str, target: Spot) -> bool:
    if relation in _OF_PEOPLE and source.type not in ("", "person"):
        return False
    if relation == "makes" and source.type not in ("", "organization", "person", "model"):
        return False
    if relation in _TARGETS:
        return source.type != "place" and target.type in _TARGETS[relation]
    return could_be_person(target.name)
