"""Act out a script's steps in the real app, by its own keys and actions."""

from __future__ import annotations

import asyncio
import contextlib
import random
from collections.abc import Awaitable, Callable
from typing import Any

from textual.events import Key
from textual.geometry import Region
from textual.pilot import Pilot
from textual.widgets import Input, TextArea

from memlens.recording.frames import Frame, screenshot, text_in
from memlens.recording.script import Step
from memlens.recording.staging import Card, spotlight
from memlens.tui.answers import Answers
from memlens.tui.app import WorkbenchApp
from memlens.tui.audit import AuditBar
from memlens.tui.keys import actions_of
from memlens.tui.screens.editor import Editor
from memlens.tui.screens.main import MainScreen
from memlens.words import say
from memlens_core import MemlensError
from memlens_core.values import Message, Span, fold, has_cjk

Hold = Callable[[Frame], Awaitable[None]]
"""Let the audience see the screen."""
_GLANCE, _BEFORE_ZOOM = 2.0, 0.9


def _reading_time(text: str) -> float:
    """In UTF-8, a Chinese character is three bytes, and takes about as long as three letters."""
    return 1 + len(text.encode()) / 16 if text else 0


async def settled(pilot: Pilot[Any]) -> None:
    """Wait until all the work that a key set off has reached the screen."""
    app = pilot.app
    assert isinstance(app, WorkbenchApp)
    calm = 0
    while calm < 3:
        await pilot.pause(0.005)
        drawn = asyncio.Event()
        app.call_after_refresh(drawn.set)
        with contextlib.suppress(TimeoutError):  # the screen that was to be drawn has closed
            await asyncio.wait_for(drawn.wait(), 1)
        calm = 0 if app.busy else calm + 1


class _LeftOutError(Exception):
    """The step would show a model's answer, and no model gave one."""


