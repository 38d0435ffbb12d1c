"""Gather compared pairs into findings: one for each disagreement, however often it is written."""

from collections.abc import Callable
from functools import lru_cache

from memlens_core.conflicts.dating import Comparison, seniority
from memlens_core.conflicts.verdict import LIKELY, SURE, WEAK
from memlens_core.diagnosis.conflicts.pairs import Pairs
from memlens_core.model import Finding, Message, Severity, Span, finding_id
from memlens_core.reading.lines import Line
from memlens_core.reading.statements import LONGEST_LINE
from memlens_core.text import plain
from memlens_core.text.secrets import mask

MOST_LOCATIONS = 6
_QUOTED = 70

Places = Callable[[Line], list[Span]]
Precedes = Callable[[Line, Line], str | None]
"""Gives the day of the first line, if it is known to be older than the second."""


def gather(pairs: Pairs, places: Places, precedes: Precedes) -> list[Finding]:
    groups: list[list[Comparison]] = []
    group_of: dict[Line, list[Comparison]] = {}
    for pair in sorted((_weighed(pair, pairs, precedes) for pair in pairs), key=_order):
        firm = pair.verdict.confidence >= LIKELY
        ours, theirs = pair.old.line, pair.new.line
        group = group_of.get(ours) or (group_of.get(theirs) if firm else None)
        if group is None:
            groups.append(group := [])
        elif not firm and group[0].verdict.confidence >= LIKELY:
            continue  # a weak suspicion adds nothing to a finding
        group.append(pair)
        group_of.setdefault(ours, group)
        group_of.setdefault(theirs, group)
    return [_finding(group, places, precedes) for group in groups]


def _order(pair: Comparison) -> tuple[object, ...]:
    return -pair.verdict.confidence, seniority(pair.old), seniority(pair.new), pair.verdict


def _weighed(pair: Comparison, pairs: Pairs, precedes: Precedes) -> Comparison:
    """It is only a hint if the belief was written or borne out after the line against it."""
    old, new, verdict = pair
    if not new.line.date or verdict.confidence < LIKELY or verdict.why == "taste":
        return pair
    # Briefs repeat stale facts, so only another change can take back a reported one.
    later = pairs.support(old, after=new.line.date)
    borne_out = any(not new.change or claim.change or "state" in claim.cues for claim in later)
    if borne_out or (new.line.logged and precedes(new.line, old.line)):
        return Comparison(old, new, verdict.at_most(WEAK))
    return pair


def _finding(group: list[Comparison], places: Places, precedes: Precedes) -> Finding:
    old, new, verdict = group[0]
    a, b = old.line, new.line
    identity = finding_id(verdict.stance, a.path, a.text, b.path, b.text)
    severity: Severity = "warning" if verdict.confidence >= LIKELY else "hint"
    if verdict.confidence >= SURE:
        severity = "error"
    # Which side is stale is open only in a contradiction, and a hint is not worth asking git.
    day = None
    if verdict.stance == "contradiction" and severity != "hint" and not a.logged:
        day = precedes(a, b)
        if not day and not b.logged and (day := precedes(b, a)):
            old, new = new, old
    why = Message(
        f"claims.{verdict.why}", old=_quote(old.line, old.text), new=_quote(new.line, new.text)
    )
    if severity == "hint":
        why = Message("claims.suspected", why=why)
    elif day:
        why = Message("claims.older", why=why, date=day)
    lines = dict.fromkeys(claim.line for pair in group for claim in (pair.old, pair.new))
    leading = places(old.line)[0], places(new.line)[0]
    spans = tuple(dict.fromkeys((*leading, *(span for line in lines for span in places(line)))))
    return Finding(
        identity, verdict.stance, severity, why, spans[:MOST_LOCATIONS], verdict.confidence
    )


@lru_cache(maxsize=4096)
def _quote(line: Line, clause: str) -> Message:
    """The line, or as much as fits around the clause, with its date or else its file."""
    # Masked first: a secret that was cut short would not be known for one.
    text = " ".join(plain(mask(line.text[:LONGEST_LINE])).split())
    start = max(0, min(text.find(clause) - _QUOTED // 4, len(text) - _QUOTED))
    text = "…" * (start > 0) + text[start : start + _QUOTED] + "…" * (start + _QUOTED < len(text))
    if line.date:
        return Message("claims.dated", text=text, date=line.date)
    return Message("claims.undated", text=text, path=line.path)
