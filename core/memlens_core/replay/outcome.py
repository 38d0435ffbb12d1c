"""Did the edit work? The same query and checks, before and after."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from memlens_core.edits.change import Change, FileChange
from memlens_core.model import ContextPack, Finding, Message, Passage, Prompt, Span
from memlens_core.replay.copies import Copy, LineKey
from memlens_core.search.old_words.retraction import Because, Retraction
from memlens_core.search.prompt.difference import Difference, differences

_CONFLICTS = ("contradiction", "superseded")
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

    @property
    def outcome(self) -> Outcome:
        if self.unreached:
            return "unreached"
        standing = any(not copy.is_history(self.because) for copy in self.copies)
        return "survives" if standing else "words_gone"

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
        """`Fixed` is a promise: no belief says the old thing, and nor does the prompt."""
        if self.unreached:
            return Verdict(Message("replay.verdict_unreached", cause=self.unreached), "warn")
        if self.undone:
            return _verdict("undone", "good")
        history = [copy for copy in self.copies if copy.is_history(self.because)]
        standing = [copy for copy in self.copies if not copy.is_history(self.because)]
        if standing:
            return _verdict("survives", "warn", standing)
        if self._is_disputed():
            return _verdict("raised", "warn")
        if history:
            recalled = self.remains
            return _verdict(
                "history_recalled" if recalled else "history", "good", recalled or history
            )
        changed = self.before.prompt.whole != self.after.prompt.whole
        if not self.retractions:
            return _verdict("added" if changed else "saved", "good")
        if not self.before.pack.query:
            return _verdict("gone", "good")
        return _verdict("fixed" if changed else "same", "good")

    def flipped(self) -> Replay:
        return replace(self, because="wrong" if self.because == "changed" else "changed")

    def without(self, copy: Copy) -> Replay:
        """The user says that it is another matter."""
        kept = tuple(other for other in self.copies if other != copy)
        return replace(self, copies=kept, settled=self.settled | {copy.line})

    def _is_disputed(self) -> bool:
        written = [hunk.span for hunk in self.change.hunks if hunk.new]
        conflicts = (f for f in self.after.findings if f.kind in _CONFLICTS)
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


def _verdict(name: str, tone: Literal["good", "warn"], copies: Sequence[Copy] = ()) -> Verdict:
    first = copies[0].span if copies else None
    return Verdict(Message(f"replay.verdict_{name}", count=len(copies), first=first), tone)


def _touches(finding: Finding, spans: Sequence[Span]) -> bool:
    return any(place.overlaps(span) for place in finding.locations for span in spans)


def _without(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    known = {finding.id for finding in others}
    return [finding for finding in findings if finding.id not in known]
