"""After an edit: the verdict, the surviving copies, and the ways to prove the fix."""

from __future__ import annotations

import threading
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.widgets import Static

from memlens.tui.answers import Answers
from memlens.tui.keys import KeyBar, key
from memlens.tui.panes.agent import after_fix_rows
from memlens.tui.panes.hits import notice
from memlens.tui.panes.replay import memory_rows, recall_rows, section, verdict
from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import COMMON_KEYS, Backend, Page
from memlens.tui.screens.dialogs import Confirm
from memlens.tui.text import styled
from memlens.words import say, word
from memlens_core import MemlensError
from memlens_core.values import Answer, Copy, Edit, Replay, combined


class ReplayScreen(Page):
    AUTO_FOCUS = "#memory"
    help_topic = "replay"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("f", "fix_copies"),
        key("space", "toggle_copy"),
        key("e", "edit_copy"),
        key("d", "delete_copy", show=False),
        key("t", "pin"),
        key("a", "ask"),
        key("v", "verify"),
        key("c", "cancel"),
        key("u", "undo"),
        key("escape,q", "back"),
        *COMMON_KEYS,
    ]

    def __init__(self, backend: Backend, replays: list[Replay]) -> None:
        """`replays` is the fix and the fixes of its copies. It grows as more are made here."""
        super().__init__(backend)
        # With the size classes from the start, it is styled once and not twice.
        self.add_class(*self.app.screen_stack[0].classes)
        self._replays = replays
        self._skipped: set[Copy] = set()
        self._pinned: list[Row] = []
        self._agent: list[Row] = []
        self._verifying: threading.Event | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="verdict")
        yield Static(id="asked")
        with Container(classes="columns"):
            yield RowList("memory", say("ui.pane_memory"))
            yield RowList("recall", say("ui.pane_recall"))
        yield Answers(self.bench)
        yield KeyBar()

    def on_mount(self) -> None:
        self._show()

    def on_unmount(self) -> None:
        if self._verifying:
            self._verifying.set()

    def _show(self) -> None:
        latest = combined(self._replays)
        sentence, tone = verdict(latest)
        banner = self.query_one("#verdict", Static)
        banner.update(Text(sentence))
        banner.set_classes(f"-{tone}")
        query = latest.before.pack.query
        self.query_one("#asked", Static).update(styled(f"❯ {query}" if query else ""))
        self._agent = []
        self._fill()
        memory = self.query_one("#memory", RowList)
        memory.mark(latest.copies[0].span if latest.copies else None)
        memory.mark(None)
        if self.bench.agent.name:
            self.background(lambda: self._look_at_agent(None))

    def _fill(self) -> None:
        overall = combined(self._replays)
        memory = memory_rows(overall, self._skipped) + self._pinned
        self.query_one("#memory", RowList).show(memory, keep_place=True)
        self.query_one("#recall", RowList).show(self._agent + recall_rows(overall), keep_place=True)
        self.refresh_bindings()

    async def _look_at_agent(self, answer: Answer | None) -> None:
        overall = combined(self._replays)
        self._agent = await self.app.in_thread(after_fix_rows, self.bench, overall, answer)
        self._fill()

    def _copy(self) -> Copy:
        row = self.query_one("#memory", RowList).row
        return row.value if row and isinstance(row.value, Copy) else self._replays[-1].copies[0]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        copies = self._replays[-1].copies
        if action in ("pin", "ask") and not self._replays[-1].before.pack.query:
            return False
        if action == "cancel":
            return bool(self._verifying) or any(
                answers.streaming for answers in self.query(Answers)
            )
        if action == "verify":
            return self.bench.agent.has_index and not self._verifying
        if action in ("fix_copies", "toggle_copy"):
            return any(copy.suggestion is not None for copy in copies)
        return bool(copies) if action in ("edit_copy", "delete_copy") else True

    def _repair(self, steps: Callable[[], Awaitable[Replay | None]], follows: bool) -> None:
        async def repair() -> None:
            if replay := await steps():
                if follows:  # the first edit's copies that were left alone still count
                    whole = combined([*self._replays, replay]).change
                    copies = await self.app.in_thread(self.bench.replays.copies, whole)
                    replay = replace(replay, copies=copies)
                self._replays[:] = [*self._replays, replay] if follows else [replay]
                self._show()

        self.flow(repair)

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        if isinstance(event.row.value, Copy):
            self.action_edit_copy()
        else:
            self.dismiss(event.row.span)

    def action_toggle_copy(self) -> None:
        self._skipped ^= {self._copy()}
        self._fill()

    def action_fix_copies(self) -> None:
        edits = [
            Edit(copy.span, "replace", copy.suggestion)
            for copy in self._replays[-1].copies
            if copy.suggestion is not None and copy not in self._skipped
        ]
        if edits:
            self._repair(lambda: self.repairs.write(edits), True)
        else:
            self.tell(say("ui.no_copy_chosen"))

    def action_edit_copy(self) -> None:
        copy = self._copy()
        self._repair(lambda: self.repairs.edit(copy.span), True)

    def action_delete_copy(self) -> None:
        copy = self._copy()
        self._repair(lambda: self.repairs.delete(copy.span), True)

    def action_undo(self) -> None:
        self._repair(self.repairs.undo, False)

    def action_pin(self) -> None:
        async def pin() -> None:
            overall = combined(self._replays)
            test = self.bench.tests.suggest(self._replays[0], overall.before.pack.query)
            await self.app.in_thread(self.bench.tests.pin, test)
            passed = (await self.app.in_thread(self.bench.tests.run, [test])).passed
            rules = ("must", test.must), ("must_not", test.must_not)
            rows = [Row(styled((f"{rule}: ", "dim"), ", ".join(said))) for rule, said in rules]
            state = ("ui.test_passes", "good") if passed else ("ui.test_fails", "warn")
            rows.append(notice(say(state[0]), state[1]))
            self._pinned = section("ui.pinned", rows, file=self.bench.tests.file.name)
            self._fill()
            self.query_one("#memory", RowList).scroll_end(animate=False)
            self.engine.check.request()

        self.flow(pin)

    def action_ask(self) -> None:
        overall = combined(self._replays)
        before, after = overall.before, overall.after
        try:
            self.query_one(Answers).ask(before.pack.query, before.prompt, after.prompt)
        except MemlensError as error:
            self.complain(error.message)
        self.refresh_bindings()

    def action_verify(self) -> None:
        self.flow(self._ask_to_verify)

    async def _ask_to_verify(self) -> None:
        agent = self.bench.agent
        if reason := agent.cannot_verify():
            self.complain(reason)
            return
        if not agent.may_run:
            if not await self.app.push_screen_wait(Confirm(say("ui.may_verify"), say("ui.run"))):
                return
            agent.allow_running()
        cancel = self._verifying = threading.Event()
        self.background(lambda: self._verify(cancel))

    async def _verify(self, cancel: threading.Event) -> None:
        self._agent = section("ui.agent_search", [notice(say("ui.verifying"), "warn")])
        self._fill()
        try:
            query = self._replays[-1].before.pack.query
            answer = await self.app.in_thread(self.bench.agent.verify, query, cancel)
        except MemlensError as error:
            self._verifying = None
            await self._look_at_agent(None)
            self._agent = (
                section("ui.agent_search", [notice(word(error.message), "bad")]) + self._agent
            )
            self._fill()
        else:
            self._verifying = None
            await self._look_at_agent(answer)

    def action_cancel(self) -> None:
        if self._verifying:
            self._verifying.set()
        self.query_one(Answers).cancel()
        self.refresh_bindings()
