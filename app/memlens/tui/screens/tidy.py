"""Mark lines and sections of the always-loaded files, and watch the meter."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from memlens.tui.keys import KeyBar, bindings
from memlens.tui.panes.source import between
from memlens.tui.panes.tidy import Outline, Stretch, meter_rows
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend, Page
from memlens.tui.screens.dialogs import Confirm
from memlens.tui.tidying import destination, written
from memlens.words import say
from memlens_core import MemlensError
from memlens_core.values import Anchor, Effect, Finding, Mark, Replay, Survey

_REACH = 150
_ROOMY = 40


async def tidy(page: Page) -> Replay | None:
    survey = await page.app.in_thread(page.bench.tidy.survey)
    if not survey.files:
        raise MemlensError("tidy.nothing_loaded")
    screen = TidyScreen(
        page.backend, survey, await page.app.in_thread(page.bench.tidy.forecast, ())
    )
    await page.app.push_screen_wait(screen)
    return screen.tidied


class TidyScreen(Page):
    AUTO_FOCUS = "#outline"
    help_topic = "tidy"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("mark_move", "mark_archive", "mark_delete", "take_suggested", "write_marks"),
        *bindings("range", "mark_keep", "unmark", "back", "help"),
        Binding("shift+down", "extend(1)", show=False),
        Binding("shift+up", "extend(-1)", show=False),
    ]

    def __init__(self, backend: Backend, survey: Survey, effect: Effect) -> None:
        super().__init__(backend)
        self.tidied: Replay | None = None
        self._survey, self._effect = survey, effect
        self._outline = Outline(survey, effect, roomy=False)
        self._steps: list[list[Mark]] = []
        """The marks that each key made."""
        self._origin: Anchor | None = None
        """Where the range began."""

    def compose(self) -> ComposeResult:
        yield RowList("meter")
        with Container(classes="columns"):
            yield RowList("outline", say("tidy.outline"))
            yield RowList("lines")
        yield KeyBar()

    def on_mount(self) -> None:
        self._pane("meter").can_focus = self._pane("lines").can_focus = False
        self._show()

    def on_resize(self) -> None:
        self.call_after_refresh(self._point)

    def _pane(self, name: str) -> RowList:
        return self.get_widget_by_id(name, RowList)

    @property
    def _marks(self) -> list[Mark]:
        return [mark for step in self._steps for mark in step]

    @property
    def _under_cursor(self) -> Sequence[Anchor]:
        row = self._pane("outline").row
        return row.value.spans if row and isinstance(row.value, Stretch) else ()

    @property
    def _range(self) -> Anchor | None:
        row = self._pane("outline").row
        return between(self._origin, self._under_cursor[0]) if row and row.span else None

    @property
    def _selected(self) -> Sequence[Anchor]:
        return [span] if (span := self._range) else self._under_cursor

    def _show(self) -> None:
        self._outline = Outline(self._survey, self._effect, roomy=self.app.size.height >= _ROOMY)
        self._pane("outline").redraw(self._outline.rows())
        self._point()
        self.refresh_bindings()

    @on(RowList.Highlighted)
    def _point(self) -> None:
        """The meter and the source follow the cursor."""
        if not (spans := self._selected):
            return
        span, lines = spans[0], self._pane("lines")
        self._origin = self._origin if self._range else None
        self._pane("outline").mark(self._range)
        row = self._pane("outline").row
        grouped = row and isinstance(row.value, Stretch) and row.value.is_group
        shown = self._survey.files[0].span if grouped else span
        self._pane("meter").show(meter_rows(self._effect, shown.path, self.size.width - 4))
        cursor = self._under_cursor[0]
        lines.set_title(span.path, say("tidy.range_on") if self._origin else "")
        lines.show(self._outline.source(cursor, _REACH))
        lines.mark(span)
        lines.bring_to_top(cursor)

    def take_findings(self, findings: Sequence[Finding]) -> None:
        self.flow(self._catch_up)

    async def _catch_up(self) -> None:
        """Follow what another program wrote meanwhile."""
        tidy = self.bench.tidy
        await self.app.in_thread(self.bench.files.sync)
        if self._survey.version == self.bench.files.version:
            return
        marks = await self.app.in_thread(tidy.refreshed, self._marks)
        if lost := {mark.span.path for mark in self._marks} - {mark.span.path for mark in marks}:
            self.tell(say("tidy.marks_lost", paths=sorted(lost)))
        self._survey, self._origin = await self.app.in_thread(tidy.survey), None
        await self._take([[mark] for mark in marks])

    async def _take(self, steps: list[list[Mark]]) -> None:
        marks = [mark for step in steps for mark in step]
        self._effect = await self.app.in_thread(self.bench.tidy.forecast, marks)
        self._steps, self._origin = steps, None
        self._show()

    def _mark(self, make: Callable[[Sequence[Anchor]], Awaitable[list[Mark]]]) -> None:
        async def step() -> None:
            if marks := await make(self._selected):
                await self._take([*self._steps, marks])
            await self._catch_up()

        self.flow(step)

    def _mark_each(self, make: Callable[[Anchor], Mark]) -> None:
        self._mark(lambda spans: self.app.in_thread(lambda: list(map(make, spans))))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("mark_keep", "unmark"):
            return bool(self._steps)
        return action != "take_suggested" or bool(self._survey.removables)

    def action_mark_delete(self) -> None:
        self._mark_each(lambda span: Mark(span, "delete"))

    def action_mark_archive(self) -> None:
        self._mark_each(self.bench.tidy.archiving)

    def action_mark_keep(self) -> None:
        self._mark_each(lambda span: Mark(span, "keep"))

    def action_mark_move(self) -> None:
        async def move(spans: Sequence[Anchor]) -> list[Mark]:
            used = [mark.to for mark in reversed(self._marks) if mark.fate == "move"]
            path = await destination(self, spans[0], used)
            return [self.bench.tidy.moving(span, path) for span in spans] if path else []

        self._mark(move)

    def action_take_suggested(self) -> None:
        async def take(spans: Sequence[Anchor]) -> list[Mark]:
            removables = [s for s in self._survey.removables if any(map(s.span.overlaps, spans))]
            if not removables:
                raise MemlensError("tidy.none_suggested")
            archive = self.bench.tidy.archiving
            return [
                archive(s.span) if s.fate == "archive" else Mark(s.span, s.fate) for s in removables
            ]

        self._mark(take)

    def action_unmark(self) -> None:
        self.flow(lambda: self._take(self._steps[:-1]))

    def action_range(self) -> None:
        self._origin = None if self._origin else next(iter(self._under_cursor), None)
        self._point()

    def action_extend(self, steps: int) -> None:
        if not self._origin:
            self.action_range()
        self._pane("outline").action_move(steps)

    def action_write_marks(self) -> None:
        async def write() -> None:
            await self._catch_up()
            self.tidied = await written(self, self._marks)
            if self.tidied:
                self.dismiss(None)

        self.flow(write)

    def action_back(self) -> None:
        async def leave() -> None:
            question = Confirm(say("tidy.discard"), say("tidy.leave"), risky=True)
            if not self._effect.going or await self.app.push_screen_wait(question):
                self.dismiss(None)

        if self._origin:
            self.action_range()
        else:
            self.flow(leave)
