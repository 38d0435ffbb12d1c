"""Why a turn went wrong. Code claims only what is mechanical, and a model reads the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from memlens_core.history.removed_line import RemovedLine
from memlens_core.hosts import Host
from memlens_core.index import Index
from memlens_core.model import Message, Passage, Span
from memlens_core.sources.rule_files import scope
from memlens_core.text import one_line
from memlens_core.turns.archive import Turn
from memlens_core.turns.context import TurnContext
from memlens_core.turns.orders import forbids, named_by
from memlens_core.turns.trace import Trace, had_sources

Cause = Literal["memory", "ignored", "not_loaded", "lost", "never_saved", "unknown"]
Where = Literal["had", "missed", "removed", "asked"]
_CAUSES: dict[Where, Cause] = {"missed": "not_loaded", "removed": "lost", "asked": "never_saved"}
_MOST_RIVALS = 5
_REPEATED = 0.5
"""The share of their words, by weight, that a line and a sentence have in common."""


@dataclass(frozen=True, slots=True)
class Clue:
    """A line that the agent had or missed, one that was removed, or what the owner asked."""

    where: Where
    text: str
    span: Span | None = None
    """Where it stands today."""
    path: str = ""
    date: str = ""
    """Of the removal or the request."""
    removed: RemovedLine | None = None

    @classmethod
    def of(cls, where: Where, passage: Passage, *, gone: bool = False) -> Clue:
        return cls(where, passage.text, None if gone else passage.span, passage.span.path)

    @classmethod
    def of_removed(cls, line: RemovedLine) -> Clue:
        text = line.passage.text if line.passage else line.line.text
        return cls("removed", text, None, line.line.path, line.change.at[:10], line)

    @classmethod
    def of_request(cls, turn: Turn, words: str) -> Clue:
        return cls("asked", words, date=f"{turn.at.astimezone():%Y-%m-%d}")


@dataclass(frozen=True, slots=True)
class Blame:
    cause: Cause
    verdict: Message
    clue: Clue | None = None
    rivals: tuple[Clue, ...] = ()
    """The lines that it had which pull against an ignored rule."""
    model: str = ""
    """The one that read the turn, if any did."""


@dataclass(frozen=True)
class Case:
    """One turn, with all that is known of it."""

    index: Index
    host: Host
    turn: Turn
    had: TurnContext
    forgotten: Callable[[], TurnContext]
    """All that it had at any time in the conversation."""

    def lines_had(self) -> list[Clue]:
        sources = had_sources(self.index, self.had)
        return [Clue.of("had", s.hit.passage, gone=s.gone) for s in sources]

    def missed(self, passages: Iterable[Passage]) -> list[Clue]:
        """One that always loads today is left out, since it was written after the turn."""
        loaded = (line.span for file in self.host.always_loaded(self.index) for line in file.lines)
        held = self.had.spans.union(loaded)
        texts = {clue.text for clue in self.lines_had()}
        return [
            Clue.of("missed", p)
            for p in dict.fromkeys(passages)
            if Span.at(p.span.path, p.span.line) not in held and p.text not in texts
            if not p.superseded and p.role != "quote"
        ]

    def blame(self, clue: Clue, *, ignored: bool, rivals: Sequence[Clue] = ()) -> Blame:
        cause = _CAUSES.get(clue.where) or ("ignored" if ignored else "memory")
        at = clue.span or clue.path or Message("turns.old_talk")
        why = self._why_missed(clue.span) if clue.span and cause == "not_loaded" else ""
        verdict = Message(f"turns.cause_{cause}", at=at, date=clue.date, why=why)
        return Blame(
            cause, verdict, clue, tuple(rivals[:_MOST_RIVALS]) if cause == "ignored" else ()
        )

    def broken_rule(self, removed: Callable[[], Iterable[RemovedLine]]) -> Blame | None:
        """A command was run that a line forbids, word for word."""
        commands = [call.text for call in self.turn.calls if call.is_shell]
        had, doubt = self.lines_had(), None

        def others() -> Iterable[Clue]:
            passages = (p for d in self.index.documents().values() for p in d.passages)
            rules = (p for p in passages if p.role == "belief" and "`" in p.text)
            yield from self.missed(p for p in rules if forbids(p.text, commands))
            gone = (line for line in removed() if forbids(line.line.text, commands))
            yield from (Clue.of_removed(line) for line in gone if not line.became)

        for clues in (lambda: had, others) if commands else ():
            for clue in clues():
                words, when = forbids(clue.text, commands) or ("", "")
                if when == "always" and words not in self.turn.question:
                    rivals = [
                        c for c in had if words in one_line(c.text) and not named_by(c.text, words)
                    ]
                    return self.blame(clue, ignored=True, rivals=rivals)
                if when and clue.where == "had":
                    doubt = doubt or _doubt(clue, words)
            if doubt:
                return doubt
        return None

    def _why_missed(self, span: Span) -> Message:
        if Span.at(span.path, span.line) in self.forgotten().spans:
            return Message("turns.why_compacted")
        for finding in self.host.findings(self.index):
            if finding.kind == "truncated" and any(map(span.overlaps, finding.locations)):
                return finding.message
        readers = self.host.readers(self.index, span.path)
        if readers and self.host.label not in readers:
            return Message("turns.why_others", agents=list(readers))
        if readers:
            _, _, globs = scope(self.index.text(span.path)) or (0, "", [])
            return Message("turns.why_scoped", globs=globs or [span.path.rpartition("/")[0] + "/"])
        return Message("turns.why_unsearched" if self.host.searches else "turns.why_unread")


def by_likeness(trace: Trace) -> Blame:
    """Memory is named only if the turn repeats the likeliest line, which does not forbid it."""
    best = trace.sources[0] if trace.sources else None
    if not (best and best.likely):
        return Blame("unknown", trace.verdict)
    clue = Clue.of("had", best.hit.passage, gone=best.gone)
    if words := named_by(clue.text, best.sentence):
        return _doubt(clue, words)
    is_repeated = best.hit.channels.get("keyword", 0) >= _REPEATED
    return Blame("memory", trace.verdict, clue) if is_repeated else Blame("unknown", trace.verdict)


def _doubt(rule: Clue, words: str) -> Blame:
    return Blame(
        "unknown", Message("turns.may_break", at=rule.span or rule.path, words=words), rule
    )
