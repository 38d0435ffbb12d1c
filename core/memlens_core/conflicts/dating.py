"""Set two lines of memory against each other, minding what each is and when it was written."""

from typing import NamedTuple

from memlens_core.conflicts.caveats import CAVEATS
from memlens_core.conflicts.rules import AGREES, LIKELY, WEAK, Verdict, compare
from memlens_core.reading.claim import Claim


class Comparison(NamedTuple):
    old: Claim
    """The one in doubt."""
    new: Claim
    verdict: Verdict


def seniority(claim: Claim) -> tuple[object, ...]:
    """Beliefs first, then the oldest. A finding's id depends on this order."""
    line = claim.line
    return line.logged, line.date or "", line.path != "MEMORY.md", line, claim.text, claim.words


def compare_dated(one: Claim, other: Claim) -> Comparison | None:
    """The claim in doubt, the one that puts it in doubt or bears it out, and why."""
    if one.line == other.line:
        return None
    old, new = sorted((one, other), key=seniority)
    reports = old.change and not new.change and "dated" not in old.cues
    if reports or ("done" in old.cues and "todo" in new.cues):
        old, new = new, old
    verdict = compare(old, new)
    if verdict and verdict != AGREES:
        verdict = _in_time(old, new, verdict)
    for caveat in CAVEATS:
        if verdict and verdict != AGREES and caveat(old, new, verdict):
            verdict = verdict.at_most(WEAK) if verdict.confidence >= LIKELY else None
    return Comparison(old, new, verdict) if verdict else None


def _in_time(old: Claim, new: Claim, verdict: Verdict) -> Verdict | None:
    a, b = old.line, new.line
    if a.date and b.date and a.date > b.date:
        return None
    mended = verdict.why == "state" and old.verb == "working"
    if b.logged and (mended or "now" in new.line_cues):
        verdict = verdict._replace(stance="superseded").at_most(LIKELY)
    # A record was true on its day. Only tastes are not expected to move.
    recorded = a.logged or (a.path == b.path and a.date != b.date and not new.change)
    lasting = verdict.why == "taste" and verdict.stance == "contradiction"
    return verdict if lasting or not recorded else None
