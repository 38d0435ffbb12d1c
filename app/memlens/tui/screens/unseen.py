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
from memlens.tui.panes.history import news_rows, news_summary, unseen_place, unseen_rows, when
from memlens.tui.panes.hits import notice
from memlens.tui.panes.source import window_rows
from memlens.tui.past import tell_story
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend, Page
from memlens.tui.screens.review import ReviewScreen
from memlens.tui.text import styled
from memlens.words import say
from memlens_core.values import Replay, UnseenChange

_CONTEXT = 60


class NewsScreen(Page):
    AUTO_FOCUS = "#changes"
    help_topic = "news"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("accept_news", "edit", "take_back", "accept_all", "undo_news", "story"),
        *bindings("back", "help"),
    ]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._changes: list[UnseenChange] = []
        self._done: list[Callable[[], Awaitable[object]]] = []
        """What undoes each step that was taken here. It gives False if the user thought again."""

    def compose(self) -> ComposeResult:
        yield Static(id="verdict")
        with Container(classes="columns"):
            yield RowList("changes")
            with Vertical(id="change"):
                for pane in RowList("step"), RowList("around"):
                    pane.can_focus = False
                    yield pane
        yield KeyBar()

    def on_mount(self) -> None:
        self.flow(self._load)

    @property
    def _list(self) -> RowList:
        return self.query_one("#changes", RowList)

    @property
    def _selected(self) -> UnseenChange:
        row = self._list.row
        assert row and isinstance(row.value, UnseenChange)
        return row.value

    async def _load(self) -> None:
        """The cursor stays where it is, and so comes to the next line."""
        at = self._changes.index(self._selected) if self._changes else 0
        self._changes = await self.app.in_thread(self.bench.history.news)
        summary = news_summary(self._changes) or say("history.no_news")
        banner = self.query_one("#verdict", Static)
        banner.update(styled(f"{say('history.since')}  ·  {summary}"))
        banner.set_classes("" if self._changes else "-good")
        why = "history.news_empty" if self.bench.settings.history else "history.news_off"
        self._list.show(news_rows(self._changes) or [notice(say(why))])
        self.query_one("#change").display = bool(self._changes)
        self._list.action_move(at)
        self.refresh_bindings()

    @on(RowList.Highlighted)
    def _show_selected(self) -> None:
        if not self._changes:
            return
        self.refresh_bindings()
        unseen = self._selected
        step, around = (self.query_one(name, RowList) for name in ("#step", "#around"))
        step.set_title(f"{say(f'history.step_{unseen.kind}')} · {when(unseen.at)}")
        step.show(unseen_rows(unseen))
        span = self.bench.history.place(unseen)
        around.set_title(unseen_place(unseen))
        around.show(window_rows(span, max(span.line - _CONTEXT, 0), span.line + _CONTEXT, Flags()))
        around.mark(span)
        self.note_drawn()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "undo_news":
            return bool(self._done)
        if action == "edit":
            return bool(self._changes) and self._selected.now is not None
        return bool(self._changes) or action in ("back", "help")

    def action_accept_news(self) -> None:
        self.flow(lambda: self._accept([self._selected]))

    def action_accept_all(self) -> None:
        self.flow(lambda: self._accept(self._changes))

    async def _accept(self, unseen_changes: Sequence[UnseenChange]) -> None:
        undo = await self.app.in_thread(self.bench.history.accept, unseen_changes)
        self._done.append(lambda: self.app.in_thread(undo))
        await self._load()

    @on(RowList.Chosen)
    def action_edit(self) -> None:
        if self._selected.now:
            self._repair(lambda: self.repairs.edit(self.bench.history.place(self._selected)))

    def action_take_back(self) -> None:
        unseen = self._selected
        self._repair(lambda: self.repairs.apply(lambda: self.bench.history.taking_back(unseen)))

    def _repair(self, steps: Callable[[], Awaitable[Replay | None]]) -> None:
        """The replay view opens only if it has something to warn of."""

        async def undo() -> bool:
            return await self.repairs.undo() is not None

        async def repair() -> None:
            if replay := await steps():
                replays = [replay]
                if replay.verdict.tone == "good":
                    self.app.clear_notifications()
                    self.tell(say("history.written", path=self._selected.line.path))
                else:
                    await self.app.push_screen_wait(ReviewScreen(self.backend, replays))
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
        self.flow(lambda: tell_story(self, self.bench.history.place(self._selected)))

    def action_back(self) -> None:
        here = self._changes and self._selected.now
        self.dismiss(self.bench.history.place(self._selected) if here else None)
