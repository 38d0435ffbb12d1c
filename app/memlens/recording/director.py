"""Act out a script's steps in the real app, by its own keys and actions."""

from __future__ import annotations

import asyncio
import contextlib
import random
from collections.abc import Awaitable, Callable
from typing import Any

from textual.events import Key
from textual.pilot import Pilot
from textual.widgets import Input, TextArea

from memlens.recording.frames import screen_text
from memlens.recording.script import Step
from memlens.tui.app import WorkbenchApp
from memlens.tui.audit import AuditBar
from memlens.tui.keys import actions_of
from memlens.tui.screens.editor import Editor
from memlens.tui.screens.main import MainScreen
from memlens_core import MemlensError
from memlens_core.values import Span, fold, has_cjk

Hold = Callable[[str, float], Awaitable[None]]
"""Let the audience see the screen, with this caption, for so many seconds."""

_FORMER_KEYS = {
    **{"pin": "t", "ask": "a", "verify": "v", "previous": "p", "goal": "g"},
    **{"failed": "n", "first": "f", "cheapest": "c", "reset_critique": "r", "session": "s"},
}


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


class Director:
    def __init__(self, pilot: Pilot[Any], complaints: list[str], hold: Hold) -> None:
        assert isinstance(pilot.app, WorkbenchApp)
        self._pilot, self._app = pilot, pilot.app
        self._complaints, self._hold = complaints, hold
        self._rhythm = random.Random(0)
        self._caption = ""

    async def perform(self, step: Step) -> None:
        self._caption = step.caption
        await settled(self._pilot)
        try:
            if step.action:
                await getattr(self, f"_{step.action}")(step)
            await settled(self._pilot)
            while self._app.main.query_one(AuditBar).running:
                await self._pilot.pause(0.1)
                await settled(self._pilot)
            self._check(step)
        except MemlensError as error:
            raise MemlensError("record.step", number=step.number, cause=error.message) from error
        reading = 1.5 + len(step.caption.encode()) / 35
        await self._hold(step.caption, reading if step.pause is None else step.pause)

    def _check(self, step: Step) -> None:
        if self._complaints:
            raise MemlensError("record.refused", cause=self._complaints[0])
        if step.expect and fold(step.expect) not in fold(screen_text(self._app)):
            raise MemlensError("record.not_shown", text=step.expect)
        query = self._app.engine.question.text
        if step.gone and fold(step.gone) in fold(self._app.bench.prompt(query).whole):
            raise MemlensError("record.still_there", text=step.gone)

    async def _key(self, key: str, seconds: float) -> None:
        if len(key) == 1 and not key.isascii():  # Pilot loses full-width punctuation
            self._app.post_message(Key(key, key))
        else:
            await self._pilot.press(key)
        await settled(self._pilot)
        await self._hold(self._caption, round(seconds, 2))

    async def _type(self, step: Step) -> None:
        if not isinstance(self._app.focused, Input | TextArea):
            raise MemlensError("record.nowhere_to_type")
        for character in step.text:
            base = 0.12 if has_cjk(character) else 0.05
            await self._key(character, base + self._rhythm.random() * base)

    async def _press(self, step: Step) -> None:
        for key in step.text.split():
            await self._key(self._todays(key), 0.3)

    def _todays(self, key: str) -> str:
        """The key that now does what a script from before the keys moved meant by this one."""
        for now, active in self._app.screen.active_bindings.items():
            action = active.binding.action
            if _FORMER_KEYS.get(action) == key and action not in self._app.remapped:
                return now
        return key

    async def _do(self, step: Step) -> None:
        screen = self._app.screen
        known = ["save"] if isinstance(screen, Editor) else [name for name, _ in actions_of(screen)]
        if step.text not in known:
            raise MemlensError("record.no_action", name=step.text, known=known)
        await screen.run_action(step.text)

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
        await self._hold(self._caption, 0.8)
        start, locate = area.text.index(old), area.document.get_location_from_index  # type: ignore[attr-defined]
        area.move_cursor(locate(start))
        area.move_cursor(locate(start + len(old)), select=True)
        await settled(self._pilot)
        await self._hold(self._caption, 0.6)
        await self._key("backspace", 0.3)
        await self._type(step)

    async def _to_main(self) -> MainScreen:
        while self._app.screen is not self._app.main:
            if isinstance(self._app.screen, Editor):
                raise MemlensError("record.editor_open")
            await self._pilot.press("escape")
            await settled(self._pilot)
        return self._app.main