class Director:
    def __init__(self, pilot: Pilot[Any], complaints: list[str], hold: Hold) -> None:
        assert isinstance(pilot.app, WorkbenchApp)
        self._pilot, self._app = pilot, pilot.app
        self._complaints, self._hold = complaints, hold
        self._rhythm = random.Random(0)
        self._caption, self._unread = "", 0.0
        """With the seconds for which it must yet be seen."""
        self.notes: list[Message] = []

    async def perform(self, step: Step, following: Step | None) -> None:
        if step.caption != self._caption:
            self._caption, self._unread = step.caption, _reading_time(step.caption)
        await settled(self._pilot)
        if isinstance(self._app.screen, Card):
            await self._app.pop_screen()
            await settled(self._pilot)
        try:
            if step.action:
                await getattr(self, f"_{step.action}")(step)
            await self._finished()
            self._check(step)
            await self._linger(step, last=not following or following.caption != step.caption)
        except _LeftOutError as error:
            self.notes.append(Message("record.left_out", number=step.number, cause=error))
        except MemlensError as error:
            raise MemlensError("record.step", number=step.number, cause=error.message) from error

    async def _finished(self) -> None:
        """Wait for the user's model too."""
        await settled(self._pilot)
        while self._app.main.query_one(AuditBar).running or any(
            answers.streaming for answers in self._app.screen.query(Answers)
        ):
            await self._pilot.pause(0.1)
            await settled(self._pilot)

    def _check(self, step: Step) -> None:
        if self._complaints:
            raise MemlensError("record.refused", cause=self._complaints[0])
        screen = "\n".join(text_in(self._app, self._app.screen.region))
        if step.expect and fold(step.expect) not in fold(screen):
            raise MemlensError("record.not_shown", text=step.expect)
        query = self._app.engine.question.text
        if step.gone and fold(step.gone) in fold(self._app.bench.prompt(query).whole):
            raise MemlensError("record.still_there", text=step.gone)

    async def _linger(self, step: Step, *, last: bool) -> None:
        """Show the step's result. The `last` step of a caption waits until that has been read."""
        card = tuple(step.text.split("\n")) if step.action == "card" else ()
        pause = step.pause
        if pause is None:
            pause = max(_GLANCE, self._unread, _reading_time("".join(card)))
        if not step.zoom:
            await self._show(max(pause, self._unread * last), card=card)
            return
        with spotlight(self._app.screen, step.zoom) as region:
            await settled(self._pilot)
            await self._show(_BEFORE_ZOOM)
            await self._show(max(pause, self._unread * last), zoom=region)
        await settled(self._pilot)

    async def _show(
        self, seconds: float, *, card: tuple[str, ...] = (), zoom: Region | None = None
    ) -> None:
        self._unread -= seconds
        await self._hold(Frame(screenshot(self._app), self._caption, round(seconds, 2), card, zoom))

    async def _card(self, step: Step) -> None:
        await self._app.push_screen(Card(step.text.split("\n")))

    async def _key(self, key: str, seconds: float) -> None:
        if len(key) == 1 and not key.isascii():  # Pilot loses full-width punctuation
            self._app.post_message(Key(key, key))
        else:
            await self._pilot.press(key)
        await settled(self._pilot)
        await self._show(seconds)

    async def _type(self, step: Step) -> None:
        if not isinstance(self._app.focused, Input | TextArea):
            raise MemlensError("record.nowhere_to_type")
        for character in step.text:
            base = 0.12 if has_cjk(character) else 0.05
            await self._key(character, base + self._rhythm.random() * base)

    async def _press(self, step: Step) -> None:
        for key in step.text.split():
            await self._key(key, 0.3)

    async def _do(self, step: Step) -> None:
        screen = self._app.screen
        known = ["save"] if isinstance(screen, Editor) else [name for name, _ in actions_of(screen)]
        if step.text not in known:
            raise MemlensError("record.no_action", name=step.text, known=known)
        if step.text == "ask" and not self._app.bench.chat.chosen:
            raise _LeftOutError(say("record.no_model"))
        await screen.run_action(step.text)
        await self._finished()
        if step.text == "ask" and (problem := screen.query_one(Answers).problem):
            screen.query_one(Answers).display = False
            raise _LeftOutError(problem)

    async def _ask(self, step: Step) -> None:
        main, locating = await self._to_main(), step.action == "locate"
        if self._app.engine.question.locating != locating:
            await main.run_action("locate")
        main.query_one(Input).focus().clear()
        await settled(self._pilot)
        await self._type(step)
        answer = main.board.answer
        if not answer or not (answer.suspects if locating else answer.pack.fused_chunks):
            raise MemlensError("record.not_found", text=step.text)

    _locate = _ask

    async def _select(self, step: Step) -> None:
        main = await self._to_main()
        await main.run_action(f"pane({step.pane or main.board.current.id!r})")
        main.board.select(self._find(step.text))

    def _find(self, wanted: str) -> Span:
        """FILE:LINE, or the best hit that holds these words; with no query, any line that does."""
        files, answer = self._app.bench.files, self._app.main.board.answer
        path, _, line = wanted.rpartition(":")
        if line.isdecimal() and (named := files.passage_at(Span.at(path, int(line)))):
            return named.span
        if answer and answer.question.text:
            passages = [hit.passage for hit in answer.pack.fused_chunks]
        else:
            passages = files.passages()
        for passage in passages:
            if fold(wanted) in fold(passage.text):
                return passage.span
        raise MemlensError("record.not_found", text=wanted)

    async def _edit(self, step: Step) -> None:
        """Leaves the editor open, with the diff showing."""
        await (await self._to_main()).run_action("edit")
        await settled(self._pilot)
        if not isinstance(self._app.screen, Editor):
            raise MemlensError("ui.nothing_selected")
        area = self._app.screen.query_one(TextArea)
        old = area.text if step.old is None else step.old
        if old not in area.text:
            raise MemlensError("record.not_found", text=old)
        await self._show(0.8)
        start, locate = area.text.index(old), area.document.get_location_from_index  # type: ignore[attr-defined]
        area.move_cursor(locate(start))
        area.move_cursor(locate(start + len(old)), select=True)
        await settled(self._pilot)
        await self._show(0.6)
        await self._key("backspace", 0.3)
        await self._type(step)

    async def _to_main(self) -> MainScreen:
        while self._app.screen is not self._app.main:
            if isinstance(self._app.screen, Editor):
                raise MemlensError("record.editor_open")
            await self._pilot.press("escape")
            await settled(self._pilot)
        return self._app.main
