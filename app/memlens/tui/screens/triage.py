"""Step through the findings, with both sides in context. Nothing is fixed unasked."""

from __future__ import annotations

import datetime
import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.widgets import Static

from memlens.tui.groups import pick_group
from memlens.tui.keys import KeyBar, bindings
from memlens.tui.panes.diff import changed_rows
from memlens.tui.panes.flags import CONFLICTS, SIGNS, Flags
from memlens.tui.panes.history import dropped_rows, when, who
from memlens.tui.panes.hits import notice, short
from memlens.tui.panes.source import window_rows
from memlens.tui.past import tell_story
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend, Page
from memlens.tui.screens.replay import ReplayScreen
from memlens.tui.sides import Side, sides_of, suggestion_for
from memlens.tui.text import styled
from memlens.words import say, word
from memlens_core.values import Anchor, Edit, Finding, RemovedLine, Replay, Span

_LEAST_CONTEXT = 12
_MOST_LINES = 500
_SECOND_CLAUSE = re.compile(r"(?:[，；。、]|[,;.] )\w")
_PANES = ("first", "second")


class TriageScreen(Page):
    AUTO_FOCUS = "#first"
    help_topic = "triage"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("accept", "put_back", "put_back_all", "next", "edit", "dismiss_finding"),
        *bindings("restore_finding", "keep_first", "keep_second", "delete", "supersede"),
        *bindings("previous", "dismiss_group", "story", "back", "help"),
    ]

    def __init__(
        self, backend: Backend, findings: Sequence[Finding], first: Finding | None
    ) -> None:
        super().__init__(backend)
        self._findings = list(findings)
        self._at = self._findings.index(first) if first else 0
        self._sides: list[Side] = []
        self._suggestion: Edit | None = None
        self._dropped: list[RemovedLine] = []
        """The beliefs that a `lost` finding counts. They take the place of its sides."""
        self._dismissed: list[list[Finding]] = []
        """What each dismissal took away, for `u` to bring back."""

    @property
    def _finding(self) -> Finding:
        return self._findings[self._at]

    def compose(self) -> ComposeResult:
        yield Static(id="verdict")
        message, suggestion = RowList("message"), RowList("suggestion", say("ui.suggestion"))
        message.can_focus = suggestion.can_focus = suggestion.display = False
        yield from (message, suggestion)
        with Container(classes="columns"):
            yield from map(RowList, _PANES)
        yield KeyBar()

    def on_mount(self) -> None:
        self.flow(self._show)

    def take_findings(self, findings: Sequence[Finding]) -> None:
        """An audit adds to the list. The finding in view stays exactly as it is shown."""
        if self._findings and self._sides:
            shown, ids = self._finding, [finding.id for finding in findings]
            self._at = ids.index(shown.id) if shown.id in ids else self._at
            away = {shown.id, *(finding.id for group in self._dismissed for finding in group)}
            self._findings = [finding for finding in findings if finding.id not in away]
            self._at = min(self._at, len(self._findings))
            self._findings.insert(self._at, shown)
            self._show_banner()

    async def _show(self) -> None:
        if not self._findings:
            self.tell(say("ui.no_problems"))
            self.dismiss(None)
            return
        self._at %= len(self._findings)
        finding, bench = self._finding, self.bench
        self._sides, self._suggestion = await self.app.in_thread(
            lambda: (sides_of(bench, finding), suggestion_for(bench, finding))
        )
        lost = finding.kind == "lost"
        self._dropped = await self.app.in_thread(bench.history.dropped, finding) if lost else []
        self._show_banner()
        others = list(map(short, finding.locations[2:8]))
        also = f"  {say('ui.also_at', places=others)}" if others else ""
        self.query_one("#message", RowList).show([notice(word(finding.message) + also, "")])
        self._show_suggestion()
        for number, name in enumerate(_PANES):
            pane = self.query_one(f"#{name}", RowList)
            pane.display = number < (1 if self._dropped else len(self._sides))
            if pane.display and self._dropped:
                self._show_dropped(pane)
            elif pane.display:
                self._show_side(pane, number + 1, self._sides[number])
        self.query_one("#first").focus()
        self.refresh_bindings()
        self.note_drawn()

    def _show_banner(self) -> None:
        finding, banner = self._finding, self.query_one("#verdict", Static)
        kind = f"{SIGNS[finding.severity]} {say(f'ui.kind_{finding.kind}')}"
        banner.update(styled(f"{kind}  ·  {self._at + 1}/{len(self._findings)}"))
        banner.set_classes("-bad" if finding.severity == "error" else "-warn")

    def _show_suggestion(self) -> None:
        pane, edit = self.query_one("#suggestion", RowList), self._suggestion
        pane.display = edit is not None
        if edit:
            pane.show(changed_rows(Anchor.of(edit.span).source.split("\n"), edit.text.split("\n")))

    def _show_dropped(self, pane: RowList) -> None:
        change = self._dropped[0].change
        title = f"{say('history.gone')} {len(self._dropped)}"
        pane.set_title(title, f"{who(change)} · {when(change.at)}")
        pane.remove_class("-doubted")
        was = pane.row and pane.row.value
        pane.show(dropped_rows(self._dropped))
        pane.mark(None)
        if (
            isinstance(was, RemovedLine) and was.change.id == change.id
        ):  # go on from the last put back
            same_file = (f for f in self._dropped if f.line.path == was.line.path)
            following = next((f for f in same_file if f.line >= was.line), self._dropped[0])
            pane.action_move(self._dropped.index(following))

    def _show_side(self, pane: RowList, number: int, side: Side) -> None:
        span, context = side.span, max(self.app.size.height // 2 - 6, _LEAST_CONTEXT)
        start = max(span.line - 1 - context, 0)
        stop = min(span.end_line + context, start + _MOST_LINES)
        title = f"{number} · {side.caption}"
        pane.set_title(title)
        pane.set_class(side.doubted, "-doubted")
        pane.show(window_rows(span, start, stop, Flags()))
        pane.mark(span)

        async def blame() -> None:
            found = await self.app.in_thread(self.bench.files.blame, span)
            if found and side in self._sides and not self._dropped:
                pane.set_title(title, say("ui.blame", author=found[0], date=found[1]))

        self.background(blame)

    def _pointed(self) -> Span:
        """The line under the cursor, or the whole side if the cursor is within it."""
        pane = self.query_one("#second" if self._on_second else "#first", RowList)
        side, under = self._sides[self._on_second].span, pane.row and pane.row.span
        return under if isinstance(under, Span) and not under.overlaps(side) else side

    @property
    def _former(self) -> RemovedLine | None:
        row = self.query_one("#first", RowList).row
        return row.value if row and isinstance(row.value, RemovedLine) else None

    @property
    def _on_second(self) -> bool:
        return self.focused is not None and self.focused.id == "second"

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not self._findings:
            return False
        kind = self._finding.kind
        rivals = kind in (*CONFLICTS, "duplicate") and len(self._sides) > 1
        return {
            "accept": self._suggestion is not None,
            "put_back": bool(self._dropped),
            "put_back_all": bool(self._dropped),
            "edit": not self._dropped,
            "delete": not self._dropped,
            "keep_first": rivals,
            "keep_second": rivals,
            "supersede": kind in (*CONFLICTS, "expired"),
            "dismiss_group": sum(finding.kind == kind for finding in self._findings) > 1,
            "restore_finding": bool(self._dismissed),
        }.get(action, True)

    def _repair(self, steps: Callable[[], Awaitable[Replay | None]]) -> None:
        async def repair() -> None:
            twins = self._finding.kind == "duplicate"
            if replay := await steps():
                if twins and not any(hunk.new for hunk in replay.change.hunks):
                    replay = replace(replay, copies=(), retractions=())  # no fact was taken back
                await self.app.push_screen_wait(ReplayScreen(self.backend, [replay]))
                ahead = [finding.id for finding in self._findings[self._at :]]
                self._findings = await self.app.in_thread(self.engine.findings)
                places = {finding.id: at for at, finding in enumerate(self._findings)}
                self._at = next((places[each] for each in ahead if each in places), 0)
                await self._show()

        self.flow(repair)

    def action_next(self, steps: int = 1) -> None:
        async def move() -> None:
            self._at += steps
            await self._show()

        self.flow(move)

    def action_previous(self) -> None:
        self.action_next(-1)

    def action_accept(self) -> None:
        if edit := self._suggestion:
            self._repair(lambda: self.repairs.write([edit]))

    def action_keep_first(self) -> None:
        self._drop(self._sides[1])

    def action_keep_second(self) -> None:
        self._drop(self._sides[0])

    def _drop(self, side: Side) -> None:
        question = "ui.confirm_delete"
        if self._finding.kind in CONFLICTS and side.passage:
            if _SECOND_CLAUSE.search(side.passage.text):
                question = "ui.confirm_delete_more"
            elif side.is_history:
                question = "ui.confirm_delete_record"
        self._repair(lambda: self.repairs.delete(side.span, question))

    def action_put_back(self) -> None:
        if removed_line := self._former:
            history = self.bench.history
            self._repair(lambda: self.repairs.apply(lambda: history.putting_back([removed_line])))

    def action_put_back_all(self) -> None:
        change = partial(self.bench.history.putting_back, self._dropped)
        question = say("history.confirm_all", count=len(self._dropped))
        self._repair(lambda: self.repairs.apply(change, question, say("keys.put_back")))

    def action_story(self) -> None:
        removed_line, place = self._former, self.bench.history.place
        self.flow(
            lambda: tell_story(self, place(removed_line) if removed_line else self._pointed())
        )

    @on(RowList.Chosen)
    def _chosen(self) -> None:
        (self.action_story if self._dropped else self.action_edit)()

    def action_edit(self) -> None:
        self._repair(lambda: self.repairs.edit(self._pointed()))

    def action_delete(self) -> None:
        self._repair(lambda: self.repairs.delete(self._pointed()))

    def action_supersede(self) -> None:
        def mark() -> Awaitable[Replay | None]:
            edit = (
                self.bench.edits.replacing(self._pointed()).superseded(datetime.date.today()).edit
            )
            return self.repairs.confirmed([edit], say("ui.confirm_supersede"), say("ui.save"))

        self._repair(mark)

    def action_dismiss_finding(self) -> None:
        self.flow(lambda: self._set_aside([self._finding]))

    def action_dismiss_group(self) -> None:
        async def choose() -> None:
            title = say("ui.which_to_dismiss")
            if group := await pick_group(self.app, title, self._findings, [self._finding]):
                await self._set_aside(group)

        self.flow(choose)

    async def _set_aside(self, group: list[Finding]) -> None:
        ids = [finding.id for finding in group]
        await self.app.in_thread(self.bench.findings.dismiss, *ids)
        self.engine.check.request()
        self._dismissed.append(group)
        self._at -= sum(finding.id in ids for finding in self._findings[: self._at])
        self._findings = [finding for finding in self._findings if finding.id not in ids]
        self.app.clear_notifications()
        self.tell(say("ui.dismissed" if self._findings else "ui.dismissed_last", count=len(group)))
        await self._show()

    def action_restore_finding(self) -> None:
        async def restore() -> None:
            ids = [finding.id for finding in self._dismissed[-1]]
            await self.app.in_thread(self.bench.findings.restore, *ids)
            self.engine.check.request()
            self._findings[self._at : self._at] = self._dismissed.pop()
            self.app.clear_notifications()
            await self._show()

        self.flow(restore)

    def action_back(self) -> None:
        self.dismiss(self._finding.locations[0])
