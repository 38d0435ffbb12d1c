"""Step through the findings, with both sides in context. Nothing is fixed unasked."""

from __future__ import annotations

import datetime
import re
from collections.abc import Awaitable, Callable, Sequence
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.widgets import Static

from memlens.tui.keys import KeyBar, key
from memlens.tui.panes.flags import CONFLICTS, SIGNS, Flags
from memlens.tui.panes.hits import short
from memlens.tui.panes.source import window_rows
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import COMMON_KEYS, Backend, Page
from memlens.tui.screens.replay import ReplayScreen
from memlens.tui.text import styled
from memlens.words import say, word
from memlens_core.values import Edit, Finding, Replay, Span

_CONTEXT = 12
_MOST_LINES = 500
_SECOND_CLAUSE = re.compile(r"(?:[，；。、]|[,;.] )\w")
_SIDES = ("first", "second")


class TriageScreen(Page):
    AUTO_FOCUS = "#first"
    help_topic = "triage"
    BINDINGS: ClassVar[list[BindingType]] = [
        key("n", "next"),
        key("p", "previous", show=False),
        key("1", "keep_first"),
        key("2", "keep_second"),
        key("e", "edit"),
        key("s", "supersede"),
        key("x", "dismiss_finding"),
        key("u", "restore_finding", show=False),
        key("d", "delete", show=False),
        key("escape,q", "back"),
        *COMMON_KEYS,
    ]

    def __init__(
        self, backend: Backend, findings: Sequence[Finding], first: Finding | None
    ) -> None:
        super().__init__(backend)
        self._findings = list(findings)
        self._at = self._findings.index(first) if first else 0
        self._dismissed: list[Finding] = []

    @property
    def _finding(self) -> Finding:
        return self._findings[self._at]

    def compose(self) -> ComposeResult:
        yield Static(id="verdict")
        yield Static(id="asked")
        with Container(classes="columns"):
            yield from map(RowList, _SIDES)
        yield KeyBar()

    def on_mount(self) -> None:
        self._show()

    def _show(self) -> None:
        if not self._findings:
            self.tell(say("ui.no_problems"))
            self.dismiss(None)
            return
        self._at %= len(self._findings)
        finding = self._finding
        banner = self.query_one("#verdict", Static)
        kind = f"{SIGNS[finding.severity]} {say(f'ui.kind_{finding.kind}')}"
        banner.update(styled(f"{kind}  ·  {self._at + 1}/{len(self._findings)}"))
        banner.set_classes("-bad" if finding.severity == "error" else "-warn")
        others = list(map(short, finding.locations[2:8]))
        also = f"  {say('ui.also_at', places=others)}" if others else ""
        self.query_one("#asked", Static).update(styled(word(finding.message), also))
        for number, name in enumerate(_SIDES):
            pane = self.query_one(f"#{name}", RowList)
            pane.display = number < len(finding.locations)
            if pane.display:
                self._show_side(pane, number + 1, finding.locations[number])
        self.query_one("#first").focus()
        self.refresh_bindings()

    def _show_side(self, pane: RowList, number: int, span: Span) -> None:
        start = max(span.line - 1 - _CONTEXT, 0)
        stop = min(span.end_line + _CONTEXT, start + _MOST_LINES)
        rows = window_rows(span, start, stop, Flags())
        passage = self.bench.files.passage_at(span)
        title = f"{number} · {span} · {(passage and passage.date) or say('ui.undated')}"
        pane.set_title(title)
        pane.show(rows)
        pane.mark(span)
        self.background(lambda: self._blame(pane, title, span))

    async def _blame(self, pane: RowList, title: str, span: Span) -> None:
        found = await self.app.in_thread(self.bench.files.blame, span)
        if found and self._findings and span in self._finding.locations:
            pane.set_title(title, say("ui.blame", author=found[0], date=found[1]))

    def _pointed(self) -> Span:
        """The line under the cursor, or the whole side if the cursor is within it."""
        pane = self.focused if isinstance(self.focused, RowList) else self.query_one(RowList)
        side = self._finding.locations[_SIDES.index(pane.id or "first")]
        return (
            pane.row.span
            if pane.row and pane.row.span and not pane.row.span.overlaps(side)
            else side
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not self._findings:
            return False
        if action in ("keep_first", "keep_second"):
            rivals = self._finding.kind in (*CONFLICTS, "duplicate")
            return rivals and len(self._finding.locations) > 1
        if action == "supersede":
            return self._finding.kind in CONFLICTS
        return bool(self._dismissed) if action == "restore_finding" else True

    def _repair(self, steps: Callable[[], Awaitable[Replay | None]]) -> None:
        async def repair() -> None:
            if replay := await steps():
                await self.app.push_screen_wait(ReplayScreen(self.backend, [replay]))
                self._findings = await self.app.in_thread(self.engine.findings)
                self._show()

        self.flow(repair)

    def action_next(self) -> None:
        self._at += 1
        self._show()

    def action_previous(self) -> None:
        self._at -= 1
        self._show()

    def action_keep_first(self) -> None:
        self._drop(self._finding.locations[1])

    def action_keep_second(self) -> None:
        self._drop(self._finding.locations[0])

    def _drop(self, span: Span) -> None:
        passage = self.bench.files.passage_at(span)
        more = passage and self._finding.kind in CONFLICTS and _SECOND_CLAUSE.search(passage.text)
        question = "ui.confirm_delete_more" if more else "ui.confirm_delete"
        self._repair(lambda: self.repairs.delete(span, question))

    @on(RowList.Chosen)
    def action_edit(self) -> None:
        self._repair(lambda: self.repairs.edit(self._pointed()))

    def action_delete(self) -> None:
        self._repair(lambda: self.repairs.delete(self._pointed()))

    def action_supersede(self) -> None:
        def mark() -> Awaitable[Replay | None]:
            draft = self.bench.edits.replacing(self._pointed())
            edit: Edit = draft.superseded(datetime.date.today()).edit
            return self.repairs.confirmed([edit], say("ui.confirm_supersede"), say("ui.save"))

        self._repair(mark)

    def action_dismiss_finding(self) -> None:
        async def dismiss() -> None:
            finding = self._finding
            await self.app.in_thread(self.bench.findings.dismiss, finding.id)
            self.engine.check.request()
            self._dismissed.append(self._findings.pop(self._at))
            self.tell(say("ui.dismissed", id=finding.id))
            self._show()

        self.flow(dismiss)

    def action_restore_finding(self) -> None:
        async def restore() -> None:
            await self.app.in_thread(self.bench.findings.restore, self._dismissed[-1].id)
            self.engine.check.request()
            self._findings.insert(self._at, self._dismissed.pop())
            self._show()

        self.flow(restore)

    def action_back(self) -> None:
        self.dismiss(self._finding.locations[0])
