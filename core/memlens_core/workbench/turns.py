"""`bench.turns`: what the agent said, what it had then, and the line behind it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.staging import indexed_bytes
from memlens_core.hosts.conversations import Exchange
from memlens_core.model import LoadedFile, MemlensError, Message, Span
from memlens_core.replay.old_conversations import still_said
from memlens_core.replay.outcome import Replay
from memlens_core.text.secrets import secret_values
from memlens_core.turns.archive import Archive, Listed, Turn
from memlens_core.turns.context import TurnContext, place
from memlens_core.turns.trace import (
    Trace,
    narrowed,
    sentences,
    trace_pasted,
    trace_turn,
)
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

_LEADING_UP = 3


@dataclass(frozen=True, slots=True)
class Traced:
    trace: Trace
    sentences: Sequence[str]
    """Of the whole answer."""
    turn: Turn | None = None
    had: TurnContext | None = None
    """Neither is known for a pasted answer."""


class Turns(Group):
    _opened: tuple[Turn, Exchange] | None = None

    @cached_property
    def _archive(self) -> Archive:
        return Archive(self._parts.host.conversations, self._learn)

    def recent(self, query: str = "", limit: int = 200, *, corrected: bool = False) -> Listed:
        return self._archive.recent(query, limit, corrected=corrected)

    def _learn(self, texts: Iterable[str]) -> None:
        """A secret that the owner gave with its label may come back without it."""
        self._parts.secrets.learn(secret_values(*texts))

    @retry_on_corrupt_index
    def trace(self, turn_id: str, words: str = "") -> Traced:
        """A recorded answer, or those of its sentences that hold the words."""
        opened = self._opened
        if not opened or opened[0].id != turn_id:
            opened = self._opened = self._archive.whole(turn_id)
        parts, (turn, exchange) = self._parts, opened
        had = place(parts.index, exchange.context(), lambda: self._loaded_at(turn))
        texts = ("\n".join(line.text for line in piece.lines) for piece in had.pieces)
        self._learn(texts)  # some have been deleted since
        answer = narrowed(turn.answer, words)
        trace = trace_turn(parts.index, parts.vectors, answer, turn, had)
        return Traced(trace, sentences(turn.answer), turn, had)

    @retry_on_corrupt_index
    def trace_pasted(self, answer: str, words: str = "") -> Traced:
        if not answer.strip():
            raise MemlensError("turns.no_answer")
        parts = self._parts
        loaded = parts.host.always_loaded(parts.index)
        self._learn([answer])
        trace = trace_pasted(parts.index, parts.vectors, narrowed(answer, words), loaded)
        return Traced(trace, sentences(answer))

    def old_conversations(self, replay: Replay) -> list[tuple[str, Message]]:
        """What a fix took back, as old conversations still say it, and how to forget each."""
        host, found = self._parts.host, dict[str, tuple[str, Message]]()
        for retraction in replay.retractions:
            for chunk in host.transcripts(retraction.old.text):
                if said := still_said(retraction, chunk.text):
                    advice = Message("turns.lingers", command=host.forgetting(chunk))
                    found.setdefault(chunk.span.path, (said, advice))
        return list(found.values())

    @retry_on_corrupt_index
    def author(self, span: Span) -> list[Turn]:
        """The turn that wrote the lines, then the few before it. Empty if no transcript says."""
        parts = self._parts
        found = self._writing(span)
        if not found and (note := parts.host.origin(parts.index, span)):
            found = self._writing(note) if parts.index.data(note.path) else []
        return found[: 1 + _LEADING_UP]

    def _writing(self, span: Span) -> list[Turn]:
        if not isinstance(span, Anchor):
            data = indexed_bytes(self._parts.index, span.path)
            span = Anchor(span.path, span.line, span.end_line, data)
        if not span.source.strip():
            raise MemlensError("turns.no_line", at=span)
        file = self._parts.workspace.resolve(span.path)
        return self._archive.writing(file, span.source.split("\n"))

    def _loaded_at(self, turn: Turn) -> tuple[LoadedFile, ...]:
        """Each file as it was before the first change that is known to have come later."""
        parts, then = self._parts, turn.at.timestamp()
        paths = {file.path for file in parts.host.always_loaded(parts.index)}
        changed = {path for path in paths if self._modified(path) > then}
        revisions = parts.timeline.past().revisions if changed else []
        later = sorted((r for r in revisions if r.time > then), key=lambda r: (-r.time, -r.order))
        old = {f.path: f.before for r in later for f in r.files if f.path in changed and f.before}
        with parts.index.dry_run(old):
            return parts.host.always_loaded(parts.index)

    def _modified(self, path: str) -> float:
        try:
            return self._parts.workspace.resolve(path).stat().st_mtime
        except OSError:
            return 0
