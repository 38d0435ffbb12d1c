"""Set two lines of memory against each other, minding what each is and when it was written."""

from typing import NamedTuple

from memlens_core.conflicts.caveats import CAVEATS
from memlens_core.conflicts.restatement import restates
from memlens_core.conflicts.rules import compare
from memlens_core.conflicts.verdict import LIKELY, WEAK, Verdict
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
    """If they clash: the claim in doubt, the one that puts it in doubt, and why."""
    if one.line == other.line:
        return None
    old, new = _in_order(one, other)
    verdict = compare(old, new)
    verdict = verdict and _in_time(old, new, verdict)
    for caveat in CAVEATS:
        if verdict and caveat(old, new, verdict):
            verdict = verdict.at_most(WEAK) if verdict.confidence >= LIKELY else None
    return Comparison(old, new, verdict) if verdict else None


def bears_out(old: Claim, new: Claim) -> bool:
    ordered = old.line != new.line and _in_order(old, new) == (old, new)
    return ordered and restates(old, new) and not compare(old, new)


def _in_order(one: Claim, other: Claim) -> tuple[Claim, Claim]:
    old, new = (other, one) if seniority(other) < seniority(one) else (one, other)
    reports = old.change and not new.change and "dated" not in old.cues
    return (new, old) if reports or ("done" in old.cues and "todo" in new.cues) else (old, new)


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
