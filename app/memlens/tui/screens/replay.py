"""After an edit: the verdict, the surviving copies, and the ways to prove the fix."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import ClassVar

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.widgets import Footer, Static

from memlens.tui.keys import key
from memlens.tui.panes.replay import memory_rows, recall_rows, verdict
from memlens.tui.rows import RowList
from memlens.tui.screens.base import COMMON_KEYS, Page
from memlens.tui.text import styled
from memlens.words import say
from memlens_core import MemlensError
from memlens_core.repair.replay import Copy, Replay
from memlens_core.repair.splice import Edit


class ReplayScreen(Page):
    AUTO_FOCUS = "#memory"
    help_topic = "replay"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("f", "fix_copies"),
        key("space", "toggle_copy"),
        key("e", "edit_copy"),
        key("d", "delete_copy", show=False),
        key("u", "undo"),
        key("escape,q", "back"),
        *COMMON_KEYS,
    ]

    def __init__(self, replays: list[Replay]) -> None:
        """`replays` is the fix and the fixes of its copies. It grows as more are made here."""
        super().__init__()
        self._replays = replays
        self._skipped: set[Copy] = set()

    def compose(self) -> ComposeResult:
        yield Static(id="verdict")
        yield Static(id="asked")
        with Container(classes="columns"):
            yield RowList("memory", say("ui.pane_memory"))
            yield RowList("recall", say("ui.pane_recall"))
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self._show()

    def _show(self, *, keep_place: bool = False) -> None:
        latest = self._replays[-1]
        sentence, tone = verdict(latest)
        banner = self.query_one("#verdict", Static)
        banner.update(Text(sentence))
        banner.set_classes(f"-{tone}")
        query = latest.before.pack.query
        self.query_one("#asked", Static).update(styled(f"❯ {query}" if query else ""))
        memory = self.query_one("#memory", RowList)
        memory.show(memory_rows(self._replays, self._skipped), keep_place=keep_place)
        if not keep_place:
            memory.mark(latest.copies[0].span if latest.copies else None)
            memory.mark(None)
        self.query_one("#recall", RowList).show(recall_rows(self._replays), keep_place=keep_place)
        self.refresh_bindings()

    def _copy(self) -> Copy:
        row = self.query_one("#memory", RowList).row
        return row.value if row and isinstance(row.value, Copy) else self._replays[-1].copies[0]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        copies = self._replays[-1].copies
        if action in ("fix_copies", "toggle_copy"):
            return any(copy.suggestion is not None for copy in copies)
        return bool(copies) if action in ("edit_copy", "delete_copy") else True

    @work(group="flow")
    async def _repair(self, steps: Callable[[], Awaitable[Replay | None]], follows: bool) -> None:
        try:
            replay = await steps()
        except MemlensError as error:
            self.complain(error.message)
            return
        if replay:
            self._replays[:] = [*self._replays, replay] if follows else [replay]
            self._show()

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        if isinstance(event.row.value, Copy):
            self.action_edit_copy()
        else:
            self.dismiss(event.row.span)

    def action_toggle_copy(self) -> None:
        self._skipped ^= {self._copy()}
        self._show(keep_place=True)

    def action_fix_copies(self) -> None:
        edits = [
            Edit(copy.span, "replace", copy.suggestion, copy.source)
            for copy in self._replays[-1].copies
            if copy.suggestion is not None and copy not in self._skipped
        ]
        if edits:
            self._repair(lambda: self.workbench.repairs.write(edits), True)
        else:
            self.tell(say("ui.no_copy_chosen"))

    def action_edit_copy(self) -> None:
        copy = self._copy()
        self._repair(lambda: self.workbench.repairs.edit(copy.span), True)

    def action_delete_copy(self) -> None:
        copy = self._copy()
        self._repair(lambda: self.workbench.repairs.delete(copy.span), True)

    def action_undo(self) -> None:
        self._repair(self.workbench.repairs.undo, False)
