"""The ways to prove a fix: another question, a recall test, answers, the agent's search."""

from __future__ import annotations

import threading
from dataclasses import replace

from memlens.tui.answers import Answers, agreed_to_ask
from memlens.tui.panes.agent import after_fix_rows
from memlens.tui.panes.hits import notice
from memlens.tui.panes.replay import section
from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend, Page
from memlens.tui.screens.dialogs import Confirm, Pick, Report
from memlens.tui.screens.models import has_model
from memlens.tui.text import styled
from memlens.words import say, word
from memlens_core import MemlensError
from memlens_core.values import Answer, Replay


class ProvingPage(Page):
    """The part of the review that works on its replay. It has no keys until there is one."""

    def __init__(self, backend: Backend, replays: list[Replay]) -> None:
        super().__init__(backend)
        # With the size classes from the start, it is styled once and not twice.
        self.add_class(*self.app.screen_stack[0].classes)
        self._replays = replays
        self._verified = self._has_replayed = False
        self._pinned: list[Row] = []
        self._agent: list[Row] = []
        self._verifying: threading.Event | None = None

    def on_unmount(self) -> None:
        if self._verifying:
            self._verifying.set()

    @property
    def _replay(self) -> Replay:
        return self._replays[-1]

    @property
    def _latest(self) -> Replay | None:
        return self._replays[-1] if self._replays else None

    def _fill(self, *, keep_place: bool = True) -> None:
        raise NotImplementedError

    def _show_recall(self, rows: list[Row]) -> None:
        pane = self.query_one("#recall", RowList)
        if not self._has_replayed:  # until now it showed a file
            pane.set_title(say("ui.pane_recall"))
            pane.show([])
            pane.mark(None)
        self._has_replayed = True
        pane.show(self._agent + rows if self._verified else rows + self._agent, keep_place=True)

    def _prove(self) -> None:
        """For a new replay. With a model agreed to, its answers before and after lead."""
        if not self._replays:
            return
        replay, answers, self._agent = self._replay, self.query_one(Answers), []
        query, prompts = replay.before.pack.query, (replay.before.prompt, replay.after.prompt)
        is_new = answers.follow((query, replay.change)) and prompts[0].whole != prompts[1].whole
        if query and is_new and self.bench.chat.chosen and self.bench.proposals.may_send:
            answers.ask(query, *prompts)
        if self.bench.agent.name:
            self.background(lambda: self._look_at_agent(None))

    async def _look_at_agent(self, answer: Answer | None) -> None:
        self._agent = await self.app.in_thread(after_fix_rows, self.bench, self._replay, answer)
        self._fill()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        replay, answers = self._latest, self.query(Answers)
        query = replay and replay.before.pack.query
        offered = {
            "cancel": self._verifying or any(pane.streaming for pane in answers),
            "accept": any(pane.agent_has_changed for pane in answers),
            "question": replay,
            "pin": replay and query and not replay.undone,
            "ask": query,
            "save_script": replay and not replay.undone,
            "ask_agent": query and self.bench.agent.can_be_asked,
            "verify": replay and self.bench.agent.has_index and not self._verifying,
        }
        return bool(offered.get(action, True))

    def action_accept(self) -> None:
        """The real agent's new answer is right."""
        self._replays[-1] = replace(self._replay, is_confirmed=True)
        self._fill()

    def action_question(self) -> None:
        async def ask() -> None:
            replay, replays = self._replay, self.bench.replays
            offered = filter(None, (replay.before.pack.query, replays.subject(replay)))
            picker = Pick(say("replay.which_question"), dict.fromkeys(offered), new=True)
            if query := await self.app.push_screen_wait(picker):
                self._replays.append(await self.app.in_thread(replays.asked, replay, query))
                self._fill()
                self._prove()

        self.flow(ask)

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
            self.query_one("#memory", RowList).scroll_end(animate=False)
            self.engine.check.request()

        self.flow(pin)

    def action_save_script(self) -> None:
        from memlens.recording.saving import save_script

        async def save() -> None:
            command = await self.app.in_thread(save_script, self.bench, self._replay)
            self.app.copy_to_clipboard(command)
            rows = [notice(say("record.saved", command=command), "")]
            await self.app.push_screen_wait(Report(say("keys.save_script_help"), rows))

        self.flow(save)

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
