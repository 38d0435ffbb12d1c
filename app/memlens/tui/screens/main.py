"""The query box, the panes, and the keys that act on the selection."""

from __future__ import annotations

import math
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Input, Static

from memlens.tui import engine, graph_edits, tools
from memlens.tui.audit import AuditBar, agreed_plan
from memlens.tui.boxes import LineBox
from memlens.tui.guide import Guide, keys_for_a_pane, keys_for_the_box
from memlens.tui.jobs import Failed
from memlens.tui.keys import KeyBar, bindings
from memlens.tui.offer import ModelOffer
from memlens.tui.panes.board import TABBED, Board
from memlens.tui.panes.flags import Flags
from memlens.tui.panes.turn import Sentence
from memlens.tui.past import GonePane, NewsBar, tell_story
from memlens.tui.question import Answered, Found, Tracing
from memlens.tui.reading import read_turns
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend, Page
from memlens.tui.screens.dialogs import Pick
from memlens.tui.screens.review import ReviewScreen
from memlens.tui.status import Status, StatusBar
from memlens.tui.text import safe
from memlens.tui.typeahead import Keystroke, now
from memlens.words import say
from memlens_core import MemlensError
from memlens_core.values import (
    QUERY_CHARACTERS,
    Anchor,
    Entity,
    Finding,
    Proposal,
    Relation,
    Replay,
    Span,
    Turn,
)

_ON_THE_SELECTION = (
    *("edit", "add", "delete", "outside", "range", "extend", "move_lines"),
    *("why", "author", "ask_without"),
)

_WHATEVER_IS_SELECTED = ("help", "turns", "locate", "search", "news", "command_palette", "leave")
_AT_RISK = "host.at_risk"
_TOO_LONG = ("host.truncated", "host.crowded_out", "host.full")


class QueryBox(LineBox):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", say("keys.to_panes"))]


