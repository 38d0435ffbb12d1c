"""After an edit: the verdict, the surviving copies, and the ways to prove the fix."""

from __future__ import annotations

import threading
from collections.abc import Awaitable, Callable
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.widgets import Static

from memlens.tui.answers import Answers, agreed_to_ask
from memlens.tui.keys import KeyBar, bindings
from memlens.tui.panes.agent import after_fix_rows
from memlens.tui.panes.hits import notice
from memlens.tui.panes.replay import memory_rows, recall_rows, section
from memlens.tui.panes.tidied import tidied_rows
from memlens.tui.repairs import Repairs
from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend, Page
from memlens.tui.screens.dialogs import Confirm, Pick
from memlens.tui.screens.models import has_model
from memlens.tui.screens.sorting import sort_with_model
from memlens.tui.text import masked, safe, styled
from memlens.words import say, word
from memlens_core import MemlensError
from memlens_core.values import Answer, Copy, Replay, Tidied


class ReplayScreen(Page):
    AUTO_FOCUS = "#memory"
    help_topic = "replay"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("cancel", "fix_copies", "toggle_copy", "edit_copy", "rule_out", "because"),
        *bindings("note_change", "undo", "ask_agent", "pin", "sort", "delete_copy", "question"),
        *bindings("ask", "verify", "back", "help"),
    ]

    def __init__(self, backend: Backend, replays: list[Replay]) -> None:
        """The last of `replays` is the fix as it stands. The list grows as work goes on here."""
        super().__init__(backend)
        # With the size classes from the start, it is styled once and not twice.
        self.add_class(*self.app.screen_stack[0].classes)
        self._replays = replays
        self._toggled: set[tuple[str, str]] = set()
        self._noted = self._verified = False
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

    @property
    def _replay(self) -> Replay:
        return self._replays[-1]

    @property
    def _ticked(self) -> list[Copy]:
        replay = self._replay
        fixable = (copy for copy in self._standing if copy.suggestion is not None)
        return [c for c in fixable if c.is_ticked(replay.because) != (c.line in self._toggled)]

    @property
    def _standing(self) -> list[Copy]:
        return [copy for copy in self._replay.copies if not copy.is_history(self._replay.because)]

    @property
    def _memory(self) -> RowList:
        return self.query_one("#memory", RowList)

    def _go_on(self, replay: Replay) -> None:
        self._replays.append(replay)
        self._show()

    def _show(self) -> None:
        replay, verdict = self._replay, self._replay.verdict
        banner = self.query_one("#verdict", Static)
        banner.update(Text(safe(word(verdict.message))))
        banner.set_classes(f"-{verdict.tone}")
        query = replay.before.pack.query
        lines = [f"❯ {query}"] if query else []
        lines += [say(f"replay.because_{replay.because}")] if replay.copies else []
        self.query_one("#asked", Static).update(masked(styled("   ".join(lines))))
        self.query_one(Answers).follow((query, replay.change))
        self._agent = []
        self._fill()
        self._memory.mark(self._standing[0].span if self._standing else None)
        self._memory.mark(None)
        if self.bench.agent.name:
            self.background(lambda: self._look_at_agent(None))

    def _fill(self) -> None:
        replay = self._replay
        if isinstance(replay, Tidied):
            memory, recall = tidied_rows(replay)
        else:
            memory, recall = memory_rows(replay, self._ticked), recall_rows(replay)
        self._memory.show(memory + self._pinned, keep_place=True)
        rows = self._agent + recall if self._verified else recall + self._agent
        self.query_one("#recall", RowList).show(rows, keep_place=True)
        self.refresh_bindings()

    async def _look_at_agent(self, answer: Answer | None) -> None:
        self._agent = await self.app.in_thread(after_fix_rows, self.bench, self._replay, answer)
        self._fill()

    def _copy(self) -> Copy:
        row = self._memory.row
        if not (row and isinstance(row.value, Copy)):
            raise MemlensError("replay.no_copy_selected")
        return row.value

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        replay = self._replay
        if action == "cancel":
            streaming = any(answers.streaming for answers in self.query(Answers))
            return bool(self._verifying) or streaming
        fixable = any(copy.suggestion is not None for copy in self._standing)
        offered = {
            "pin": replay.before.pack.query and not replay.undone,
            "ask": replay.before.pack.query,
            "ask_agent": replay.before.pack.query and self.bench.agent.converses,
            "verify": self.bench.agent.has_index and not self._verifying,
            "fix_copies": fixable,
            "toggle_copy": fixable,
            "edit_copy": replay.copies,
            "delete_copy": replay.copies,
            "rule_out": any(copy.likeness != "same" for copy in self._standing),
            "sort": replay.retractions and self._standing,
            "because": any(copy.passage.role == "record" for copy in replay.copies),
            "note_change": replay.retractions and replay.because == "changed" and not self._noted,
        }
        return bool(offered.get(action, True))

    def _repair(self, steps: Callable[[Repairs], Awaitable[Replay | None]]) -> None:
        """An edit that goes on with this fix."""

        async def repair() -> None:
            if replay := await steps(Repairs(self.app, self.engine, self._replay)):
                self._go_on(replay)

        self.flow(repair)

    def _at_once(self, step: Callable[[], None]) -> None:
        try:
            step()
        except MemlensError as error:
            self.complain(error.message)

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        if isinstance(event.row.value, Copy):
            self.action_edit_copy()
        else:
            self.dismiss(event.row.span)

    def action_toggle_copy(self) -> None:
        def toggle() -> None:
            if self._copy().suggestion is None or self._copy() not in self._standing:
                raise MemlensError("replay.not_obvious")
            self._toggled ^= {self._copy().line}
            self._fill()

        self._at_once(toggle)

    def action_rule_out(self) -> None:
        self._at_once(lambda: self._go_on(self._replay.without(self._copy())))

    def action_because(self) -> None:
        self._go_on(self._replay.flipped())

    def action_fix_copies(self) -> None:
        """Nothing is written that the user has not been shown."""
        ticked = self._ticked
        edits = [copy.edit for copy in ticked]
        hidden = {row.part_of or row.value for row in self._memory.out_of_view()}
        if not ticked:
            self.tell(say("replay.none_ticked"))
        elif hidden.isdisjoint(ticked):
            self._repair(lambda repairs: repairs.write(edits))
        else:
            question = say("replay.confirm_copies", count=len(edits))
            self._repair(lambda repairs: repairs.confirmed(edits, question, say("replay.fix")))

    def action_sort(self) -> None:
        async def sort(_: Repairs) -> Replay | None:
            first, spans = self._replay.retractions[0], [copy.span for copy in self._standing]
            truth = first.new.text if first.new else ""
            if not (agreed := await sort_with_model(self, spans, truth, first.old.text)):
                return None
            replay = self._replay
            for copy in self._standing:
                # As for `x`: a model's word does not clear a line that plainly says the same.
                if copy.span in agreed.sound and copy.likeness != "same":
                    replay = replay.without(copy)
            return await agreed.write(Repairs(self.app, self.engine, replay)) or replay

        self._repair(sort)

    def action_edit_copy(self) -> None:
        self._repair(lambda repairs: repairs.edit(self._copy().span))

    def action_delete_copy(self) -> None:
        self._repair(lambda repairs: repairs.delete(self._copy().span))

    def action_note_change(self) -> None:
        async def note(repairs: Repairs) -> Replay | None:
            replay = await repairs.note_change(self._replay)
            self._noted = replay is not None
            return replay

        self._repair(note)

    def action_undo(self) -> None:
        self._repair(lambda _: self.repairs.undo())

    def action_question(self) -> None:
        async def ask(_: Repairs) -> Replay | None:
            replay, replays = self._replay, self.bench.replays
            offered = filter(None, (replay.before.pack.query, replays.question(replay)))
            picker = Pick(say("replay.which_question"), dict.fromkeys(offered), new=True)
            query = await self.app.push_screen_wait(picker)
            return await self.app.in_thread(replays.asked, replay, query) if query else None

        self._repair(ask)

    def action_pin(self) -> None:
        async def pin() -> None:
            test = self.bench.tests.suggest(self._replay)
            await self.app.in_thread(self.bench.tests.pin, test)
            passed = (await self.app.in_thread(self.bench.tests.run, [test])).passed
            rows = [
                Row(styled((f"{name}: ", "dim"), own if isinstance(own, str) else ", ".join(own)))
                for name, own in test.checks.items()
            ]
            state = ("ui.test_passes", "good") if passed else ("ui.test_fails", "warn")
            rows.append(notice(say(state[0]), state[1]))
            self._pinned = section("ui.pinned", rows, file=self.bench.tests.file.name)
            self._fill()
            self._memory.scroll_end(animate=False)
            self.engine.check.request()

        self.flow(pin)

    def action_ask(self) -> None:
        async def ask() -> None:
            if await has_model(self.app, self.bench):
                before, after = self._replay.before, self._replay.after
                self.query_one(Answers).ask(before.pack.query, before.prompt, after.prompt)
                self.refresh_bindings()

        self.flow(ask)

    def action_ask_agent(self) -> None:
        async def ask() -> None:
            query, asking = self._replay.before.pack.query, self.bench.asking
            if agent := await agreed_to_ask(self.app, self.bench, query):
                titles = (
                    say("turns.agent_before", agent=agent),
                    say("turns.agent_after", agent=agent),
                )
                before = asking.before(self._replay.change)
                self.query_one(Answers).ask_agent(query, before, {}, titles)
                self.refresh_bindings()

        self.flow(ask)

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
        self._verified = True
        self.background(lambda: self._verify(cancel))

    async def _verify(self, cancel: threading.Event) -> None:
        self._agent = section("ui.agent_search", [notice(say("ui.verifying"), "warn")])
        self._fill()
        try:
            query = self._replay.before.pack.query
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
