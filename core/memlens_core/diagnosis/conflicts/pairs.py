"""Compare only the claims that share their words, so that the work is not quadratic."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

from memlens_core.conflicts.dating import Comparison, bears_out, compare_dated
from memlens_core.conflicts.news import reported
from memlens_core.conflicts.owners import other_name, owner
from memlens_core.conflicts.rules.opposite_taste import TASTES
from memlens_core.index.kept import Kept
from memlens_core.index.rows import text_key
from memlens_core.reading.claim import Claim
from memlens_core.reading.claims import claims
from memlens_core.reading.lines import Line
from memlens_core.reading.wording import distinctive, grams, words_in

_MOST_PARTNERS = 20
"""A claim that fits more lines equally well is about none of them in particular."""
_FEW_TERMS = 3
_MOST_READ = 20_000
_ASSERTIVE = frozenset({"not", "rule", "done", "did", "already", "now"})
_term_key = lru_cache(maxsize=50_000)(text_key)


def _can_be_doubted(claim: Claim) -> bool:
    return not claim.change and (not claim.line.logged or claim.verb in TASTES)


def _can_cast_doubt(claim: Claim) -> bool:
    said = claim.change or claim.verb or claim.topic or claim.values or claim.sides
    return bool(said or claim.cues & _ASSERTIVE)


def _offered(claim: Claim) -> set[str]:
    """The terms by which a claim that can be doubted is found."""
    return grams(
        claim.words + claim.topic + owner(claim) + other_name(claim) + words_in(claim.line.profile)
    ) | _choices(claim)


def _sought(claim: Claim) -> set[str]:
    """The terms of what a claim bears on: the thing that changed, the key, or else all it says."""
    change = reported(claim)
    matter = change.old + change.topic if change else claim.topic or claim.words
    if not distinctive(matter):
        matter += owner(claim) or words_in(claim.line.profile)
    if change and change.attribute:
        matter += f" {change.attribute} "
    return grams(matter) | _choices(claim)


def _choices(claim: Claim) -> set[str]:
    return {f"±{side.lstrip('-')}" for side in claim.sides}


class _Sketch(NamedTuple):
    """All that pairing needs of a claim. It outlasts its line, so its terms are digests."""

    key: int
    number: int
    """Among the claims of its line."""
    offered: list[int]
    sought: list[int]
    choices: list[int]


@dataclass(slots=True, eq=False)
class _Reading:
    """A line, which is not read unless something new is asked of it."""

    line: Line
    _claims: list[Claim] | None = None

    @property
    def claims(self) -> list[Claim]:
        if self._claims is None:
            self._claims = claims(self.line)
        return self._claims

    def forget(self) -> None:
        self._claims = None


def _sketches(line_key: int, reading: _Reading) -> list[_Sketch]:
    return [
        _Sketch(
            text_key(f"{line_key} {number}"),
            number,
            list(map(_term_key, _offered(claim))) if _can_be_doubted(claim) else [],
            list(map(_term_key, _sought(claim))) if _can_cast_doubt(claim) else [],
            list(map(_term_key, _choices(claim))),
        )
        for number, claim in enumerate(reading.claims)
        if claim.asserted and (_can_be_doubted(claim) or _can_cast_doubt(claim))
    ]


@dataclass(slots=True, eq=False)
class _Member:
    """A claim that takes part."""

    reading: _Reading
    sketch: _Sketch
    place: int = 0
    """Among the doubted."""
    partners: list["_Member"] = field(default_factory=list)


def _claim(member: _Member) -> Claim:
    return member.reading.claims[member.sketch.number]


def _compare(one: _Member, other: _Member) -> Comparison | None:
    return compare_dated(_claim(one), _claim(other))


def _clashes(one: _Member, other: _Member) -> bool:
    return _compare(one, other) is not None


class Pairs:
    """It works only on the lines that came and went, and holds what a fresh start would hold."""

    def __init__(self, kept: Kept) -> None:
        self._sketched, self._judged = kept.shelf(_sketches), kept.shelf(_clashes)
        self._members: dict[int, list[_Member]] = {}
        """By the key of their line."""
        self._doubted: list[_Member] = []
        self._holders: defaultdict[int, int] = defaultdict(int)
        """For each term, a bit for each of the doubted that offers it."""
        self._found: dict[_Member, dict[_Member, Comparison]] = {}
        self._support: dict[Claim, list[_Member]] = {}

    def update(self, lines: Mapping[int, Line]) -> None:
        gone, added = self._members.keys() - lines.keys(), lines.keys() - self._members.keys()
        left = [member for key in gone for member in self._members.pop(key)]
        entered = {member for key in added for member in self._enter(key, lines[key])}
        touched: set[int] = set()
        for member in (*left, *entered):
            touched.update(member.sketch.offered)
            bit = 1 << member.place
            for term in member.sketch.offered:
                self._holders[term] ^= bit
            self._found.pop(member, None)
        for member in self._everyone():
            if member in entered or not touched.isdisjoint(member.sketch.sought):
                self._pair(member)
        self._support = {}
        if len(entered) > _MOST_READ:
            self._forget_claims()

    def _forget_claims(self) -> None:
        """They are most of the memory that a check takes, and few are asked for again."""
        clashing = {
            member.reading for one, found in self._found.items() for member in (one, *found)
        }
        for reading in {member.reading for member in self._everyone()} - clashing:
            reading.forget()

    def __iter__(self) -> Iterator[Comparison]:
        """The clashes."""
        return (pair for found in self._found.values() for pair in found.values())

    def support(self, claim: Claim, *, after: str) -> Iterator[Claim]:
        """The claims of later days that bear out one that is in doubt."""
        if not self._support:
            self._support = self._neighbours()
        later = (m for m in self._support[claim] if (m.reading.line.date or "") > after)
        return filter(partial(bears_out, claim), map(_claim, later))

    def _neighbours(self) -> dict[Claim, list[_Member]]:
        """The partners of each claim that is in doubt, and those whose partner it is."""
        doubted = {
            one if pair.old is _claim(one) else other
            for one, found in self._found.items()
            for other, pair in found.items()
        }
        near = {_claim(member): [*member.partners] for member in doubted}
        for member in self._everyone():
            if not doubted.isdisjoint(member.partners):
                for partner in doubted.intersection(member.partners):
                    near[_claim(partner)].append(member)
        return near

    def _everyone(self) -> Iterator[_Member]:
        return chain.from_iterable(self._members.values())

    def _enter(self, key: int, line: Line) -> list[_Member]:
        reading = _Reading(line)
        members = [_Member(reading, s) for s in self._sketched.get(key, _sketches, key, reading)]
        for member in members:
            if member.sketch.offered:
                member.place = len(self._doubted)
                self._doubted.append(member)
        self._members[key] = members
        return members

    def _pair(self, member: _Member) -> None:
        member.partners = self._partners(member.sketch)
        known = self._found.pop(member, {})
        for other in member.partners:
            key = member.sketch.key ^ other.sketch.key  # the same whichever of the two asks
            if self._judged.get(key, _clashes, member, other) and (
                pair := known.get(other) or _compare(member, other)
            ):
                self._found.setdefault(member, {})[other] = pair

    def _partners(self, sketch: _Sketch) -> list[_Member]:
        """The claims that hold the most of its terms. If it has many, one is not enough."""
        levels: list[int] = []  # those that hold at least one of them, at least two, and so on
        # A choice counts twice, since the two sides share no word.
        for term in (*sketch.sought, *sketch.choices) if sketch.sought else ():
            rising = self._holders.get(term, 0)
            for count, level in enumerate(levels):
                if not rising:
                    break
                levels[count], rising = level | rising, level & rising
            if rising:
                levels.append(rising)
        enough = levels[len(sketch.sought) > _FEW_TERMS :]
        bits = next((level for level in enough if level.bit_count() <= _MOST_PARTNERS), 0)
        partners = []
        while bits:
            partners.append(partner := self._doubted[bits.bit_length() - 1])
            bits ^= 1 << partner.place
        return partners
