"""Since you last looked: accept, edit or take back what others did to the beliefs."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical
from textual.widgets import Static

from memlens.tui.keys import KeyBar, bindings
from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice
from memlens.tui.panes.past import news_rows, news_summary, tiding_place, tiding_rows, when
from memlens.tui.panes.source import window_rows
from memlens.tui.past import tell_story
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend, Page
from memlens.tui.screens.replay import ReplayScreen
from memlens.tui.text import styled
from memlens.words import say
from memlens_core.values import Replay, Tiding

_CONTEXT = 60


class NewsScreen(Page):
    AUTO_FOCUS = "#tidings"
    help_topic = "news"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("accept_news", "edit", "take_back", "accept_all", "undo_news", "story"),
        *bindings("back", "help"),
    ]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._tidings: list[Tiding] = []
        self._done: list[Callable[[], Awaitable[object]]] = []
        """What undoes each step that was taken here. It gives False if the user thought again."""

    def compose(self) -> ComposeResult:
        yield Static(id="verdict")
        with Container(classes="columns"):
            yield RowList("tidings")
            with Vertical(id="tiding"):
                for pane in RowList("step"), RowList("around"):
                    pane.can_focus = False
                    yield pane
        yield KeyBar()

    def on_mount(self) -> None:
        self.flow(self._load)

    @property
    def _list(self) -> RowList:
        return self.query_one("#tidings", RowList)

    @property
    def _tiding(self) -> Tiding:
        row = self._list.row
        assert row and isinstance(row.value, Tiding)
        return row.value

    async def _load(self) -> None:
        """The cursor stays where it is, and so comes to the next line."""
        at = self._tidings.index(self._tiding) if self._tidings else 0
        self._tidings = await self.app.in_thread(self.bench.history.news)
        summary = news_summary(self._tidings) or say("history.no_news")
        banner = self.query_one("#verdict", Static)
        banner.update(styled(f"{say('history.since')}  ·  {summary}"))
        banner.set_classes("" if self._tidings else "-good")
        why = "history.news_empty" if self.bench.settings.history else "history.news_off"
        self._list.show(news_rows(self._tidings) or [notice(say(why))])
        self.query_one("#tiding").display = bool(self._tidings)
        self._list.action_move(at)
        self.refresh_bindings()

    @on(RowList.Highlighted)
    def _show_tiding(self) -> None:
        if not self._tidings:
            return
        self.refresh_bindings()
        tiding = self._tiding
        step, around = (self.query_one(name, RowList) for name in ("#step", "#around"))
        step.set_title(f"{say(f'history.step_{tiding.kind}')} · {when(tiding.at)}")
        step.show(tiding_rows(tiding))
        span = self.bench.history.place(tiding)
        around.set_title(tiding_place(tiding))
        around.show(window_rows(span, max(span.line - _CONTEXT, 0), span.line + _CONTEXT, Flags()))
        around.mark(span)
        self.note_drawn()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "undo_news":
            return bool(self._done)
        if action == "edit":
            return bool(self._tidings) and self._tiding.now is not None
        return bool(self._tidings) or action in ("back", "help")

    def action_accept_news(self) -> None:
        self.flow(lambda: self._accept([self._tiding]))

    def action_accept_all(self) -> None:
        self.flow(lambda: self._accept(self._tidings))

    async def _accept(self, tidings: Sequence[Tiding]) -> None:
        undo = await self.app.in_thread(self.bench.history.accept, tidings)
        self._done.append(lambda: self.app.in_thread(undo))
        await self._load()

    @on(RowList.Chosen)
    def action_edit(self) -> None:
        if self._tiding.now:
            self._repair(lambda: self.repairs.edit(self.bench.history.place(self._tiding)))

    def action_take_back(self) -> None:
        tiding = self._tiding
        self._repair(lambda: self.repairs.apply(lambda: self.bench.history.taking_back(tiding)))

    def _repair(self, steps: Callable[[], Awaitable[Replay | None]]) -> None:
        """The replay view opens only if it has something to warn of."""

        async def undo() -> bool:
            return await self.repairs.undo() is not None

        async def repair() -> None:
            if replay := await steps():
                replays = [replay]
                if replay.verdict.tone == "good":
                    self.app.clear_notifications()
                    self.tell(say("history.written", path=self._tiding.line.path))
                else:
                    await self.app.push_screen_wait(ReplayScreen(self.backend, replays))
                if not replays[-1].undone:
                    self._done.append(undo)
                await self._load()

        self.flow(repair)

    def action_undo_news(self) -> None:
        async def undo() -> None:
            if await self._done[-1]() is not False:
                self._done.pop()
                await self._load()

        self.flow(undo)

    def action_story(self) -> None:
        self.flow(lambda: tell_story(self, self.bench.history.place(self._tiding)))

    def action_back(self) -> None:
        here = self._tidings and self._tiding.now
        self.dismiss(self.bench.history.place(self._tiding) if here else None)
