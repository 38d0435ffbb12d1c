"""Did the edit work? The same query and checks, before and after."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from memlens_core.model import ContextPack, Finding, Hit, Message, Prompt, Span
from memlens_core.repair.change import Change

_COMPARED_HITS = 10


class Plan(Protocol):
    @property
    def summary(self) -> Message: ...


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
    plan: Plan | None = None


@dataclass(frozen=True, slots=True)
class Copy:
    """A place that still says the old thing."""

    span: Span
    source: str
    suggestion: str | None
    """The source with the same correction made, where that is obvious."""
    seen: bytes = field(repr=False, compare=False)
    """Its file, as it was when the copy was found."""


@dataclass(frozen=True, slots=True)
class Replay:
    change: Change
    before: Snapshot
    after: Snapshot
    copies: tuple[Copy, ...]
    undone: bool = False
    """The change took an edit back, so nobody is hunting for copies of what it removed."""

    @property
    def gained(self) -> list[Hit]:
        return _only_in(self.after.pack, self.before.pack)

    @property
    def lost(self) -> list[Hit]:
        return _only_in(self.before.pack, self.after.pack)

    @property
    def cleared(self) -> list[Finding]:
        return _without(self.before.findings, self.after.findings)

    @property
    def raised(self) -> list[Finding]:
        return _without(self.after.findings, self.before.findings)


def combined(replays: Sequence[Replay]) -> Replay:
    """Several edits in a row, from before the first to after the last."""
    files = tuple(file for replay in replays for file in replay.change.files)
    return replace(replays[-1], change=Change(files), before=replays[0].before)


def _only_in(pack: ContextPack, other: ContextPack) -> list[Hit]:
    known = {(hit.span.path, hit.passage.text) for hit in other.fused_chunks}
    best = pack.fused_chunks[:_COMPARED_HITS]
    return [hit for hit in best if (hit.span.path, hit.passage.text) not in known]


def _without(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    known = {finding.id for finding in others}
    return [finding for finding in findings if finding.id not in known]
