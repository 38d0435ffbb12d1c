"""From the truth, in the user's own words, to the lines that say otherwise."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from memlens_core.conflicts.corrections import claims_at, spoken, stance
from memlens_core.conflicts.rules import AGREES, LIKELY, Verdict, compare_dated
from memlens_core.index import Index, Vectors
from memlens_core.model import Hit, Message, Suspect
from memlens_core.reading.claim import Claim
from memlens_core.reading.lexer import aligned
from memlens_core.retrieval.search import SHOWN, rank
from memlens_core.text import word_list

_EXAMINED = 40
_WITNESSES = 3
_WEAK_LIFT = 1.5
_CLAUSE_EDGES = " ,.;!，。；！、"


def locate(index: Index, vectors: Vectors, statement: str) -> list[Suspect]:
    """Lines that disagree come first; the others keep their order in the search."""
    fact = without_request(statement)
    found = rank(index, vectors, fact).fused
    hits = [hit for hit in found if hit.passage.kind != "meta"][:_EXAMINED]
    truth = spoken(fact)
    said = {hit: claims_at(index, hit.passage) for hit in hits}
    verdicts = {hit: stance(said[hit], truth) for hit in hits}
    witnesses = {hit: said[hit] for hit in hits[:_WITNESSES] if verdicts[hit] == AGREES}
    witnesses |= {hit: said[hit] for hit in hits[:1] if verdicts[hit] is None}
    suspects = [_suspect(hit, verdicts[hit], said[hit], witnesses) for hit in hits]

    def order(suspect: Suspect) -> tuple[bool, float]:
        doubted = verdicts[suspect.hit] not in (None, AGREES)
        return suspect.stance != "disagrees", -suspect.hit.score * (_WEAK_LIFT if doubted else 1)

    return sorted(suspects, key=order)[:SHOWN]


@cache
def _requests() -> re.Pattern[str]:
    phrases = sorted(word_list("requests"), key=len, reverse=True)
    return re.compile("|".join(rf"\b{p}\b" if p.isascii() else p for p in map(re.escape, phrases)))


def without_request(statement: str) -> str:
    """Less `幫我找到記錯的地方` and `fix that`, which would match lines of their own."""
    kept, at = [], 0
    for match in _requests().finditer(aligned(statement)):
        kept.append(statement[at : match.start()])
        at = match.end()
    return "".join([*kept, statement[at:]]).strip(_CLAUSE_EDGES)


def _suspect(
    hit: Hit, verdict: Verdict | None, said: Sequence[Claim], witnesses: Mapping[Hit, list[Claim]]
) -> Suspect:
    if verdict == AGREES:
        return Suspect(hit, "agrees", Message("claims.agrees"))
    if verdict and verdict.confidence >= LIKELY:
        return Suspect(hit, "disagrees", Message(f"claims.says_{verdict.why}"))
    # The user's words may be loose where a better match in memory is exact.
    for witness, testimony in witnesses.items():
        if (
            witness.score > hit.score
            and hit.passage.kind != "heading"
            and _is_doubted(said, testimony)
        ):
            return Suspect(
                hit, "disagrees", Message("claims.says_disputed", place=str(witness.span))
            )
    return Suspect(hit, "related", Message("claims.may_disagree" if verdict else "claims.related"))


def _is_doubted(said: Sequence[Claim], testimony: Sequence[Claim]) -> bool:
    for ours in said:
        for theirs in testimony:
            found = compare_dated(ours, theirs)
            if found and found.old is ours and found.verdict != AGREES:
                return found.verdict.confidence >= LIKELY
    return False
