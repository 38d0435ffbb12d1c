"""Set two claims against each other, minding which of them still speaks for today."""

from typing import NamedTuple

from memlens_core.claims.changes import changed, completed, misdated
from memlens_core.claims.claim import Claim
from memlens_core.claims.clashes import differing, opposed, other_side
from memlens_core.claims.owners import same_owner
from memlens_core.claims.shifts import CHANGES
from memlens_core.claims.verdict import LIKELY, WEAK, Verdict
from memlens_core.claims.wording import size

_VERY_CLOSE = 0.6
_UNASSERTED = frozenset({"unsure", "past"})


class Judged(NamedTuple):
    old: Claim
    """The one in doubt."""
    new: Claim
    verdict: Verdict


def asserts(claim: Claim) -> bool:
    """Not a question, a plan, an example or a recollection."""
    return claim.cues.isdisjoint(_UNASSERTED) or "todo" in claim.cues


def weigh(old: Claim, new: Claim, closeness: float = 0) -> Verdict | None:
    """What the new claim makes of the old, whatever their dates. `closeness` is a cosine."""
    if verdict := completed(old, new) or misdated(old, new):
        return verdict
    if "todo" in old.cues | new.cues or old.shift:
        return None
    if new.shift:
        return changed(old, new) or other_side(old, new, closeness)
    if "heading" in (old.line.kind, new.line.kind):
        return None
    found = (
        differing(old, new),
        opposed(old, new),
        other_side(old, new, closeness),
        changed(old, new),
    )
    return max(filter(None, found), key=_strength, default=None)


def _strength(verdict: Verdict) -> tuple[bool, float]:
    return verdict.stance != "agrees", verdict.confidence


def _may_replace(old: Claim, new: Claim) -> bool:
    """No rule can read the pair, but a note announces something on a standing sentence's topic."""
    sentences = all(c.line.kind != "heading" and size(c.whole) >= 3 for c in (old, new))
    settled = old.passing or old.line_cues & CHANGES or same_owner(old, new) == "other"
    return sentences and new.line.logged and not settled


def seniority(claim: Claim) -> tuple[object, ...]:
    """Standing lines first, then the oldest."""
    line = claim.line
    return line.logged, line.date or "", line.path != "MEMORY.md", line.path, line.text, claim.text


def judge(one: Claim, other: Claim, closeness: float = 0) -> Judged | None:
    """For two lines of memory: the one in doubt, the one that puts it in doubt, and why."""
    if one.line == other.line:
        return None
    old, new = sorted((one, other), key=seniority)
    if (old.shift and not new.shift and "dated" not in old.cues) or (
        "done" in old.cues and "todo" in new.cues
    ):
        old, new = new, old
    verdict = weigh(old, new, closeness)
    if not verdict and closeness >= _VERY_CLOSE and _may_replace(old, new):
        verdict = Verdict("superseded", "near", WEAK)
    if not verdict:
        return None
    a, b = old.line, new.line
    if verdict.stance == "superseded" and a.date and b.date and a.date > b.date:
        return None
    announced = "now" in new.line_cues or (verdict.why == "state" and old.verb == "working")
    if verdict.stance == "contradiction" and announced and b.logged:
        verdict = verdict._replace(stance="superseded").at_most(LIKELY)
    # A log was true on its day. Only tastes and birthdays are not expected to move.
    lasting = verdict.why == "taste" or old.attribute == "birthday"
    history = a.logged or (a.path == b.path and a.date != b.date and not new.shift)
    history = history and not (lasting and verdict.stance == "contradiction")
    if history and verdict.stance != "agrees":
        series = verdict.why == "value" and old.attribute in ("", "time", "date", "status")
        if series or verdict.confidence < LIKELY:
            return None
    if history or "story" in old.cues | new.cues:
        verdict = verdict.at_most(WEAK)
    return Judged(old, new, verdict)
