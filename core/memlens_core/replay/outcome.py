"""Did the edit work? The same query and checks, before and after."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from memlens_core.edits.change import Change, FileChange
from memlens_core.edits.proposal import LineKey, Proposal, ProposedEdit
from memlens_core.model import CONFLICTS, ContextPack, Finding, Message, Passage, Prompt, Span
from memlens_core.replay.copies import Copy
from memlens_core.search.old_words.retraction import Because, Retraction
from memlens_core.search.prompt.difference import Difference, differences

Outcome = Literal["unreached", "survives", "fixed", "words_gone"]


@dataclass(frozen=True, slots=True)
class ReplayOptions:
    session: str | None = None
    budget: int | None = None
    thorough: bool = False
    """Compare the findings and the plan too."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    options: ReplayOptions
    pack: ContextPack
    prompt: Prompt
    findings: Sequence[Finding] = ()
    plan: Message | None = None


@dataclass(frozen=True, slots=True)
class Verdict:
    message: Message
    tone: Literal["good", "warn"]


@dataclass(frozen=True, slots=True)
class Replay:
    """One fix: an edit, and any edits of its copies that followed."""

    change: Change
    before: Snapshot
    after: Snapshot
    retractions: tuple[Retraction, ...] = ()
    """What the first edit took back."""
    because: Because = "changed"
    copies: tuple[Copy, ...] = ()
    related: tuple[Passage, ...] = ()
    """Beliefs that have none of the old words, and may be worth a look."""
    settled: frozenset[LineKey] = frozenset()
    """The lines that the fix wrote, and those that the user has ruled out."""
    cleared: tuple[Finding, ...] = ()
    undone: bool = False
    unreached: Message | None = None
    """Why the agent will not see the change."""
    named: tuple[ProposedEdit, ...] = ()
    """The lines that a model read as wrong, and that still stand."""
    read: frozenset[int] = frozenset()
    """The beliefs that a model read."""
    is_read: bool = False
    """Whether those are all that there are, besides the lines that the fix wrote."""
    is_confirmed: bool = False
    """The real agent's answer has changed, and the user says that it is right."""
    unread_files: tuple[str, ...] = ()

    @property
    def standing(self) -> list[Span]:
        """The lines that keep the old words, or the old fact, in force."""
        copies = (copy.span for copy in self.copies if not copy.is_history(self.because))
        named = (
            e.span for e in self.named if e.passage.role == "belief" or self.because == "wrong"
        )
        return list(dict.fromkeys((*copies, *named)))

    @property
    def outcome(self) -> Outcome:
        if self.unreached:
            return "unreached"
        if self.standing:
            return "survives"
        return "fixed" if self.is_read or self.is_confirmed else "words_gone"

    @property
    def ticked(self) -> list[Copy]:
        return [copy for copy in self.copies if copy.is_ticked(self.because)]

    @property
    def remains(self) -> list[Copy]:
        """The copies that put the old statement in the prompt."""
        spans = [line.span for line in self.after.prompt.lines if line.span]
        return [copy for copy in self.copies if any(map(copy.span.overlaps, spans))]

    @property
    def differences(self) -> list[Difference]:
        return list(differences(self.before.prompt, self.after.prompt))

    @property
    def raised(self) -> list[Finding]:
        return _without(self.after.findings, self.before.findings)

    @property
    def verdict(self) -> Verdict:
        """The outcome in words, which say what was checked and no more."""
        if self.unreached:
            return Verdict(Message("replay.verdict_unreached", cause=self.unreached), "warn")
        if self.undone:
            return _verdict("undone", "good")
        if self.standing:
            return _verdict("survives", "warn", self.standing)
        if self._is_disputed():
            return _verdict("raised", "warn")
        if self.outcome == "fixed":
            verdict = _verdict("confirmed" if self.is_confirmed else "fixed", "good")
        elif self.retractions:
            verdict = _verdict("gone", "good")
        else:
            changed = self.before.prompt.whole != self.after.prompt.whole
            return _verdict("added" if changed else "saved", "good")
        if history := [copy.span for copy in self.remains or self.copies]:
            code = "replay.history_recalled" if self.remains else "replay.history_elsewhere"
            beside = Message(code, count=len(history), first=history[0])
            verdict = Verdict(Message("replay.both", one=verdict.message, other=beside), "good")
        if self.unread_files:
            unread = Message("replay.unread", paths=list(self.unread_files))
            return Verdict(Message("replay.both", one=verdict.message, other=unread), "warn")
        return verdict

    def flipped(self) -> Replay:
        return replace(self, because="wrong" if self.because == "changed" else "changed")

    def reviewed(self, proposal: Proposal) -> Replay:
        """With what a model has read, and less the lines that the user has ruled out."""
        settled = self.settled | proposal.ruled_out
        return replace(
            self,
            copies=tuple(copy for copy in self.copies if copy.line not in settled),
            related=tuple(p for p in self.related if (p.span.path, p.text) not in settled),
            named=tuple(e for e in proposal.edits if e.model and not (e.adds or e.finding)),
            read=proposal.read,
            settled=settled,
        )

    def _is_disputed(self) -> bool:
        written = [hunk.span for hunk in self.change.hunks if hunk.new]
        conflicts = (f for f in self.after.findings if f.kind in CONFLICTS)
        stands = any(_touches(finding, written) for finding in conflicts)
        return stands or any(finding.severity == "error" for finding in self.raised)


def cleared_by(change: Change, before: Snapshot, after: Snapshot) -> list[Finding]:
    """A finding can also go because others took its place, so one of its own lines must change."""
    hunks = (hunk for hunk in change.hunks if hunk.old)
    was = [Span(h.span.path, h.old_line, h.old_line + len(h.old) - 1) for h in hunks]
    return [found for found in _without(before.findings, after.findings) if _touches(found, was)]


def followed_by(first: Change, then: Change) -> Change:
    """With one diff for a file that nothing else has changed in between."""
    files = list(first.files)
    for file in then.files:
        at = next(
            (i for i, f in enumerate(files) if (f.path, f.after) == (file.path, file.before)), None
        )
        if at is None:
            files.append(file)
        else:
            files[at] = FileChange(file.path, files[at].before, file.after)
    return Change(tuple(files), first.warnings + then.warnings)


def _verdict(name: str, tone: Literal["good", "warn"], spans: Sequence[Span] = ()) -> Verdict:
    first = spans[0] if spans else None
    return Verdict(Message(f"replay.verdict_{name}", count=len(spans), first=first), tone)


def _touches(finding: Finding, spans: Sequence[Span]) -> bool:
    return any(place.overlaps(span) for place in finding.locations for span in spans)


def _without(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    known = {finding.id for finding in others}
    return [finding for finding in findings if finding.id not in known]
