"""Relations between the names of a line, or between them and the name that the line is under."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from memlens_core.model import Passage
from memlens_core.reading.lexer import aligned, tokens
from memlens_core.reading.names import titled
from memlens_core.reading.proper import Spot, could_be_person, listed
from memlens_core.reading.spotting import spotted
from memlens_core.text import CJK, has_cjk, word_map

_LONGEST_GAP = 40
_ASIDE = re.compile(r"[(（][^()（）]*[)）]|\bv?\d[\d.x]*")
_WORD = re.compile(f"[a-z]+|[{CJK}]+")
_BREAK = re.compile(r"[.;!?。；！？|→¶(（]")
_OPENS_CLAUSE = re.compile(r"(?:^\W*|[.;:,。；：，—]\s*)(?:[Tt]he )?$")
_DOUBTS = {"unsure", "past", "brief", "future", "missed", "not"}
_OF_PEOPLE = {"works_at", "works_on", "lives_in", "partner", "child", "parent", "sibling", "friend"}
_TARGETS = {
    "uses": {"", "service", "tool", "model", "device"},
    "runs_on": {"service", "tool", "device"},
    "connects_to": {"", "service", "tool", "device"},
    "makes": {"", "service", "tool", "model", "device", "project"},
    "replaces": {"", "service", "tool", "model", "device"},
    "works_at": {"", "company"},
    "works_on": {"", "project"},
    "lives_in": {"place"},
}
"""The types that a relation can lead to. The others lead to people."""


def ties(passage: Passage, owner: str) -> Iterator[tuple[str, str, str]]:
    """Subject, relation and object. `owner` is whom the file is about."""
    line = spotted(passage.text, False)
    folded = aligned(line.text)
    before: Spot | None = None
    subject, relation = None, ""
    for spot in line.spots:
        gap = _phrase(folded[before.end if before else 0 : spot.start])
        if not (relation and gap is not None and gap in ("", *listed("ties", "and"))):
            relation = word_map("ties").get(gap or "", "")
            if relation in ("skip", "and"):
                relation = ""
            elif relation and before:
                opens = _OPENS_CLAUSE.search(line.text, 0, before.start)
                subject = before if opens or relation == "<works_at" else None
            elif relation:
                subject = _heading_name(passage.context, owner)
        before = spot
        if relation and subject and not _is_doubted(folded):
            source, target = (spot, subject) if relation[0] == "<" else (subject, spot)
            if _fits(source, relation.lstrip("<"), target):
                yield source.name, relation.lstrip("<"), target.name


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


@lru_cache(maxsize=1024)
def _heading_name(context: tuple[str, ...], owner: str) -> Spot | None:
    """The one name in the innermost heading that is about anything."""
    title = next((title for title in reversed(context) if titled(title)), "")
    spots = spotted(title, True).spots
    if spots:
        return spots[0] if len(spots) == 1 else None
    return Spot(owner, 0, 0, "plain", True) if owner and not title else None


def _is_doubted(folded: str) -> bool:
    return "?" in folded or any(token.role in _DOUBTS for token in tokens(folded))


def _fits(source: Spot, relation: str, target: Spot) -> bool:
    if relation in _OF_PEOPLE and source.type not in ("", "person"):
        return False
    if relation == "makes" and source.type not in ("", "company", "person", "model"):
        return False
    if relation in _TARGETS:
        return source.type != "place" and target.type in _TARGETS[relation]
    return could_be_person(target.name)
