"""Pick a goal, toggle states, mark steps, and watch the plan and the prompt follow."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.widgets import Static

from memlens.plan_words import Line, event_line, plan_lines
from memlens.tui.keys import KeyBar, bindings
from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice, short
from memlens.tui.panes.prompt import recalled_rows
from memlens.tui.panes.replay import section
from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend, Page
from memlens.tui.screens.dialogs import Confirm, Pick
from memlens.tui.screens.review import ReviewScreen
from memlens.tui.text import masked, styled
from memlens.words import say, word
from memlens_core import MemlensError
from memlens_core.values import DEFAULT_SESSION, Span, State

_TONES = {"heading": "title", "step": "accent", "detail": "", "problem": "warn"}
_MOST_STATES = 500


@dataclass(frozen=True, slots=True)
class Critique:
    avoid: frozenset[str] = frozenset()
    first: str | None = None
    cheapest: bool = False


class PlanScreen(Page):
    AUTO_FOCUS = "#plan"
    help_topic = "plan"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("goal", "toggle_state", "done", "failed", "avoid", "first", "cheapest"),
        *bindings("reset_critique", "session", "reset_session", "edit", "add", "back", "help"),
    ]

    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._critique = Critique()

    @property
    def _session(self) -> str:
        return self.engine.question.session or DEFAULT_SESSION

    def compose(self) -> ComposeResult:
        yield Static(id="verdict")
        with Container(classes="columns", id="world"):
            yield RowList("states", say("ui.pane_states"))
            yield RowList("plan", say("ui.pane_plan"))
            yield RowList("prompt", say("ui.pane_prompt"))
        yield KeyBar()

    def on_mount(self) -> None:
        self.flow(lambda: self._use_session(self._session))

    async def _use_session(self, name: str) -> None:
        self.engine.ask(replace(self.engine.question, session=name))
        self._critique = Critique()
        await self._show()

    def _update(self, change: Callable[[], object] = tuple) -> None:
        self.flow(lambda: self._show(change))

    async def _show(self, change: Callable[[], object] = tuple) -> None:
        await self.app.in_thread(change)
        for name, rows in (await self.app.in_thread(self._contents)).items():
            self.get_widget_by_id(name, RowList).show(rows, keep_place=True)
        self.query_one("#verdict", Static).update(masked(styled(self._headline())))

    def _headline(self) -> str:
        wish = self._critique
        parts = [
            say("ui.session", name=self._session),
            say("ui.by_cost" if wish.cheapest else "ui.by_steps"),
            say("ui.avoiding", skills=sorted(wish.avoid)) if wish.avoid else "",
            say("ui.forcing", skill=wish.first) if wish.first else "",
        ]
        return " · ".join(filter(None, parts))

    def _contents(self) -> dict[str, list[Row]]:
        world, session, wish = self.bench.world, self._session, self._critique
        look = self.bench.look
        goal, states = world.session(session).goal, look(lambda: world.states(session))
        try:
            plan = look(lambda: world.plan(session, None, wish.avoid, wish.first, wish.cheapest))
            steps = list(map(_plan_row, plan_lines(plan)))
        except MemlensError as error:
            hint = say("ui.pick_goal" if states else "ui.no_skills")
            steps = [notice(word(error.message) if goal else hint, "")]
        listed = [_state_row(state, state.id == goal) for state in states[:_MOST_STATES]]
        events = [notice(event_line(e).text[11:]) for e in world.events(session)[::-1][:20]]
        asked = self.engine.question
        assemble = partial(
            self.bench.recall.assemble, budget=asked.budget, session=session, avoid=wish.avoid
        )
        prompt = look(lambda: assemble(self.bench.search(asked.text)))
        return {
            "states": [*listed, Row(""), *section("ui.events", events)],
            "plan": steps,
            "prompt": recalled_rows(prompt, Flags()),
        }

    def _row(self) -> Row | None:
        return self.focused.row if isinstance(self.focused, RowList) else None

    def _skill(self) -> str | None:
        """The skill under the cursor, or else the plan's first step."""
        pane = self.query_one("#plan", RowList)
        lines = (row.value for row in (pane.row, *pane.roots) if row)
        skill = next((line.skill for line in lines if isinstance(line, Line) and line.skill), None)
        if skill is None:
            self.tell(say("ui.no_step"))
        return skill

    def _span(self) -> Span:
        row = self._row()
        if not row or not row.span:
            raise MemlensError("ui.nothing_selected")
        return row.span

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        if isinstance(event.row.value, State):
            self.action_toggle_state()
        elif event.row.span:
            self.dismiss(event.row.span)

    def action_toggle_state(self) -> None:
        row, world = self.query_one("#states", RowList).row, self.bench.world
        if not self.query_one("#states").has_focus:
            self.query_one("#states").focus()
        elif row and isinstance(state := row.value, State):
            change = world.unset_state if state.active else world.set_state
            self._update(lambda: change(self._session, state.id))

    def action_done(self) -> None:
        if skill := self._skill():
            if skill == self._critique.first:
                self._critique = replace(self._critique, first=None)
            self._update(lambda: self.bench.world.apply_success(self._session, skill))

    def action_failed(self) -> None:
        if skill := self._skill():
            self._update(lambda: self.bench.world.apply_failure(self._session, skill))

    def action_avoid(self) -> None:
        if skill := self._skill():
            self._wish(Critique(self._critique.avoid ^ {skill}, None, self._critique.cheapest))

    def action_first(self) -> None:
        if skill := self._skill():
            self._wish(replace(self._critique, first=skill, avoid=self._critique.avoid - {skill}))

    def action_cheapest(self) -> None:
        self._wish(replace(self._critique, cheapest=not self._critique.cheapest))

    def action_reset_critique(self) -> None:
        self._wish(Critique())

    def _wish(self, critique: Critique) -> None:
        self._critique = critique
        self._update()

    def action_goal(self) -> None:
        async def choose() -> None:
            goals = await self.app.in_thread(self.bench.world.goals, self._session)
            if not goals:
                raise MemlensError("ui.no_skills")
            ids = {f"{goal.name}  ({goal.id})": goal.id for goal in goals}
            if choice := await self.app.push_screen_wait(Pick(say("keys.goal_help"), ids)):
                await self._show(lambda: self.bench.world.set_goal(self._session, ids[choice]))

        self.flow(choose)

    def action_session(self) -> None:
        async def choose() -> None:
            names = dict.fromkeys([self._session, *self.bench.world.sessions()])
            if name := await self.app.push_screen_wait(Pick(say("keys.session"), names, new=True)):
                await self._use_session(name)

        self.flow(choose)

    def action_reset_session(self) -> None:
        async def reset() -> None:
            question = Confirm(say("ui.confirm_reset"), say("ui.discard"), risky=True)
            if await self.app.push_screen_wait(question):
                await self._show(lambda: self.bench.world.reset(self._session))

        self.flow(reset)

    def action_edit(self, adding: bool = False) -> None:
        async def edit() -> None:
            repairs = self.repairs
            if replay := await (repairs.add if adding else repairs.edit)(self._span()):
                await self.app.push_screen_wait(ReviewScreen(self.backend, [replay]))
                await self._show()

        self.flow(edit)

    def action_add(self) -> None:
        self.action_edit(adding=True)


def _plan_row(line: Line) -> Row:
    text = styled("  " * line.depth, (line.text, _TONES[line.role]))
    place = styled((short(line.span), "dim")) if line.span and line.role == "problem" else None
    return Row(text, line.span, note=place, wrap=True, hang=2 * line.depth + 2, value=line)


def _state_row(state: State, is_goal: bool) -> Row:
    box = ("[x] ", "good") if state.active else ("[ ] ", "dim")
    tail = styled((f"★ {say('keys.goal')}", "warn")) if is_goal else None
    note = styled((f"    {state.id}", "dim")) if state.name != state.id else None
    return Row(styled(box, state.name), state.span, note, tail, value=state)