class MainScreen(Page):
    BLANK = True  # as for the board
    AUTO_FOCUS = "#query"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("search", "turns", "locate", "audit", "triage", "news", "put_back"),
        *bindings("edit", "add", "delete", "undo", "replay", "why", "story", "author"),
        *bindings("ask_without", "sort", "range", "move_lines", "outside", "tidy", "plan"),
        *bindings("agent", "zoom", "fetch_model", "decline_model", "help", "leave"),
        *bindings("open_file", "add_to_file", "budget", "weak", "restore_dismissed"),
        *bindings("choose_model", "draft", "theme", "connect"),
        Binding("escape", "end_range", say("keys.end_range"), priority=True),
        Binding("escape", "search", show=False),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
        Binding("shift+down", "extend(1)", show=False),
        Binding("shift+up", "extend(-1)", show=False),
        *(Binding(str(n), f"pane('{name}')", show=False) for n, name in enumerate(TABBED, 1)),
        Binding("5", "pane('source')", show=False),
        Binding("6", "gone", show=False),
    ]

    def __init__(self, backend: Backend, place: str, *, offers_plugin: bool) -> None:
        super().__init__(backend)
        self.offers_plugin = offers_plugin
        """Never in a demo, whose agent is not real."""
        self.status = Status(place)
        self._replays: list[Replay] = []
        """The latest fix, and the fixes of its copies."""
        self._shown_at = math.inf
        """When the panes last turned to something new."""
        self._has_a_graph = False
        """Whether there are skills or CtxFST files, without which there is nothing to plan."""

    def compose(self) -> ComposeResult:
        yield StatusBar(self.status)
        yield ModelOffer(self.bench)
        with Horizontal(id="ask"):
            yield Static(id="mode")
            yield QueryBox(
                id="query", compact=True, select_on_focus=True, max_length=QUERY_CHARACTERS
            )
        yield Guide()
        yield AuditBar(self.engine)
        yield NewsBar()
        yield Board(self.bench)
        yield GonePane()
        yield KeyBar(self._keys_that_matter)

    def on_mount(self) -> None:
        self._show_mode()
        self._show_status()

    @property
    def board(self) -> Board:
        return self.query_one(Board)

    @property
    def help_topic(self) -> str:  # type: ignore[override]
        question = self.engine.question
        pane = (self.focused and self.focused.id) or "query"
        if not question.text:
            return {"keyword": "problems", "similar": "files"}.get(pane, pane)
        if question.tracing and pane in ("keyword", "similar", "prompt"):
            return "tracing"
        return "suspects" if question.locating and pane == "keyword" else pane

    def _keys_that_matter(self) -> Sequence[str]:
        if isinstance(self.focused, Input):
            keys = keys_for_the_box(self.focused.value)
        else:
            keys = keys_for_a_pane(self.help_topic, self.board, edited=bool(self._replays))
        # Its label would promise the mode that the key is about to leave.
        return [key for key in keys if key != "locate" or not self.engine.question.locating]

    def ready_for(self, key: Keystroke) -> bool:
        """A key that may act on the selection waits for the answer that decides the selection."""
        if not isinstance(key, events.Key) or key.key == "ctrl+q":
            return True
        if isinstance(self.focused, Input) and key.key not in ("up", "down"):
            return True
        bound = self.active_bindings.get(key.key)
        if bound and bound.binding.action in _WHATEVER_IS_SELECTED:
            return True
        typed_blind = key.time < self._shown_at  # the findings, too, bear on what is selected
        return not (self.engine.answering or (typed_blind and self.engine.check.busy))

    def _ask(self, **changes: object) -> None:
        was = self.engine.question
        question = replace(was, **changes)  # type: ignore[arg-type]
        self.engine.ask(question)
        if bool(question.text) != bool(was.text):
            self._show_status()
            self._show_keys()

    def _show_mode(self) -> None:
        question = self.engine.question
        mode = "locate" if question.locating else "search"
        label = say(f"ui.mode_{mode}")
        if question.tracing:
            label = say("turns.mode_pasted" if question.tracing.pasted else "turns.mode_tracing")
        self.query_one("#mode", Static).update(Text(label))
        self.query_one(Input).placeholder = say(f"ui.placeholder_{mode}")

    @on(Input.Changed, "#query")
    def _typed(self, event: Input.Changed) -> None:
        was_tracing = self.engine.question.tracing
        self._ask(text=event.value.strip(), tracing=None)
        if was_tracing:
            self._show_mode()

    @on(Input.Submitted, "#query")
    def _submitted(self) -> None:
        self.board.current.focus()
        if self.engine.question.locating and self.engine.question.text:
            self.action_sort()

    @on(RowList.Highlighted)
    def _show_keys(self) -> None:
        self.query_one(KeyBar).refresh()

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        if event.row.span and not (self.board.ranging and self.board.pane("source").has_focus):
            self.board.select(event.row.span)
        if isinstance(event.row.value, Sentence) and (tracing := self.engine.question.tracing):
            self._ask(tracing=replace(tracing, sentence=event.row.value.text))
            self.action_pane("keyword")
        elif isinstance(proposal := event.row.value, Proposal):
            self._review(lambda: proposal)
        elif isinstance(event.row.value, Finding) and event.row.value.message.code == _AT_RISK:
            self._flow(lambda: self.repairs.apply(self.bench.edits.rescuing))
        elif isinstance(event.row.value, Finding):
            too_long = event.row.value.message.code in _TOO_LONG
            (self.action_tidy if too_long else self.action_triage)()
        elif self.help_topic == "files":
            self.action_pane("source")
        else:
            self.action_edit()

    def on_found(self, event: Found) -> None:
        self.board.show_keyword_hits(event)

    def on_answered(self, event: Answered) -> None:
        if not self.board.answer or self.board.answer.question != event.question:
            self._shown_at = now()
        self.board.show(event)
        if not event.question.text:
            self.status.loaded = {file.path for file in event.prompt.loaded}
            self._show_status()
        if not isinstance(self.focused, Input):
            self._show_keys()

    def on_recollected(self, event: engine.Recollected) -> None:
        self.query_one(NewsBar).show(event.news)
        gone = self.query_one(GonePane)
        if gone.has_focus and not event.gone:
            self.board.current.focus()
        if gone.list(event.query, event.gone):
            self.note_drawn()
            self.refresh_bindings()

    def on_indexed(self, event: engine.Indexed) -> None:
        self.status.files = event.report.files
        self._has_a_graph = event.declares
        if paths := self.bench.files.carried_out():
            self.tell(say("edit.carried_out", paths=paths))
        self.status.running.pop("index", None)
        self._show_status()

    def on_checked(self, event: engine.Checked) -> None:
        if not self.status.checked and self.check_action("connect", ()):
            from memlens.tui.connecting import offer_once

            offer_once(self)
        self.status.checked = event
        if not self.board.checked or not _same(event.findings, self.board.flags.findings):
            self.board.flags, self.board.checked = Flags(event.findings), True
            self.board.show()
        self._show_status()
        for screen in self.app.screen_stack:
            if isinstance(screen, Page):
                screen.take_findings(event.findings)

    def on_progressed(self, event: engine.Progressed) -> None:
        self.status.running[event.stage] = event
        if event.done >= event.total:
            del self.status.running[event.stage]
            if event.stage == "download":
                self.board.show()  # the Similar pane now says that the model is loading
        self._show_status()

    def on_semantic_changed(self) -> None:
        for stage in "download", "embed":
            self.status.running.pop(stage, None)
        self._show_status()

    def on_failed(self, event: Failed) -> None:
        self.status.failed = True
        self._show_status()
        self.complain(event.problem)

    def _show_status(self) -> None:
        self.status.semantic = self.bench.semantic.ready
        self.status.session = self.engine.question.session
        self.query_one(StatusBar).refresh()
        self.query_one(Guide).show(None if self.engine.question.text else self.status)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("put_back", "gone"):
            return any(pane.display for pane in self.query_children(GonePane))
        if isinstance(self.focused, GonePane) and action in _ON_THE_SELECTION:
            return False
        if action == "end_range":
            return self.board.ranging
        if action == "fetch_model":
            return not self.bench.semantic.ready
        if action in ("plan", "draft"):
            return self._has_a_graph
        if action == "choose_model":
            return not any(bar.running for bar in self.query_children(AuditBar))
        if action == "connect":
            return self.offers_plugin and self.bench.agent.can_be_asked
        if action == "author":
            return self.bench.agent.converses
        if action == "ask_without":
            return self.bench.agent.can_be_asked
        if action == "sort":
            tracing = self.engine.question.tracing
            return self.engine.question.locating or bool(tracing and not tracing.pasted)
        if action == "decline_model":
            return any(offer.display for offer in self.query_children(ModelOffer))
        return True

    def _selected(self) -> Span:
        span = self.board.selection
        if span is None:
            raise MemlensError("ui.nothing_selected")
        return span

    def _flow(self, steps: Callable[[], Awaitable[Replay | Span | None]]) -> None:
        """Run a task, and follow where it ends: into the replay view, or to a line."""

        async def follow() -> None:
            outcome = await steps()
            if isinstance(outcome, Replay):
                self._replays = [outcome]
                outcome = await self.app.push_screen_wait(ReviewScreen(self.backend, self._replays))
            if outcome:
                self.board.select(outcome)
            self._show_keys()
            for job in self.engine.sync, self.engine.answer, self.engine.check:
                job.request()
            self._shown_at = now()

        self.flow(follow)

    def _in_the_tree(self, how: str, otherwise: Callable[[Span], Awaitable[Replay | None]]) -> bool:
        """Whether the key was for an entity or a relation, whose flow has then begun."""
        tree = self.board.pane("graph")
        row = tree.picked
        part = row.value if row and isinstance(row.value, Entity | Relation) else None
        if not tree.has_focus or not (part or how == "connect"):
            return False

        async def change() -> Replay | Span | None:
            result = await graph_edits.changed(self, part, how)
            if isinstance(result, Proposal):
                return await self._reviewed(result)
            return result and await otherwise(result)

        self._flow(change)
        return True

    def action_edit(self) -> None:
        if not self._in_the_tree("", self.repairs.edit):
            self._flow(lambda: self.repairs.edit(self._selected()))

    def action_add(self) -> None:
        if not self._in_the_tree("connect", self.repairs.add):
            self._flow(lambda: self.repairs.add(self.board.selection))

    def action_add_to_file(self) -> None:
        self._flow(lambda: self.repairs.add(None))

    def action_delete(self) -> None:
        self.board.hold()
        if not self._in_the_tree("remove", self.repairs.delete):
            self._flow(lambda: self.repairs.delete(self._selected()))

    def action_outside(self) -> None:
        self._flow(lambda: self.repairs.outside(self._selected()))

    def action_undo(self) -> None:
        self._flow(self.repairs.undo)

    def action_replay(self) -> None:
        if self._replays:
            self._flow(lambda: self.app.push_screen_wait(ReviewScreen(self.backend, self._replays)))
        else:
            self.tell(say("ui.no_replay"))

    def action_triage(self) -> None:
        flags, selection = self.board.flags, self.board.selection
        row = self.board.pane("keyword").row
        pointed = row.value if row and isinstance(row.value, Finding) else None
        here = flags.at([selection] if selection else [])
        first = pointed if pointed in here else next(iter(here), None)
        if flags.findings:
            self.query_one(AuditBar).retire()
            self._review(lambda: self.bench.proposals.of_findings(flags.findings), first)
        else:
            self.tell(say("ui.no_problems" if self.board.checked else "ui.checking"))

    def action_turns(self) -> None:
        self.flow(self._pick_turn)

    def action_author(self) -> None:
        async def find() -> None:
            span = self._selected()
            if authors := await self.app.in_thread(self.bench.turns.author, span):
                await self._pick_turn(authors, str(span))
            else:
                self.tell(say("turns.no_author"))

        self.flow(find)

    async def _pick_turn(self, authors: Sequence[Turn] = (), line: str = "") -> None:
        from memlens.tui.screens.turns import TurnsScreen

        if picked := await self.app.push_screen_wait(TurnsScreen(self.bench, authors, line)):
            asked = picked if isinstance(picked, str) else picked.question or picked.answer
            text, box = " ".join(safe(asked).split())[:QUERY_CHARACTERS], self.query_one(Input)
            with box.prevent(Input.Changed):
                box.value = text
            self._ask(text=text, locating=False, tracing=Tracing(picked))
            self._show_mode()
            self.action_pane("keyword")

    async def _read_cause(self, turn: Turn) -> None:
        packet = await self.app.in_thread(self.bench.turns.cause_packet, turn.id)
        await read_turns(self.app, self.bench, [packet], self.bench.turns.read_cause)
        self._ask(tracing=Tracing(turn))

    def action_ask_without(self) -> None:
        from memlens.tui.screens.without import ask_without

        self.flow(lambda: ask_without(self, self._selected()))

    def action_news(self) -> None:
        from memlens.tui.screens.unseen import NewsScreen

        self._flow(lambda: self.app.push_screen_wait(NewsScreen(self.backend)))

    def action_story(self) -> None:
        gone = self.query_one(GonePane)
        removed_line, place = (
            gone.removed_line if gone.has_focus else None,
            self.bench.history.place,
        )
        self.flow(
            lambda: tell_story(self, place(removed_line) if removed_line else self._selected())
        )

    def action_gone(self) -> None:
        self.minimize()
        self.query_one(GonePane).focus()

    def action_put_back(self) -> None:
        if removed_line := self.query_one(GonePane).removed_line:
            history = self.bench.history
            self._flow(lambda: self.repairs.apply(lambda: history.putting_back([removed_line])))

    def action_tidy(self) -> None:
        from memlens.tui.screens.tidy import tidy

        self._flow(lambda: tidy(self))

    def action_range(self) -> None:
        self.board.pane("source").focus()
        self.board.toggle_range()
        self._show_keys()

    def action_end_range(self) -> None:
        if self.board.ranging:
            self.action_range()

    def action_extend(self, steps: int) -> None:
        if not self.board.ranging:
            self.action_range()
        self.board.pane("source").action_move(steps)

    def action_move_lines(self) -> None:
        from memlens.tui.tidying import move

        self.board.hold()
        self._flow(lambda: move(self, self._selected()))

    def action_plan(self) -> None:
        from memlens.tui.screens.plan import PlanScreen

        self._flow(lambda: self.app.push_screen_wait(PlanScreen(self.backend)))

    def action_audit(self) -> None:
        bar = self.query_one(AuditBar)

        async def start() -> None:
            if plan := await agreed_plan(self):
                bar.start(plan)
                self.query_one(Input).clear()  # with no query, the first pane lists the problems
                self.action_pane("keyword")

        if bar.running:
            bar.stop()
        else:
            self.flow(start)

    def action_sort(self) -> None:
        if (tracing := self.engine.question.tracing) and isinstance(turn := tracing.answer, Turn):
            self._flow(lambda: self._read_cause(turn))
        elif statement := self.engine.question.text:
            self._review(lambda: self.bench.proposals.of_correction(statement))

    def _review(self, propose: Callable[[], Proposal], first: Finding | None = None) -> None:
        async def review() -> Span | None:
            return await self._reviewed(await self.app.in_thread(propose), first)

        self._flow(review)

    async def _reviewed(self, proposal: Proposal, first: Finding | None = None) -> Span | None:
        replays: list[Replay] = []
        span = await self.app.push_screen_wait(ReviewScreen(self.backend, replays, proposal, first))
        self._replays = replays or self._replays
        return span

    def action_choose_model(self) -> None:
        self.flow(lambda: tools.change_model(self))

    def action_restore_dismissed(self) -> None:
        self._flow(lambda: tools.restore_dismissed(self))

    def action_draft(self) -> None:
        self._flow(lambda: tools.draft(self, self.board.answer))

    def action_agent(self) -> None:
        self._flow(lambda: tools.agent(self))

    def action_why(self) -> None:
        self._flow(lambda: tools.why(self, self._selected()))

    def action_open_file(self) -> None:
        async def browse() -> Span | None:
            paths = self.bench.files.paths()
            path = await self.app.push_screen_wait(Pick(say("keys.open_file"), paths))
            self.action_pane("source")
            return Span.at(path, 1) if path else None

        self._flow(browse)

    def action_budget(self) -> None:
        async def choose() -> None:
            picker = Pick(say("keys.budget"), ("4000", "2000", "1000", "500", "200"), new=True)
            if typed := await self.app.push_screen_wait(picker):
                if not typed.isdecimal():
                    raise MemlensError("ui.bad_budget", text=typed)
                self._ask(budget=int(typed))

        self._flow(choose)

    def action_weak(self) -> None:
        self.engine.weak ^= True
        self.engine.check.request()

    def action_connect(self) -> None:
        from memlens.tui.connecting import connect

        self.flow(lambda: connect(self))

    def action_theme(self) -> None:
        self.flow(lambda: tools.change_theme(self))

    def action_move(self, steps: int) -> None:
        """Up and down work from the query box too."""
        self.board.current.action_move(steps)

    def action_pane(self, name: str) -> None:
        self.minimize()
        self.board.bring_forward(name)
        self.board.pane(name).focus()

    def action_zoom(self) -> None:
        pane = self.focused if isinstance(self.focused, RowList) else self.board.current
        if self.maximized:
            self.minimize()
        else:
            self.maximize(pane, container=False)
        pane.focus()

    def action_search(self) -> None:
        self.action_end_range()
        self.minimize()
        if self.query_one(Input).has_focus:
            if not self.query_one(Input).value and self.check_action("decline_model", ()):
                self.action_decline_model()
            self.query_one(Input).clear()
        self.query_one(Input).focus()

    def action_locate(self) -> None:
        self._ask(locating=not self.engine.question.locating, tracing=None)
        self._show_mode()
        self.minimize()
        self.query_one(Input).focus()

    def action_fetch_model(self) -> None:
        self.query_one(ModelOffer).close()
        self.engine.fetch_model()

    def action_decline_model(self) -> None:
        self.query_one(ModelOffer).close()

    async def action_leave(self) -> None:
        await self.app.action_quit()


def _same(new: Sequence[Finding], old: Sequence[Finding]) -> bool:
    """Anchors compare by place alone, but a finding must also show its file as it is now."""

    def versions(findings: Sequence[Finding]) -> list[bytes | None]:
        return [s.seen for finding in findings for s in finding.locations if isinstance(s, Anchor)]

    return new == old and versions(new) == versions(old)
