"""What models have said, kept in the store until a line that it rests on changes."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.audit.replies import KINDS, StaleBelief
from memlens_core.model import Finding, Message, Severity, finding_id
from memlens_core.storage.store import AuditFinding, now
from memlens_core.text import one_line

COMPATIBLE = "compatible"
"""The kind of a stored row in which a model found no conflict between two lines."""
_MOST_LOCATIONS = 6
_CONFIDENCE = 0.9
_CLEARED_CONFIDENCE = 0.05
_QUOTED = 70


def row_of(model: str, report: StaleBelief) -> AuditFinding:
    cited = json.dumps([(line.span.path, line.key) for line in (report.stale, *report.evidence)])
    return AuditFinding(None, now(), model, report.kind, cited, report.reason, report.fix)


@dataclass(frozen=True, slots=True)
class ModelReport:
    model: str
    report: StaleBelief


class StoredFindings:
    """The stored rows, held against the memory as it is now."""

    def __init__(self, memory: Memory, rows: Iterable[AuditFinding]) -> None:
        self._memory = memory
        self.lapsed: dict[int | None, CitedLine] = {}
        """By row, the beliefs that are as they were, while their evidence has changed."""
        self.cleared: dict[frozenset[CitedLine], str] = {}
        """Each pair, with the model that found no conflict in it."""
        reported: defaultdict[CitedLine, list[ModelReport]] = defaultdict(list)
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
                report = StaleBelief(stale, evidence, row.kind, row.reason, row.fix)
                reported[stale].append(ModelReport(row.model, report))
        self.standing: dict[CitedLine, ModelReport] = {}
        for stale, reports in reported.items():
            merged = _merged(reports)
            if not self._is_mirrored(merged.report):
                self.standing[stale] = merged

    def _is_mirrored(self, report: StaleBelief) -> bool:
        """Two packets may each blame the other side of one contradiction."""
        rivals = (self.standing[line].report for line in report.evidence if line in self.standing)
        return any(report.stale in rival.evidence for rival in rivals)

    def review(self, found: Sequence[Finding]) -> list[Finding]:
        """A rule's finding that a model made too becomes one with it, under the rule's id."""
        own = {stale: self._finding(reported) for stale, reported in self.standing.items()}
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

    def leading(self, finding: Finding) -> tuple[CitedLine, ...]:
        """The one or two lines that a rule's finding is about."""
        places = finding.locations[: 1 if finding.kind == "expired" else 2]
        return tuple(line for span in places for line in self._memory.within(span)[:1])

    def _confirming(self, finding: Finding, lines: Sequence[CitedLine]) -> CitedLine | None:
        """The line that a model blames on the rule's own grounds, if any.

        Other grounds make another finding, which a dismissal of the rule's must not hide.
        """
        for report in (self.standing[line].report for line in lines if line in self.standing):
            shared = (x.span.overlaps(span) for x in report.evidence for span in finding.locations)
            if any(shared) or report.kind == finding.kind == "expired":
                return report.stale
        return None

    def _finding(self, reported: ModelReport) -> Finding:
        report, stale = reported.report, reported.report.stale
        shown = self._memory.shown(stale)
        text = one_line(shown).lstrip("-*+#> ")
        text = text[:_QUOTED] + "…" * (len(text) > _QUOTED)
        return Finding(
            # From the masked line, since a digest would give a short PIN away.
            finding_id("audit", stale.span.path, *map(self._memory.shown, stale.ancestry())),
            report.kind,
            "warning",
            Message(f"audit.{report.kind}", text=text, model=reported.model, reason=report.reason),
            tuple(line.span for line in (stale, *report.evidence)),
            _CONFIDENCE,
        )


def _merged(reports: list[ModelReport]) -> ModelReport:
    """Of several packets' reports on one line, that with the newest evidence leads."""

    def newest(reported: ModelReport) -> str:
        return max((line.passage.date or "" for line in reported.report.evidence), default="")

    ranked = sorted(reports, key=newest, reverse=True)
    in_turn = zip_longest(*(reported.report.evidence for reported in ranked))
    evidence = list(dict.fromkeys(line for lines in in_turn for line in lines if line))
    evidence = evidence[: _MOST_LOCATIONS - 1]
    if ranked[0].report.kind == "superseded":
        # A record says when it changed. Another belief may be stale itself.
        evidence.sort(key=lambda line: line.is_belief)
    return ModelReport(ranked[0].model, replace(ranked[0].report, evidence=tuple(evidence)))
