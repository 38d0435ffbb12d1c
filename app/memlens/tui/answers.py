"""Two answers side by side: the chat model's under two prompts, or the agent's on two copies."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from textual.app import ComposeResult
from textual.containers import Container
from textual.message import Message

from memlens.tui.jobs import problem_of
from memlens.tui.panes.hits import notice
from memlens.tui.row_list import RowList
from memlens.tui.screens.dialogs import Confirm
from memlens.tui.shell import Shell
from memlens.words import say, word
from memlens_core import Workbench
from memlens_core.values import Contents, Prompt

_SIDES = ("before", "after")
_Reply = Callable[[threading.Event], Generator[str, None, None]]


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
        self._shown: dict[str, tuple[str, str, str]] = {}
        """Each side's text, and the note below it with its tone."""
        self._subject: object = None
        self._asked_of: object = None
        self._waiting: Callable[[], str] = str
        self._caveat, self._of_the_agent = "", False
        self._open: set[str] = set()
        self.problem = ""
        """Why one of the last two answers did not come."""

    @property
    def streaming(self) -> bool:
        return bool(self._open)

    @property
    def agent_has_changed(self) -> bool:
        """The real agent has answered twice about the fix as it stands, and differently."""
        texts = {text for text, _, _ in self._shown.values()}
        is_current = self._of_the_agent and self._asked_of == self._subject
        return is_current and not (self._open or self.problem) and len(texts) > 1

    def compose(self) -> ComposeResult:
        for side in _SIDES:
            yield RowList(side)

    def on_mount(self) -> None:
        self._clock = self.set_interval(1, self._tick, pause=True)

    def follow(self, subject: object) -> bool:
        """Whether it is new. Answers about anything else say that they are old."""
        was, self._subject = self._subject, subject
        for side, shown in self._shown.items():
            self._show(side, *shown)
        return was != subject

    def ask(self, query: str, before: Prompt, after: Prompt) -> None:
        chat = self._bench.chat
        titles = [say(f"ui.answer_{side}") for side in _SIDES]
        replies = [partial(chat.answer, prompt.whole, query) for prompt in (before, after)]
        self._start(partial(say, "ui.asking", model=chat.model_name()), titles, replies)

    def ask_agent(
        self, query: str, before: Contents, after: Contents, titles: Sequence[str]
    ) -> None:
        asking, started = self._bench.asking, time.monotonic()
        agent = asking.agent()

        def reply(contents: Contents, stop: threading.Event) -> Generator[str, None, None]:
            answer, caveat = asking.ask(query, contents, stop), asking.caveat(query)
            self._caveat = word(caveat) if caveat else ""
            yield answer

        def waiting() -> str:
            return say("turns.waiting", agent=agent, seconds=int(time.monotonic() - started))

        self._start(waiting, titles, [partial(reply, c) for c in (before, after)])
        self._of_the_agent = True
        self._clock.resume()

    def _tick(self) -> None:
        for side in self._open:
            if not self._shown[side][0]:
                self._show(side, "", self._waiting(), "dim")
        if not self._open:
            self._clock.pause()

    def _start(
        self, waiting: Callable[[], str], titles: Sequence[str], replies: Sequence[_Reply]
    ) -> None:
        self.cancel()
        self._waiting, self._asked_of, self._caveat = waiting, self._subject, ""
        self._of_the_agent = False
        stop = self._stop = threading.Event()
        self.display, self._open, self.problem = True, set(_SIDES), ""

        def stream(side: str, reply: _Reply) -> None:
            text = problem = ""
            try:
                with closing(reply(stop)) as pieces:
                    for piece in pieces:
                        if stop.is_set():
                            return
                        text += piece
                        self.post_message(Streamed(stop, side, text))
            except Exception as error:  # a failure on this thread must still end the wait
                problem = word(problem_of(error))
            self.post_message(Streamed(stop, side, text, True, problem))

        for side, title, reply in zip(_SIDES, titles, replies, strict=True):
            self.get_widget_by_id(side, RowList).set_title(title)
            self._show(side, "", waiting(), "dim")
            # No daemon: on quitting, it must end the program that it started.
            threading.Thread(target=stream, args=(side, reply)).start()

    def cancel(self) -> None:
        self._stop.set()
        while self._open:
            side = self._open.pop()
            self._show(side, self._shown[side][0], say("ui.cancelled"), "warn")

    def on_unmount(self) -> None:
        self._stop.set()

    def on_streamed(self, event: Streamed) -> None:
        if not event.run.is_set():
            self._show(event.side, event.text, event.problem and f"✗ {event.problem}", "bad")
            if event.ended:
                self._open.discard(event.side)
                self.problem = self.problem or event.problem
                self.screen.refresh_bindings()

    def _show(self, side: str, text: str, note: str, tone: str) -> None:
        self._shown[side] = text, note, tone
        rows = [notice(say("turns.outdated"), "warn")] if self._asked_of != self._subject else []
        rows += [notice(line, "") for line in text.split("\n") if text]
        if text and self._caveat and side == "after":
            rows += [notice("", ""), notice(f"⚠ {self._caveat}", "warn")]
        rows += [notice(note, tone)] if note else []
        self.get_widget_by_id(side, RowList).show(rows, keep_place=True)


async def agreed_to_ask(app: Shell[Any], bench: Workbench, query: str) -> str:
    """The agent's name, if the user will pay for two of its turns."""
    agent = await app.in_thread(bench.asking.agent)
    question = say("turns.confirm_twice", agent=agent)
    dialog = Confirm(question, say("turns.ask"), [notice(f"❯ {query}", "")])
    return agent if await app.push_screen_wait(dialog) else ""
