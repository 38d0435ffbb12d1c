"""Find turns in the agent's conversations: the recent ones, one by its id, or a line's author."""

from __future__ import annotations

import datetime
import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from memlens_core.history.present import Present
from memlens_core.hosts.conversations import Call, Conversation, Exchange
from memlens_core.hosts.places import real
from memlens_core.index import Index
from memlens_core.model import MemlensError, Message
from memlens_core.storage.store import Store
from memlens_core.text import fold, one_line
from memlens_core.turns.complaints import is_complaint
from memlens_core.turns.orders import may_have_saved, to_remember

_CONVERSATION_DIGITS, _TURN_DIGITS = 4, 8
_CALL = 300
_SAME_FACT = 0.6
"""The share of a request's words that a line of memory must have."""


@dataclass(frozen=True)
class Turn:
    id: str
    at: datetime.datetime
    question: str
    answer: str
    conversation: str
    correction: str = ""
    """The owner's next message, if it reads as one. Inferred."""
    reply: str = ""
    """The owner's next message, whatever it says."""
    calls: tuple[Call, ...] = ()
    """In a list of turns, Claude Code's hold only its commands."""

    @property
    def deeds(self) -> str:
        """The answer, after each tool call on a line of its own."""
        return "\n".join(
            [*(one_line(str(call))[:_CALL] for call in self.calls), self.answer]
        ).strip()


@dataclass(frozen=True, slots=True)
class Listed:
    turns: Sequence[Turn] = ()
    more: bool = False
    """Whether the limit may have left older ones out."""
    problems: Sequence[Message] = ()


@dataclass(eq=False)
class _Entry:
    conversation: str
    exchange: Exchange
    following: Exchange | None = None

    @cached_property
    def folded(self) -> str:
        return fold(f"{self.exchange.question}\n{self.turn.deeds}")

    @cached_property
    def turn(self) -> Turn:
        own, then = self.exchange, self.following
        corrected = then and is_complaint(own.answer, then.question, then.answer)
        correction = then.question if then and corrected else ""
        name = _prefix(self.conversation) + _digest(own.key)[:_TURN_DIGITS]
        said = name, own.at, own.question, own.answer, self.conversation
        return Turn(*said, correction, then.question if then else "", tuple(own.calls))

    @cached_property
    def request(self) -> str:
        return to_remember(self.exchange.question)


