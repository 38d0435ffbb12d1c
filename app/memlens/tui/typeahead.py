"""Keys that arrive together, as over SSH, take effect as if typed one by one.

Textual hands every key of a burst to the widget that had the focus when the burst began, though
the first key may move the focus or close the screen. Here each waits for the one before it.
"""

from __future__ import annotations

import asyncio
import string
from collections import deque
from collections.abc import Callable, Iterable
from types import SimpleNamespace
from typing import Any, cast

from textual import events
from textual._ansi_sequences import ANSI_SEQUENCES_KEYS
from textual.app import App
from textual.keys import Keys
from textual.message import Message
from textual.widgets import Input, TextArea

Keystroke = events.Key | events.Paste | events.MouseDown | events.MouseUp
_POLL = 0.005


def now() -> float:
    """By the clock that stamps each key as it is read."""
    return Message().time


def part_escape_from_the_next_key(remapped: Iterable[str]) -> None:
    """Escape and then a key, in one read, are the same bytes as that key with Alt.

    Textual takes them so, or drops the Escape, which turns "no, Enter" into "yes". memlens has
    no Alt keys, other than those that the user has bound.
    """
    bound = {key.strip() for keys in remapped for key in keys.split(",")}
    names = {"\r": "enter", " ": "space", "/": "slash", "?": "question_mark"}
    for character in (*names, *string.ascii_lowercase):
        name = names.get(character, character)
        if f"alt+{name}" not in bound:
            keys = Keys.Escape, SimpleNamespace(value=name)
            cast("dict[str, object]", ANSI_SEQUENCES_KEYS).setdefault(f"\x1b{character}", keys)


class Typeahead:
    def __init__(
        self,
        app: App[Any],
        ready_for: Callable[[Keystroke], bool],
        deliver: Callable[[Keystroke], object],
    ) -> None:
        self._app, self._ready_for, self._deliver = app, ready_for, deliver
        self._held: deque[Keystroke] = deque()
        self._forgotten_at = 0.0
        self.busy = False

    def take(self, key: Keystroke) -> None:
        if key.time < self._forgotten_at:
            return
        self._held.append(key)
        if not self.busy:
            self.busy = True
            self._app.run_worker(self._hand_out())

    def forget(self) -> None:
        """Drop what was typed ahead: it was meant for a screen that is not coming."""
        self._held.clear()
        self._forgotten_at = now()

    async def _hand_out(self) -> None:
        while self._held:
            if not self._ready_for(self._held[0]):
                await asyncio.sleep(_POLL)
                continue
            await asyncio.sleep(0)  # lets in what a thread posted just before it finished
            if self._held and self._is_still() and self._ready_for(self._held[0]):
                typing = self.is_text(self._held[0])
                self._deliver(self._held.popleft())
                while typing and self._held and self.is_text(self._held[0]):
                    self._deliver(self._held.popleft())
        self.busy = False

    def is_text(self, key: Keystroke) -> bool:
        """Characters for a text box keep their order by themselves, and can go together."""
        boxed = isinstance(self._app.focused, Input | TextArea)
        return boxed and isinstance(key, events.Key) and key.is_printable

    def _is_still(self) -> bool:
        """Whether the screen in front is built, and has handled all that it was sent."""
        widgets = self._app.screen.walk_children(with_self=True)
        return not self._app.message_queue_size and all(
            widget.is_mounted and not widget.message_queue_size  # type: ignore[attr-defined]
            for widget in widgets
        )
