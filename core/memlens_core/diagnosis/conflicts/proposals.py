"""Propose the pairs worth judging, so that the work grows with the claims and not their square.

Both proposers are told only what came and went, and hold what a fresh start would hold.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import product
from typing import TYPE_CHECKING

from memlens_core.conflicts.owners import owner
from memlens_core.conflicts.rules import AGREES, Comparison, compare_dated, seniority
from memlens_core.conflicts.rules.tensions import slot
from memlens_core.diagnosis.conflicts.findings import confirms
from memlens_core.index import Vectors
from memlens_core.model import Passage, Span
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import grams, rivals

if TYPE_CHECKING:
    from memlens_core.llm.embedding import Floats

_MOST_PAIRS = 300
"""A term that would propose more is too common to say that two lines are about one thing."""
_CLOSE = 0.45
_NEIGHBOURS = 3
_BLOCK = 512
_ASSERTIVE = frozenset({"not", "rule", "done", "did", "already", "now", "once", "switch"})
Pair = tuple[Claim, Claim]


def can_be_doubted(claim: Claim) -> bool:
    lasting = bool(claim.verb or claim.attribute) and not claim.passing
    if claim.change:
        return "dated" in claim.cues and not claim.line.logged
    return lasting or not claim.line.logged


def can_cast_doubt(claim: Claim) -> bool:
    said = claim.change or claim.verb or claim.topic or claim.values or claim.sides
    return bool(said or claim.cues & _ASSERTIVE)


def _about(claim: Claim) -> tuple[set[str], set[str]]:
    """Its terms, with marks for the sides and rivals that it names; and those at its core."""
    found, change = grams(claim.words), claim.change
    core = grams(change.old or change.topic if change else claim.topic) or set(found)
    found |= core
    found.update(f"±{side.lstrip('-')}" for side in claim.sides)
    found.update(f"={job}" for job in rivals(claim.words))
    if attribute := slot(claim):
        found.add(f"={attribute}")
    # `Netflix 太少看，退掉了`, and `每月 18,000 元` under its heading, name their matter elsewhere.
    if not core or (claim.values and not claim.line.logged):
        elsewhere = grams(claim.whole + owner(claim) or claim.around)
        found |= elsewhere
        core = core or elsewhere
    return found, core


def _terms(claim: Claim, own: set[str]) -> frozenset[str]:
    """Each term again with the subject: 小明 and 牛肉 may be common, and the two together rare."""
    if claim.verb or claim.topic or claim.change or claim.sides:
        owners = {*claim.line.profile.split()[:1], *(owner(claim) or claim.subject).split()[:1]}
        return frozenset((*own, *(f"{who} {term}" for who in owners for term in own)))
    return frozenset(own)


class SharedTerms:
    """Pairs that share a rare term."""

    def __init__(self) -> None:
        self._about: dict[Claim, tuple[set[str], set[str]]] = {}
        self._terms: dict[Claim, frozenset[str]] = {}
        self._doubters: defaultdict[str, set[Claim]] = defaultdict(set)
        # Apart, so that a thousand notes cannot make a term common among the standing lines.
        self._doubted: tuple[defaultdict[str, set[Claim]], ...] = defaultdict(set), defaultdict(set)
        self._judged: dict[Pair, Comparison] = {}

    def update(self, gone: Collection[Claim], added: Collection[Claim]) -> None:
        left = {term for claim in gone for term in self._terms[claim]}
        common = [(term, side) for term in left for side in (0, 1) if not self._rare(term, side)]
        for claim in gone:
            for index in self._indexes(claim):
                for term in self._terms[claim]:
                    index[term].discard(claim)
                    if not index[term]:
                        del index[term]
            del self._terms[claim], self._about[claim]
        if gone:
            kept = self._terms.keys()
            self._judged = {p: j for p, j in self._judged.items() if p[0] in kept and p[1] in kept}
        for claim in added:
            self._about[claim] = _about(claim)
            terms = self._terms[claim] = _terms(claim, self._about[claim][0])
            for index in self._indexes(claim):
                for term in terms:
                    index[term].add(claim)
        fresh = set(added)
        for claim in added:
            self._judge((claim, other) for other in self._partners(claim, fresh))
        for term, side in common:
            if self._rare(term, side):
                self._judge(product(self._doubters.get(term, ()), self._side(term, side)))

    def judged(self) -> Iterator[Comparison]:
        for (one, other), found in self._judged.items():
            if self._proposes(one, other) or self._proposes(other, one):
                yield found

    def _indexes(self, claim: Claim) -> Iterator[dict[str, set[Claim]]]:
        if can_cast_doubt(claim):
            yield self._doubters
        if can_be_doubted(claim):
            yield self._doubted[claim.line.logged]

    def _side(self, term: str, side: int) -> Collection[Claim]:
        return self._doubted[side].get(term, ())

    def _rare(self, term: str, side: int) -> bool:
        return len(self._doubters.get(term, ())) * len(self._side(term, side)) <= _MOST_PAIRS

    def _proposes(self, doubter: Claim, doubted: Claim) -> bool:
        shared, side = self._terms[doubter] & self._terms[doubted], doubted.line.logged
        fitting = can_cast_doubt(doubter) and can_be_doubted(doubted)
        return fitting and any(self._rare(term, side) for term in shared)

    def _partners(self, claim: Claim, fresh: set[Claim]) -> set[Claim]:
        found: set[Claim] = set()
        if can_be_doubted(claim):
            for term in self._terms[claim]:
                if term in self._doubters and self._rare(term, claim.line.logged):
                    found |= self._doubters[term] - fresh  # a fresh one comes looking itself
        if can_cast_doubt(claim):
            for side, index in enumerate(self._doubted):
                for term in index.keys() & self._terms[claim]:
                    if self._rare(term, side):
                        found |= index[term]
        return found

    def _judge(self, pairs: Iterator[Pair]) -> None:
        for one, other in pairs:
            found = compare_dated(one, other) if self._overlap(one, other) else None
            if found and (found.verdict != AGREES or confirms(found)):
                self._judged[found.old, found.new] = found

    def _overlap(self, one: Claim, other: Claim) -> bool:
        """A quick test that spares the rules most pairs: half of what one is about is shared."""
        (ours, our_core), (theirs, their_core) = self._about[one], self._about[other]
        if one.line.logged != other.line.logged:
            return True  # the pairs that matter most, and few
        if 2 * len(our_core & theirs) >= len(our_core) > 0:
            return True
        if 2 * len(their_core & ours) >= len(their_core) > 0:
            return True
        return any(term[0] in "±=" for term in ours & theirs)


class Neighbours:
    """Each announcement, with the lines of the top-level files that are closest in meaning."""

    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._waiting: set[Claim] = set()
        self._announcements: dict[Claim, Floats] = {}
        self._standing: dict[Claim, Floats] = {}
        self._nearest: dict[Claim, list[Claim]] = {}
        self._judged: dict[Claim, list[Comparison]] = {}

    def update(self, gone: Collection[Claim], added: Collection[Claim]) -> None:
        for claim in gone:
            self._waiting.discard(claim)
            for held in (self._announcements, self._standing, self._nearest, self._judged):
                held.pop(claim, None)
        self._waiting.update(c for c in added if _announces(c) or _is_loaded(c))
        lost = set(gone)
        stale = {claim for claim, near in self._nearest.items() if not lost.isdisjoint(near)}
        embedded = self._embedded()
        standing = {c: vector for c, vector in embedded.items() if _is_loaded(c)}
        stale.update(claim for claim, _ in _close(self._announcements, standing))
        self._standing |= standing
        self._announcements |= {c: vector for c, vector in embedded.items() if _announces(c)}
        stale.update(filter(_announces, embedded))
        for claim in stale:
            self._nearest[claim], self._judged[claim] = [], []
        for claim, close in _close({c: self._announcements[c] for c in stale}, self._standing):
            self._nearest[claim] = [other for other, _ in close]
            found = (compare_dated(claim, other, cosine) for other, cosine in close)
            self._judged[claim] = list(filter(None, found))

    def judged(self) -> Iterator[Comparison]:
        if self._vectors.ready:
            for found in self._judged.values():
                yield from found

    def _embedded(self) -> dict[Claim, Floats]:
        """The waiting claims whose vectors have arrived."""
        if not self._waiting or not self._vectors.ready:
            return {}
        waiting = list(self._waiting)
        lines = (claim.line for claim in waiting)
        rows = self._vectors.of(
            [Passage(Span.at(x.path, 1), "bullet", x.text, subject=x.subject) for x in lines]
        )
        found = {waiting[at]: rows[at] for at in abs(rows).sum(axis=1).nonzero()[0]}
        self._waiting -= found.keys()
        return found


def _announces(claim: Claim) -> bool:
    news = claim.cues & {"now", "done", "already", "state"} or claim.sides
    return bool(claim.change or (news and "brief" not in claim.cues))


def _is_loaded(claim: Claim) -> bool:
    """Hosts cap the files that they always load, which keeps the work linear."""
    line = claim.line
    top = "/" not in line.path or line.path.endswith("/MEMORY.md")
    return top and not line.logged and not claim.change and line.kind != "heading"


def _close(
    ours: dict[Claim, Floats], theirs: dict[Claim, Floats]
) -> Iterator[tuple[Claim, list[tuple[Claim, float]]]]:
    """For each of ours that has any, the closest of theirs, with their cosines."""
    if not ours or not theirs:
        return
    import numpy as np

    claims, others, matrix = list(ours), list(theirs), np.array(list(theirs.values()))
    for start in range(0, len(claims), _BLOCK):
        block = claims[start : start + _BLOCK]
        # Rounded, since the last digits depend on how many rows are multiplied together.
        cosines = (np.array([ours[claim] for claim in block]) @ matrix.T).round(3)
        for at in np.flatnonzero(cosines.max(axis=1) >= _CLOSE):
            row = cosines[at]
            floor = max(_CLOSE, np.sort(row)[-_NEIGHBOURS:][0])
            close = [(others[i], float(row[i])) for i in np.flatnonzero(row >= floor)]
            close.sort(key=lambda found: (-found[1], seniority(found[0])))
            yield block[at], close[:_NEIGHBOURS]
