"""`bench.turns`: what the agent said, what it had then, and the line behind it."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from memlens_core.audit import turn_reading
from memlens_core.audit.turn_reading import CausePacket, TurnsPacket
from memlens_core.edits.anchor import Anchor
from memlens_core.edits.proposal import Proposal
from memlens_core.edits.staging import indexed_bytes
from memlens_core.hosts.conversations import Exchange
from memlens_core.model import LoadedFile, MemlensError, Message, Span
from memlens_core.replay.old_conversations import still_said
from memlens_core.replay.outcome import Replay
from memlens_core.search.channels import rank
from memlens_core.search.keyword import keywords_of, query_terms
from memlens_core.storage.store import TurnMark
from memlens_core.text import content_terms
from memlens_core.turns.archive import Listed, Turn
from memlens_core.turns.causes import Blame, Case, Clue, by_likeness
from memlens_core.turns.context import TurnContext, place
from memlens_core.turns.orders import to_remember
from memlens_core.turns.trace import (
    Trace,
    narrowed,
    sentences,
    trace_pasted,
    trace_turn,
)
from memlens_core.workbench.cures import cure
from memlens_core.workbench.parts import Group, retry_on_corrupt_index

_LEADING_UP = 3
_QUESTION = 500
_NEAR, _REQUESTS, _SEARCHED = 10, 6, 1000


@dataclass(frozen=True, slots=True)
class Traced:
    trace: Trace
    sentences: Sequence[str]
    """Of the whole answer."""
    blame: Blame
    turn: Turn | None = None
    had: TurnContext | None = None
    """Neither is known for a pasted answer."""
    remedy: Message | None = None
    proposal: Proposal | None = None
    """The remedy's edits, if it has any."""


