"""The chat model's answer under the old prompt and the new, streamed side by side."""

from __future__ import annotations

import threading
from contextlib import closing
from dataclasses import dataclass

from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message

from memlens.tui.panes.hits import notice
from memlens.tui.row_list import RowList
from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import Prompt

_SIDES = ("before", "after")


@dataclass
class Streamed(Message):
    run: threading.Event
    side: str
    text: str
    ended: bool = False
    problem: str = ""


class Answers(Container):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(id="answers")
        self._bench = bench
        self._stop = threading.Event()
        self._texts: dict[str, str] = {}
        self._open: set[str] = set()

    @property
    def streaming(self) -> bool:
        return bool(self._open)

    def compose(self) -> ComposeResult:
        for side in _SIDES:
            yield RowList(side, say(f"ui.answer_{side}"))

    def ask(self, query: str, before: Prompt, after: Prompt) -> None:
        model = self._bench.chat.model_name()
        self.cancel()
        stop = self._stop = threading.Event()
        self.display, self._open = True, set(_SIDES)

        def stream(side: str, prompt: str) -> None:
            text = problem = ""
            try:
                with closing(self._bench.chat.answer(prompt, query, stop)) as pieces:
                    for piece in pieces:
                        if stop.is_set():
                            return
                        text += piece
                        self.post_message(Streamed(stop, side, text))
            except MemlensError as error:
                problem = word(error.message)
            self.post_message(Streamed(stop, side, text, True, problem))

        for side, prompt in zip(_SIDES, (before, after), strict=True):
            self._show(side, "", say("ui.asking", model=model), "dim")
            # No daemon: on quitting, it must end the program that it started.
            threading.Thread(target=stream, args=(side, prompt.whole)).start()

    def cancel(self) -> None:
        self._stop.set()
        while self._open:
            side = self._open.pop()
            self._show(side, self._texts[side], say("ui.cancelled"), "warn")

    def on_unmount(self) -> None:
        self._stop.set()

    def on_streamed(self, event: Streamed) -> None:
        if not event.run.is_set():
            self._show(event.side, event.text, event.problem and f"✗ {event.problem}", "bad")
            if event.ended:
                self._open.discard(event.side)
                self.screen.refresh_bindings()

    def _show(self, side: str, text: str, note: str, tone: str) -> None:
        self._texts[side] = text
        rows = [notice(line, "") for line in text.split("\n") if text]
        rows += [notice(note, tone)] if note else []
        self.get_widget_by_id(side, RowList).show(rows, keep_place=True)
