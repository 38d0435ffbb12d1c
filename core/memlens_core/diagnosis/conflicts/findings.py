"""Gather judged pairs into findings: one for each disagreement, however often it is written."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from memlens_core.conflicts.rules import LIKELY, PLAUSIBLE, SURE, WEAK, Comparison, seniority
from memlens_core.model import Finding, Message, Severity, Span, finding_id
from memlens_core.reading.claim import Claim
from memlens_core.reading.lines import Line
from memlens_core.reading.statements import LONGEST_LINE
from memlens_core.text import plain
from memlens_core.text.secrets import mask

MOST_LOCATIONS = 6
_QUOTED = 70


def gather(judged: Iterable[Comparison], places: Callable[[Line], list[Span]]) -> list[Finding]:
    best: dict[frozenset[Line], Comparison] = {}
    pairs = list(judged)
    explained = {pair.new.line for pair in pairs if confirms(pair)}
    for pair in _best_guesses(sorted(_unless_changed_back(pairs), key=_order), explained):
        best.setdefault(frozenset((pair.old.line, pair.new.line)), pair)
    groups: list[list[Comparison]] = []
    group_of: dict[Claim, list[Comparison]] = {}
    for pair in best.values():
        firm = pair.verdict.confidence >= PLAUSIBLE
        group = group_of.get(pair.old) or (group_of.get(pair.new) if firm else None)
        if group is None:
            groups.append(group := [])
        elif not firm and group[0].verdict.confidence >= PLAUSIBLE:
            continue  # a weak suspicion adds nothing to a finding
        group.append(pair)
        group_of.setdefault(pair.old, group)
        group_of.setdefault(pair.new, group)
    return [_finding(group, places) for group in groups]


def _order(pair: Comparison) -> tuple[object, ...]:
    return -pair.verdict.confidence, seniority(pair.old), seniority(pair.new), pair.verdict


def confirms(pair: Comparison) -> bool:
    """A dated change arrives at what the older line says."""
    changed = pair.new.change or "state" in pair.new.cues
    return pair.verdict.stance == "agrees" and bool(changed and pair.new.line.date)


def _unless_changed_back(judged: list[Comparison]) -> Iterator[Comparison]:
    """The disagreements. One that a still later change has undone is only a hint."""
    restored: defaultdict[Claim, str] = defaultdict(str)
    for pair in filter(confirms, judged):
        restored[pair.old] = max(restored[pair.old], pair.new.line.date or "")
    for pair in judged:
        if pair.verdict.stance != "agrees":
            undone = pair.new.line.date and restored[pair.old] > pair.new.line.date
            yield pair._replace(verdict=pair.verdict.at_most(WEAK)) if undone else pair


def _best_guesses(ranked: list[Comparison], explained: set[Line]) -> Iterator[Comparison]:
    """A note that fits some line better, for or against, only hints at the rest."""
    for pair in ranked:
        second = pair.verdict.confidence < LIKELY and pair.new.line in explained
        yield pair._replace(verdict=pair.verdict.at_most(WEAK)) if second else pair
        explained.add(pair.new.line)


def _finding(group: list[Comparison], places: Callable[[Line], list[Span]]) -> Finding:
    old, new, verdict = group[0]
    lines = dict.fromkeys(claim.line for pair in group for claim in (pair.old, pair.new))
    leading = places(old.line)[0], places(new.line)[0]
    spans = dict.fromkeys((*leading, *(span for line in lines for span in places(line))))
    severity: Severity = "warning" if verdict.confidence >= PLAUSIBLE else "hint"
    if verdict.stance == "contradiction" and verdict.confidence >= SURE:
        severity = "error"
    why = Message(
        f"claims.{verdict.why}", old=_quote(old.line, old.text), new=_quote(new.line, new.text)
    )
    return Finding(
        finding_id(verdict.stance, old.line.path, old.line.text, new.line.path, new.line.text),
        verdict.stance,
        severity,
        Message("claims.suspected", why=why) if severity == "hint" else why,
        tuple(spans)[:MOST_LOCATIONS],
        verdict.confidence,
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