class Turns(Group):
    _opened: tuple[Turn, Exchange] | None = None
    _read: tuple[str, str, Blame] | None = None
    """The turn that a model last read, and the version of memory that it saw."""

    def recent(self, query: str = "", limit: int = 200, *, corrected: bool = False) -> Listed:
        return self._parts.archive.recent(query, limit, corrected=corrected)

    @retry_on_corrupt_index
    def trace(self, turn_id: str, words: str = "") -> Traced:
        """A recorded turn, or those of its sentences that hold the words."""
        parts, case = self._parts, self._case(turn_id)
        turn = case.turn
        trace = trace_turn(parts.index, parts.vectors, narrowed(turn.deeds, words), turn, case.had)
        blame = (None if words else self._found(case)) or by_likeness(trace)
        remedy, edits = cure(parts, blame)
        proposal = Proposal(question=turn.question[:_QUESTION]).joined(edits) if edits else None
        about = sentences(turn.deeds), blame, turn, case.had
        return Traced(_cleared(trace, blame), *about, remedy, proposal)

    @retry_on_corrupt_index
    def trace_pasted(self, answer: str, words: str = "") -> Traced:
        if not answer.strip():
            raise MemlensError("turns.no_answer")
        parts = self._parts
        loaded = parts.host.always_loaded(parts.index)
        parts.learn_secrets([answer])
        trace = trace_pasted(parts.index, parts.vectors, narrowed(answer, words), loaded)
        blame = by_likeness(trace)
        return Traced(
            _cleared(trace, blame), sentences(answer), blame, remedy=cure(parts, blame)[0]
        )

    @retry_on_corrupt_index
    def cause_packet(self, turn_id: str) -> CausePacket:
        """What a model would be sent: the turn, and the lines that could explain it."""
        parts, case = self._parts, self._case(turn_id)
        turn, index, past = case.turn, parts.index, parts.past()
        said = [t[:_QUESTION] for t in (turn.reply, turn.question, turn.deeds) if t.strip()]
        near = [hit.passage for t in said for hit in rank(index, parts.vectors, t).fused[:_NEAR]]
        weights = (keywords_of(index).weights(query_terms(text)) for text in said)
        gone = (line for own in weights for line in parts.gone.matching(past, own, 0)[:_NEAR])
        had = sorted(case.lines_had(), key=lambda clue: all(p.span != clue.span for p in near))
        others = [*self._requests(turn, said), *case.missed(near), *map(Clue.of_removed, gone)]
        clues = list(dict.fromkeys([*had[:_NEAR], *others, *had]))
        size = parts.settings.packet_tokens
        return turn_reading.cause_packet(case, clues, parts.secrets.mask, size)

    def read_cause(self, packet: CausePacket, cancel: threading.Event | None = None) -> None:
        """Send it to the user's model. `trace` then gives that reading, until memory changes."""
        model, version = self._parts.auditor.model, self._parts.index.version
        blame = turn_reading.cause(packet, model.send(packet.text, cancel), model.name)
        self._read = packet.case.turn.id, version, blame

    def unread(self, query: str = "", limit: int = 200) -> list[TurnsPacket]:
        """The recent turns that no model has read for corrections."""
        parts, marks = self._parts, self._parts.archive.marks()
        turns = [t for t in self.recent(query, limit).turns if t.reply and t.id not in marks]
        parts.with_retry(parts.past)  # a secret may have lost its label since
        return turn_reading.turn_packets(turns, parts.secrets.mask, parts.settings.packet_tokens)

    def mark(self, packet: TurnsPacket, cancel: threading.Event | None = None) -> None:
        """Send it to the user's model, and keep which turns were corrected."""
        reply = self._parts.auditor.model.send(packet.text, cancel)
        marks = turn_reading.corrected(packet, reply).items()
        self._parts.store.turn_marks.put(*(TurnMark(*mark) for mark in marks))
        self._opened = None

    def _case(self, turn_id: str) -> Case:
        opened, parts = self._opened, self._parts
        if not opened or opened[0].id != turn_id:
            opened = self._opened = parts.archive.whole(turn_id)
        turn, exchange = opened
        had = place(parts.index, exchange.context(), lambda: self._loaded_at(turn))
        texts = ("\n".join(line.text for line in piece.lines) for piece in had.pieces)
        parts.learn_secrets(texts)  # some have been deleted since
        ever = [seen for own in exchange.thread() for seen in own.seen][::-1]
        return Case(parts.index, parts.host, turn, had, lambda: place(parts.index, ever, tuple))

    def _found(self, case: Case) -> Blame | None:
        """What is certain comes before a model's reading."""
        parts, turn = self._parts, case.turn
        if (words := to_remember(turn.question)) and parts.archive.is_unsaved(
            parts.index, turn, words
        ):
            return case.blame(Clue.of_request(turn, words), ignored=False)
        blame = case.broken_rule(lambda: parts.gone.lines(parts.past()))
        read = (
            self._read[2]
            if self._read and self._read[:2] == (turn.id, parts.index.version)
            else None
        )
        return read if read and not (blame and blame.cause != "unknown") else blame

    def _requests(self, turn: Turn, said: Sequence[str]) -> list[Clue]:
        """The owner's messages up to this one that share its words, and that nothing saved."""
        parts, wanted = self._parts, set(content_terms(" ".join(said)))
        earlier = [t for t in self.recent(limit=_SEARCHED).turns if t.at <= turn.at]
        shared = {
            t: len(wanted.intersection(content_terms(t.question[:_QUESTION]))) for t in earlier
        }
        best = sorted(filter(shared.__getitem__, shared), key=lambda t: -shared[t])[:_REQUESTS]
        unsaved = (
            t for t in best if parts.archive.is_unsaved(parts.index, t, t.question[:_QUESTION])
        )
        return [Clue.of_request(t, t.question) for t in unsaved]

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
        return self._parts.archive.writing(file, span.source.split("\n"))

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


def _cleared(trace: Trace, blame: Blame) -> Trace:
    """Where the cause is another, a line that is like the answer is not its source."""
    if blame.cause == "memory" or not blame.clue:
        return replace(trace, verdict=blame.verdict)
    return Trace(tuple(replace(s, likely=False) for s in trace.sources), blame.verdict, trace.terms)
