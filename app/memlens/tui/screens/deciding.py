"""The person's decisions on a proposal: tick, reword or rule out each edit."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from textual import on

from memlens.tui.groups import pick_group
from memlens.tui.panes.flags import Flags
from memlens.tui.panes.source import window_rows
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend
from memlens.tui.screens.editor import Editor
from memlens.tui.screens.proving import ProvingPage
from memlens.words import say
from memlens_core.values import (
    Change,
    Finding,
    Proposal,
    ProposedEdit,
    Reading,
    RemovedLine,
    Replay,
)

_CONTEXT = 20


class DecidingPage(ProvingPage):
    """The part of the review that changes its proposal. It writes no memory."""

    def __init__(self, backend: Backend, replays: list[Replay], proposal: Proposal) -> None:
        super().__init__(backend, replays)
        self._proposal = proposal
        self._dropped: dict[Finding, list[RemovedLine]] = {}
        self._earlier: list[tuple[Proposal, list[Replay], list[str]]] = []
        """Before each ruling out, with the ids that it dismissed, for `u` to go back to."""

    @property
    def _memory(self) -> RowList:
        return self.query_one("#memory", RowList)

    @property
    def _pointed(self) -> object:
        pane = self.query_one_optional("#memory", RowList)
        return pane.row.value if pane and pane.row else None

    @property
    def _edit(self) -> ProposedEdit | None:
        return self._pointed if isinstance(self._pointed, ProposedEdit) else None

    @property
    def _finding(self) -> Finding | None:
        lost = (finding for finding, lines in self._dropped.items() if self._pointed in lines)
        return self._edit.finding if self._edit else next(lost, None)

    def _point_at(self, edit: ProposedEdit) -> None:
        self._memory.point_at(edit)
        self._show_context()

    def _follow(self, was: ProposedEdit) -> None:
        """A decision or a model's reading can reorder the list. The cursor stays with its line."""
        place = attrgetter("span", "adds", "finding")
        now = next((edit for edit in self._proposal.edits if place(edit) == place(was)), None)
        if now and now is not self._edit:
            self._memory.point_at(now)

    @on(RowList.Highlighted)
    def _show_context(self) -> None:
        """Until there is a replay, the other pane shows the line in its file."""
        self.refresh_bindings()
        if not self._replays and (edit := self._edit):
            pane, span = self.query_one("#recall", RowList), edit.span
            pane.set_title(str(span))
            start = max(span.line - 1 - _CONTEXT, 0)
            pane.show(window_rows(span, start, span.end_line + _CONTEXT, Flags()))
            pane.mark(span)

    def _decide(self, edit: ProposedEdit, new: str | None, *, ticked: bool = True) -> None:
        self._proposal = self._proposal.decided(edit, new, ticked=ticked)
        self._fill()

    def action_toggle_copy(self) -> None:
        if (edit := self._edit) and edit.new is None:
            self.action_edit_copy()  # it needs words before it can be ticked
        elif edit:
            self._decide(edit, edit.new, ticked=not edit.ticked)

    def action_delete_copy(self) -> None:
        if (edit := self._edit) and not edit.adds:
            self._decide(edit, "")

    def action_edit_copy(self) -> None:
        async def stage(change: Change) -> Change:
            return change

        async def reword() -> None:
            if edit := self._edit:
                draft = (self.bench.edits.adding if edit.adds else self.bench.edits.replacing)(
                    edit.span
                )
                editor = Editor(self.bench, replace(draft, text=edit.new or draft.text), stage)
                if await self.app.push_screen_wait(editor):
                    self._decide(edit, editor.text)

        self.flow(reword)

    def action_supersede(self) -> None:
        async def mark() -> None:
            if edit := self._edit:
                draft = self.bench.edits.replacing(edit.span)
                self._decide(edit, draft.superseded(datetime.date.today()).text)

        self.flow(mark)

    def action_keep_first(self, side: int = 0) -> None:
        """Tick the other side's edit, and nothing else of the finding."""
        finding = self._finding
        for edit in self._edits_of([finding]):
            if finding and edit.new is not None:
                self._decide(edit, edit.new, ticked=edit.span.overlaps(finding.locations[1 - side]))

    def action_keep_second(self) -> None:
        self.action_keep_first(1)

    def action_next(self, steps: int = 1) -> None:
        firsts = {edit.finding: edit for edit in reversed(self._proposal.edits) if edit.finding}
        order = sorted(firsts.values(), key=self._proposal.edits.index)
        at = next((n for n, edit in enumerate(order) if edit.finding == self._finding), -steps)
        if order:
            self._point_at(order[(at + steps) % len(order)])

    def action_previous(self) -> None:
        self.action_next(-1)

    def action_rule_out(self) -> None:
        self.flow(lambda: self._set_aside([edit for edit in [self._edit] if edit]))

    def action_dismiss_finding(self) -> None:
        self.flow(lambda: self._set_aside(self._edits_of([self._finding])))

    def action_dismiss_group(self) -> None:
        """Findings of one kind; or, after a fix, all of its lines that are left unticked."""

        async def choose() -> None:
            among = self._proposal.findings
            if not self._finding:
                await self._set_aside([e for e in self._edits_of([None]) if not e.ticked])
            elif group := await pick_group(
                self.app, say("ui.which_to_dismiss"), among, [self._finding]
            ):
                await self._set_aside(self._edits_of(group))

        self.flow(choose)

    def _edits_of(self, findings: Sequence[Finding | None]) -> list[ProposedEdit]:
        return [edit for edit in self._proposal.edits if edit.finding in findings]

    async def _set_aside(self, edits: Sequence[ProposedEdit]) -> None:
        if ids := list(dict.fromkeys(edit.finding.id for edit in edits if edit.finding)):
            await self.app.in_thread(self.bench.findings.dismiss, *ids)
            self.engine.check.request()
            self.app.clear_notifications()
            self.tell(say("ui.dismissed", count=len(ids)))
        self._earlier.append((self._proposal, self._replays[:], ids))
        self._proposal = self._proposal.without(edits)
        await self._review()

    def action_restore_finding(self) -> None:
        async def restore() -> None:
            earlier, self._replays[:], ids = self._earlier.pop()
            await self.app.in_thread(self.bench.findings.restore, *ids)
            self.engine.check.request()
            self.app.clear_notifications()
            named = tuple(edit for edit in self._proposal.edits if edit.model)
            self._proposal = earlier.with_reading(Reading(named, self._proposal.read))
            await self._review()

        self.flow(restore)

    async def _review(self) -> None:
        """The outcome follows what is read and ruled out."""
        if self._replays:
            reviewed = self.bench.replays.reviewed
            self._replays[-1] = await self.app.in_thread(reviewed, self._replay, self._proposal)
        self._fill()
