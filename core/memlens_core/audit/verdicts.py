"""What models have said, kept in the store until a line that it rests on changes."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from memlens_core.audit.memory import Line, Memory
from memlens_core.audit.replies import KINDS, Charge
from memlens_core.model import Finding, Message, Severity, finding_id
from memlens_core.storage.store import AuditFinding, now
from memlens_core.text import plain

COMPATIBLE = "compatible"
"""The kind of a stored row in which a model found no conflict between two lines."""
_MOST_LOCATIONS = 6
_CONFIDENCE = 0.9
_CLEARED_CONFIDENCE = 0.05
_QUOTED = 70


def row_of(model: str, charge: Charge) -> AuditFinding:
    cited = json.dumps([(line.span.path, line.key) for line in (charge.stale, *charge.evidence)])
    return AuditFinding(None, now(), model, charge.kind, cited, charge.reason, charge.fix)


@dataclass(frozen=True, slots=True)
class Verdict:
    model: str
    charge: Charge


class Verdicts:
    """The stored rows, held against the memory as it is now."""

    def __init__(self, memory: Memory, rows: Iterable[AuditFinding]) -> None:
        self._memory = memory
        self.lapsed: dict[int | None, Line] = {}
        """By row, the beliefs that are as they were, while their evidence has changed."""
        self.cleared: dict[frozenset[Line], str] = {}
        """Each pair, with the model that found no conflict in it."""
        charged: defaultdict[Line, list[Verdict]] = defaultdict(list)
        for row in rows:
            stale, *found = (memory.file(path).get(key) for path, key in json.loads(row.cited))
            evidence = tuple(filter(None, found))
            if not stale:
                continue
            if row.kind == COMPATIBLE:
                self.cleared[frozenset((stale, *evidence))] = row.model
            elif len(evidence) < len(found):
                self.lapsed[row.id] = stale
            elif stale.is_belief:
                charge = Charge(stale, evidence, row.kind, row.reason, row.fix)
                charged[stale].append(Verdict(row.model, charge))
        self.standing: dict[Line, Verdict] = {}
        for stale, verdicts in charged.items():
            merged = _merged(verdicts)
            if not self._is_mirrored(merged.charge):
                self.standing[stale] = merged

    def _is_mirrored(self, charge: Charge) -> bool:
        """Two packets may each blame the other side of one contradiction."""
        rivals = (self.standing[line].charge for line in charge.evidence if line in self.standing)
        return any(charge.stale in rival.evidence for rival in rivals)

    def findings(self) -> Iterator[Finding]:
        return map(self._finding, self.standing.values())

    def review(self, found: Sequence[Finding]) -> list[Finding]:
        """A rule's finding that a model made too becomes one with it, under the rule's id."""
        own = {stale: self._finding(verdict) for stale, verdict in self.standing.items()}
        reviewed, joined = [], set()
        for finding in found:
            lines = self.leading(finding) if finding.kind in KINDS else ()
            stale = self._confirming(finding, lines)
            if stale and stale not in joined:
                joined.add(stale)
                severity: Severity = "error" if finding.severity == "error" else "warning"
                own[stale] = replace(own[stale], id=finding.id, severity=severity)
            elif stale:
                continue
            elif finding.severity != "error" and (model := self.cleared.get(frozenset(lines))):
                message = Message("audit.cleared", offline=finding.message, model=model)
                reviewed.append(
                    replace(
                        finding, severity="hint", message=message, confidence=_CLEARED_CONFIDENCE
                    )
                )
            else:
                reviewed.append(finding)
        return [*reviewed, *own.values()]

    def leading(self, finding: Finding) -> tuple[Line, ...]:
        """The one or two lines that a rule's finding is about."""
        places = finding.locations[: 1 if finding.kind == "expired" else 2]
        return tuple(line for span in places for line in self._memory.within(span)[:1])

    def _confirming(self, finding: Finding, lines: Sequence[Line]) -> Line | None:
        """The line that a model blames on the rule's own grounds, if any.

        Other grounds make another finding, which a dismissal of the rule's must not hide.
        """
        for charge in (self.standing[line].charge for line in lines if line in self.standing):
            shared = (x.span.overlaps(span) for x in charge.evidence for span in finding.locations)
            if any(shared) or charge.kind == finding.kind == "expired":
                return charge.stale
        return None

    def _finding(self, verdict: Verdict) -> Finding:
        charge, stale = verdict.charge, verdict.charge.stale
        shown = self._memory.shown(stale)
        text = " ".join(plain(shown).split()).lstrip("-*+#> ")
        text = text[:_QUOTED] + "…" * (len(text) > _QUOTED)
        return Finding(
            # From the masked line, since a digest would give a short PIN away.
            finding_id("audit", stale.span.path, *map(self._memory.shown, stale.ancestry())),
            charge.kind,
            "warning",
            Message(f"audit.{charge.kind}", text=text, model=verdict.model, reason=charge.reason),
            tuple(line.span for line in (stale, *charge.evidence)),
            _CONFIDENCE,
        )


def _merged(verdicts: list[Verdict]) -> Verdict:
    """Of several packets' charges against one line, that with the newest evidence leads."""

    def newest(verdict: Verdict) -> str:
        return max((line.passage.date or "" for line in verdict.charge.evidence), default="")

    ranked = sorted(verdicts, key=newest, reverse=True)
    in_turn = zip_longest(*(verdict.charge.evidence for verdict in ranked))
    evidence = list(dict.fromkeys(line for lines in in_turn for line in lines if line))
    evidence = evidence[: _MOST_LOCATIONS - 1]
    if ranked[0].charge.kind == "superseded":
        # A record says when it changed. Another belief may be stale itself.
        evidence.sort(key=lambda line: line.is_belief)
    return Verdict(ranked[0].model, replace(ranked[0].charge, evidence=tuple(evidence)))