@dataclass
class Archive:
    """A conversation is read when it is first needed, and kept in memory only."""

    conversations: Callable[[], Iterable[Conversation]]
    on_read: Callable[[Iterable[str]], None]
    """It is given all that was said in each conversation that is read."""
    store: Store
    _read: dict[str, tuple[object, list[_Entry]]] = field(default_factory=dict)
    _saved: dict[object, bool] = field(default_factory=dict)
    _reading: threading.Lock = field(default_factory=threading.Lock)

    def recent(self, query: str, limit: int, *, corrected: bool = False) -> Listed:
        """Newest first: those that hold every word of the query."""
        words, problems = fold(query).split(), list[Message]()
        found, marks = dict[object, Turn](), self.marks()
        for conversation in self._newest_first():
            later = sum(turn.at.timestamp() > conversation.changed for turn in found.values())
            if later > limit:
                break
            for entry in self._entries(conversation, problems):
                own = entry.exchange
                if (own.said or own.calls) and all(word in entry.folded for word in words):
                    turn = _marked(entry.turn, marks)
                    if turn.correction or not corrected:
                        found.setdefault((own.at, own.question), turn)  # a fork repeats its past
        newest = sorted(found.values(), key=lambda turn: turn.at)[::-1]
        return Listed(newest[:limit], len(newest) > limit, problems)

    def marks(self) -> dict[str, bool]:
        """Of the turns that a model has read, whether each was corrected."""
        with self.store.if_available():
            return {mark.id: bool(mark.corrected) for mark in self.store.turn_marks.rows()}
        return {}

    def unsaved(self, index: Index, days: int) -> list[tuple[Turn, str]]:
        """Each plain request that is in no line, from so many days before the newest turn."""
        entries, since = list[_Entry](), None
        for conversation in self._newest_first():
            if since and conversation.changed < since.timestamp():
                break
            entries += self._entries(conversation, [])
            if entries:
                since = max(entry.exchange.at for entry in entries) - datetime.timedelta(days)
        asked = {
            e.request: e.turn for e in entries if since and e.exchange.at >= since and e.request
        }
        return [(t, words) for words, t in asked.items() if self.is_unsaved(index, t, words)]

    def is_unsaved(self, index: Index, turn: Turn, words: str) -> bool:
        """It answered, saved nothing in that turn or the next, and no line has the words."""
        if not turn.answer or Present(index).rewords(words, _SAME_FACT):
            return False
        key = turn.id, turn.reply, turn.answer
        if key not in self._saved:
            entry = self._whole(turn.id)
            self._saved[key] = any(
                map(may_have_saved, filter(None, (entry.exchange, entry.following)))
            )
        return not self._saved[key]

    def whole(self, name: str) -> tuple[Turn, Exchange]:
        """The turn with that id, and all that was seen in it."""
        entry = self._whole(name.strip().lower())
        return _marked(entry.turn, self.marks()), entry.exchange

    def _whole(self, name: str) -> _Entry:
        for conversation in self._newest_first():
            if name.startswith(_prefix(conversation.id)):
                for entry in self._open(conversation, whole=True):
                    if entry.turn.id == name:
                        return entry
        raise MemlensError("turns.no_such_turn", id=name)

    def writing(self, file: Path, lines: Iterable[str]) -> list[Turn]:
        """The last turn that put one of the lines in that file, then the turns that led to it."""
        wanted = {line.strip() for line in lines} - {""}
        best: _Entry | None = None
        for conversation in self._newest_first():
            if best and best.exchange.at.timestamp() > conversation.changed:
                break
            for entry in self._entries(conversation, []):
                written = (w for w in entry.exchange.written if not wanted.isdisjoint(w.added))
                later = not best or entry.exchange.at >= best.exchange.at
                if later and any("\0" not in str(w.file) and real(w.file) == file for w in written):
                    best = entry
        if not best:
            return []
        earlier = (e for e in best.exchange.thread() if e.question and e is not best.exchange)
        return [best.turn, *(_Entry(best.conversation, exchange).turn for exchange in earlier)]

    def _open(self, conversation: Conversation, *, whole: bool) -> list[_Entry]:
        exchanges = conversation.read(whole)
        self.on_read(text for own in exchanges for text in (own.question, own.answer))
        self.on_read(call.text for own in exchanges for call in own.calls if call.is_shell)
        return list(_linked(conversation.id, exchanges))

    def _newest_first(self) -> list[Conversation]:
        return sorted(self.conversations(), key=lambda conversation: -conversation.changed)

    def _entries(self, conversation: Conversation, problems: list[Message]) -> list[_Entry]:
        name, version = conversation.id, (conversation.changed, conversation.size)
        with self._reading:
            if name not in self._read or self._read[name][0] != version:
                try:
                    self._read[name] = version, self._open(conversation, whole=False)
                except MemlensError as error:
                    problems.append(error.message)
                    return []
            return self._read[name][1]


def _marked(turn: Turn, marks: Mapping[str, bool]) -> Turn:
    return replace(turn, correction=turn.reply * marks[turn.id]) if turn.id in marks else turn


def _linked(conversation: str, exchanges: Sequence[Exchange]) -> Iterator[_Entry]:
    following = {exchange.earlier: exchange for exchange in exchanges}
    return (_Entry(conversation, exchange, following.get(exchange)) for exchange in exchanges)


def _prefix(conversation: str) -> str:
    """A turn's id begins with it, so that only one transcript need be read to find the turn."""
    return _digest(conversation)[:_CONVERSATION_DIGITS]


def _digest(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()
