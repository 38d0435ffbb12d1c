"""Compare only the claims that share their words, so that the work is not quadratic."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import chain

from memlens_core.conflicts.dating import Comparison, compare_dated
from memlens_core.conflicts.news import reported
from memlens_core.conflicts.owners import other_name, owner
from memlens_core.conflicts.rules.opposite_taste import TASTES
from memlens_core.reading.claim import Claim
from memlens_core.reading.wording import distinctive, grams, words_in

_MOST_PARTNERS = 20
"""A claim that fits more lines equally well is about none of them in particular."""
_FEW_TERMS = 3
_ASSERTIVE = frozenset({"not", "rule", "done", "did", "already", "now"})


def can_be_doubted(claim: Claim) -> bool:
    return not claim.change and (not claim.line.logged or claim.verb in TASTES)


def can_cast_doubt(claim: Claim) -> bool:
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


class Pairs:
    """Told only what came and went, it holds what a fresh start would hold."""

    def __init__(self) -> None:
        self._doubted: defaultdict[str, set[Claim]] = defaultdict(set)
        self._doubters: defaultdict[str, set[Claim]] = defaultdict(set)
        self._compared: dict[Claim, dict[Claim, Comparison | None]] = {}
        self._found: dict[Claim, list[Comparison]] = {}

    def update(self, gone: Collection[Claim], added: Collection[Claim]) -> None:
        touched: set[str] = set()
        for claims, file in (gone, set.discard), (added, set.add):
            for claim in filter(can_be_doubted, claims):
                touched.update(terms := _offered(claim))
                for term in terms:
                    file(self._doubted[term], claim)
            for claim in filter(can_cast_doubt, claims):
                for term in _sought(claim):
                    file(self._doubters[term], claim)
        for claim in gone:
            self._compared.pop(claim, None)
            self._found.pop(claim, None)
        affected = chain.from_iterable(self._doubters.get(term, ()) for term in touched)
        for claim in {*filter(can_cast_doubt, added), *affected}:
            known = self._compared.get(claim, {})
            self._compared[claim] = compared = {
                other: known[other] if other in known else compare_dated(claim, other)
                for other in self._partners(claim)
            }
            self._found[claim] = list(filter(None, compared.values()))

    def __iter__(self) -> Iterator[Comparison]:
        return chain.from_iterable(self._found.values())

    def _partners(self, claim: Claim) -> list[Claim]:
        """The claims that hold the most of its terms. If it has many, one is not enough."""
        terms = _sought(claim)
        shared = Counter(chain.from_iterable(self._doubted.get(term, ()) for term in terms))
        for choice in _choices(claim):  # counts twice, since the two sides share no word
            shared.update(self._doubted.get(choice, ()))
        ranked = shared.most_common(_MOST_PARTNERS + 1)
        crowd = ranked[-1][1] if len(ranked) > _MOST_PARTNERS else 0
        return [other for other, count in ranked if count > max(crowd, len(terms) > _FEW_TERMS)]
