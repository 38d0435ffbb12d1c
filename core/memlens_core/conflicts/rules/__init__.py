"""Set two claims against each other. Each module knows one way in which they can disagree."""

from typing import NamedTuple

from memlens_core.conflicts.owners import is_kin, same_owner
from memlens_core.conflicts.rules.attributes import differing, misdated
from memlens_core.conflicts.rules.changes import changed
from memlens_core.conflicts.rules.denials import opposed, other_side
from memlens_core.conflicts.rules.evidence import weighed
from memlens_core.conflicts.rules.tasks import completed
from memlens_core.conflicts.verdict import AGREES, LIKELY, PLAUSIBLE, SURE, WEAK, Verdict
from memlens_core.reading.claim import Claim

__all__ = [
    "AGREES",
    "LIKELY",
    "PLAUSIBLE",
    "SURE",
    "WEAK",
    "Comparison",
    "Verdict",
    "compare",
    "compare_dated",
    "is_kin",
    "same_owner",
    "seniority",
]

_MEASURED = ("", "time", "date", "status")


class Comparison(NamedTuple):
    old: Claim
    """The one in doubt."""
    new: Claim
    verdict: Verdict


def compare(old: Claim, new: Claim, closeness: float = 0) -> Verdict | None:
    """What the new claim makes of the old, whatever their dates. `closeness` is a cosine."""
    if verdict := completed(old, new) or misdated(old, new):
        return verdict
    if "todo" in old.cues or "todo" in new.cues or old.change:
        return None
    if new.change:
        return changed(old, new) or other_side(old, new, closeness)
    if "heading" in (old.line.kind, new.line.kind):
        return None
    found = differing(old, new), opposed(old, new), other_side(old, new, closeness)
    verdicts = filter(None, (*found, changed(old, new)))
    return max(verdicts, key=lambda v: (v != AGREES, v.confidence), default=None)


def seniority(claim: Claim) -> tuple[object, ...]:
    """Standing lines first, then the oldest."""
    line = claim.line
    return line.logged, line.date or "", line.path != "MEMORY.md", line, claim.text, claim.words


def compare_dated(one: Claim, other: Claim, closeness: float = 0) -> Comparison | None:
    """For two lines of memory: the one in doubt, the one that puts it in doubt, and why."""
    if one.line == other.line:
        return None
    old, new = sorted((one, other), key=seniority)
    reports = old.change and not new.change and "dated" not in old.cues
    if reports or ("done" in old.cues and "todo" in new.cues):
        old, new = new, old
    verdict = compare(old, new, closeness)
    if not verdict or verdict.confidence < LIKELY:
        found = filter(None, (verdict, weighed(old, new, closeness)))
        verdict = max(found, key=lambda v: v.confidence, default=None)
    if verdict and verdict != AGREES:
        verdict = _in_time(old, new, verdict)
    return Comparison(old, new, verdict) if verdict else None


def _in_time(old: Claim, new: Claim, verdict: Verdict) -> Verdict | None:
    """What is left of a disagreement once the dates of the two lines are minded."""
    a, b = old.line, new.line
    if verdict.stance == "superseded" and a.date and b.date and a.date > b.date:
        return None
    mended = verdict.why == "state" and old.verb == "working"
    if b.logged and (mended or "now" in new.line_cues):
        verdict = verdict._replace(stance="superseded").at_most(LIKELY)
    # A log was true on its day. Only tastes and birthdays are not expected to move.
    lasting = verdict.why == "taste" or old.attribute == "birthday"
    logged = a.logged or (a.path == b.path and a.date != b.date and not new.change)
    if logged and not (lasting and verdict.stance == "contradiction"):
        series = verdict.why == "value" and old.attribute in _MEASURED
        return None if series or verdict.confidence < LIKELY else verdict.at_most(WEAK)
    return verdict.at_most(WEAK) if "story" in old.cues or "story" in new.cues else verdict
