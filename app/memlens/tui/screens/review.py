"""The review: a proposal, with the model's reading, applied as one change and replayed."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.widgets import Static

from memlens.tui.answers import Answers
from memlens.tui.keys import KeyBar, bindings
from memlens.tui.panes.hits import notice
from memlens.tui.panes.replay import done_rows, recall_rows
from memlens.tui.panes.review import proposal_rows
from memlens.tui.panes.tidied import tidied_rows
from memlens.tui.past import tell_story
from memlens.tui.reading import Reader, may_send
from memlens.tui.repairs import Repairs
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Backend
from memlens.tui.screens.deciding import DecidingPage
from memlens.tui.screens.models import has_model
from memlens.tui.text import masked, safe, styled
from memlens.tui.typeahead import Keystroke, now
from memlens.words import say, word
from memlens_core.values import (
    CONFLICTS,
    Age,
    Finding,
    Proposal,
    ProposedEdit,
    Reading,
    RemovedLine,
    Replay,
    Span,
    Tidied,
)

_TIME_TO_SEE = 0.5
"""The seconds for which new ticks must have been on screen before a key applies them."""


class ReviewScreen(DecidingPage):
    AUTO_FOCUS = "#memory"
    help_topic = "replay"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("cancel", "fix_copies", "toggle_copy", "edit_copy", "dismiss_finding"),
        *bindings("rule_out", "restore_finding", "undo", "sort", "put_back", "put_back_all"),
        *bindings("accept", "keep_first", "keep_second", "next", "because", "note_change"),
        *bindings("ask_agent", "pin", "delete_copy", "supersede", "dismiss_group", "previous"),
        *bindings("story", "question", "ask", "verify", "save_script", "back", "help"),
    ]

    def __init__(
        self,
        backend: Backend,
        replays: list[Replay],
        proposal: Proposal | None = None,
        first: Finding | None = None,
    ) -> None:
        """It starts from a proposal, or else from the last of `replays`, to which it adds."""
        super().__init__(backend, replays, proposal or Proposal())
        self._first, self._findings = first, self._proposal.findings
        self._of_findings = bool(self._findings)
        self._ages: dict[Span, Age] = {}
        self._reader = Reader(self)
        self._arrived_at, self._dropped_at = 0.0, -1
        self._applied: Proposal | None = None
        self._noted = False

    def compose(self) -> ComposeResult:
        yield Static(id="verdict")
        yield Static(id="asked")
        yield Answers(self.bench)
        with Container(classes="columns"):
            yield RowList("memory", say("ui.pane_memory"))
            yield RowList("recall")
        yield KeyBar()

    def on_mount(self) -> None:
        self.flow(self._start)

    def on_unmount(self) -> None:
        self._reader.cancel()

    @property
    def is_reading(self) -> bool:
        return self._reader.is_running

    async def _start(self) -> None:
        await self._catch_up(recheck=False)
        first = self._first and self._first.id
        if own := [e for e in self._proposal.edits if e.finding and e.finding.id == first]:
            self._point_at(own[0])
        agreed = self.bench.chat.chosen and self.bench.proposals.may_send
        if self._has_a_fact and (agreed or (agreed is None and self._proposal.statement)):
            await self._read()

    async def _catch_up(self, *, recheck: bool = True) -> None:
        """With the files as they are after a change."""
        proposals, history = self.bench.proposals, self.bench.history
        if self._of_findings and recheck:
            fresh = await self.app.in_thread(lambda: proposals.of_findings(self.engine.findings()))
            self._findings = fresh.findings
            loose = tuple(edit for edit in self._proposal.edits if not edit.finding)
            self._proposal = replace(self._proposal, edits=loose + fresh.edits)
        if self._replays:
            self._proposal = await self.app.in_thread(proposals.after, self._proposal, self._replay)
        lost = [finding for finding in self._findings if finding.kind == "lost"]
        self._dropped = await self.app.in_thread(lambda: {f: history.dropped(f) for f in lost})
        sides = [e for e in self._proposal.edits if e.finding and e.finding.kind in CONFLICTS]
        ages = await self.app.in_thread(lambda: {e.span: history.age(e.passage) for e in sides})
        self._ages = {span: age for span, age in ages.items() if age}
        self._fill(keep_place=False)
        if self._proposal.edits and self._replays and not isinstance(self._replay, Tidied):
            self._memory.point_at(self._proposal.edits[0], scroll=False)
        dropped = [line for own in self._dropped.values() for line in own]
        if dropped and self._dropped_at >= 0:  # go on from the last that was put back
            self._memory.point_at(dropped[min(self._dropped_at, len(dropped) - 1)])
        self._dropped_at = -1
        self.refresh_bindings()
        self.note_drawn()
        self._prove()

    def take_findings(self, findings: Sequence[Finding]) -> None:
        """An audit that is under way adds to the list."""
        known = {finding.id for finding in self._findings}
        new = [f for f in findings if f.id not in known and f.message.code.startswith("audit.")]

        async def add() -> None:
            offered = await self.app.in_thread(self.bench.proposals.of_findings, new)
            self._proposal, self._arrived_at = self._proposal.joined(offered.edits), now()
            self._fill()

        if self._of_findings and new:
            self._findings += new
            self.background(add)

    def _go_on(self, replay: Replay) -> None:
        self._replays.append(replay)
        self._earlier.clear()

    def _fill(self, *, keep_place: bool = True) -> None:
        proposal, replay = self._proposal, self._latest
        counts = {"count": len(proposal.ticked), "total": len(proposal.edits)}
        banner = self.query_one("#verdict", Static)
        said = word(replay.verdict.message) if replay else say("review.summary", **counts)
        banner.update(masked(Text(safe(said))))
        banner.set_classes(f"-{replay.verdict.tone}" if replay else "")
        query = replay.before.pack.query if replay else proposal.statement
        lines = [f"❯ {query}"] if query else []
        lines += [say(f"replay.because_{replay.because}")] if replay and replay.copies else []
        status = self._reader.status or (say("review.offline") if self._has_a_fact else "")
        asked = self.query_one("#asked", Static)
        asked.update(Text("\n").join(masked(styled(t)) for t in ("   ".join(lines), status) if t))
        asked.display = bool(lines or status)
        rows = proposal_rows(proposal, self._dropped, self._ages, self.bench.mask)
        if isinstance(replay, Tidied):
            rows, recall = tidied_rows(replay)
        elif replay:
            rows, recall = done_rows(replay, rows), recall_rows(replay)
        pointed = self._edit
        self._memory.show(
            rows + self._pinned or [notice(say("review.empty"))], keep_place=keep_place
        )
        if keep_place and pointed:
            self._follow(pointed)
        if replay:
            self._show_recall(recall)
        self._show_context()

    @property
    def _has_a_fact(self) -> bool:
        """Whether there is something for a model to read the beliefs against."""
        return bool(self._proposal.statement or (self._replays and self._replay.retractions))

    def accepts(self, key: Keystroke) -> bool:
        bound = self.active_bindings.get(key.key) if isinstance(key, events.Key) else None
        applies = bound and bound.binding.action == "fix_copies"
        if applies and not self._replays and not self.was_seen_before(key):
            return False
        return not (applies and key.time < self._arrived_at + _TIME_TO_SEE) and super().accepts(key)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        edit, finding, replay = self._edit, self._finding, self._latest
        is_conflict = finding and finding.kind in CONFLICTS and finding.locations[1:]
        offered = {
            "cancel": self.is_reading or super().check_action(action, parameters),
            "fix_copies": self._proposal.ticked,
            **dict.fromkeys(("toggle_copy", "edit_copy", "delete_copy", "story"), edit),
            "rule_out": edit and not finding,
            "dismiss_finding": finding,
            "dismiss_group": finding or (edit and replay),
            "restore_finding": self._earlier,
            "undo": replay and not self._earlier,
            "sort": self._has_a_fact and not self.is_reading,
            "put_back": isinstance(self._pointed, RemovedLine),
            "put_back_all": finding in self._dropped,
            **dict.fromkeys(("keep_first", "keep_second"), is_conflict),
            "supersede": edit and finding and finding.kind in (*CONFLICTS, "expired"),
            **dict.fromkeys(("next", "previous"), self._findings[1:]),
            "because": replay and any(copy.passage.role == "record" for copy in replay.copies),
            "note_change": replay
            and replay.retractions
            and replay.because == "changed"
            and not self._noted,
        }
        return (
            bool(offered[action]) if action in offered else super().check_action(action, parameters)
        )

    def _write(self, steps: Callable[[Repairs], Awaitable[Replay | None]]) -> None:
        """A change that starts the fix, or goes on with it."""

        async def write() -> None:
            going_on = self._replay if self._replays and not self._replay.undone else None
            if replay := await steps(Repairs(self.app, self.engine, going_on)):
                self._go_on(replay)
                await self._catch_up()

        self.flow(write)

    def action_fix_copies(self) -> None:
        async def apply(repairs: Repairs) -> Replay | None:
            proposal = self._proposal
            if replay := await repairs.propose(proposal):
                left = (edit for edit in self._proposal.edits if edit not in proposal.ticked)
                self._applied, self._proposal = proposal, replace(self._proposal, edits=tuple(left))
            return replay

        self._write(apply)

    def action_undo(self) -> None:
        """What this review wrote goes back at once, and is offered again."""

        async def undo(_: Repairs) -> Replay | None:
            if replay := await self.repairs.undo(of=self._replay.change):
                self._proposal, self._applied = self._applied or self._proposal, None
            return replay

        self._write(undo)

    @on(RowList.Chosen)
    def _chosen(self, event: RowList.Chosen) -> None:
        if isinstance(event.row.value, ProposedEdit):
            self.action_edit_copy()
        elif event.row.span:
            self.dismiss(event.row.span)

    def action_put_back(self) -> None:
        if isinstance(line := self._pointed, RemovedLine):
            self._put_back([line])

    def action_put_back_all(self) -> None:
        if self._finding:
            self._put_back(self._dropped[self._finding])

    def _put_back(self, lines: Sequence[RemovedLine]) -> None:
        dropped = [line for own in self._dropped.values() for line in own]
        self._dropped_at = dropped.index(lines[0])
        self._write(lambda repairs: repairs.apply(partial(self.bench.history.putting_back, lines)))

    def action_story(self) -> None:
        if edit := self._edit:
            self.flow(lambda: tell_story(self, edit.span))

    def action_because(self) -> None:
        self._replays.append(self._replay.flipped())
        self.flow(partial(self._catch_up, recheck=False))

    def action_note_change(self) -> None:
        async def note(repairs: Repairs) -> Replay | None:
            replay = await repairs.note_change(self._replay)
            self._noted = replay is not None
            return replay

        self._write(note)

    def action_sort(self) -> None:
        async def read() -> None:
            if await has_model(self.app, self.bench):
                await self._read()

        self.flow(read)

    async def _read(self) -> None:
        proposals, replay = self.bench.proposals, self._latest
        packets = await self.app.in_thread(proposals.packets, self._proposal.statement, replay)
        if proposals.may_send or await may_send(self, packets):
            self._reader.start(packets, self._take)
        self.note_drawn()

    def _take(self, reading: Reading | None) -> None:
        if reading:
            edits = tuple(self.bench.proposals.standing(reading.edits))
            self._proposal = self._proposal.with_reading(replace(reading, edits=edits))
            self._arrived_at = now() if edits else self._arrived_at
        if reading and self._replays:
            self._replays[-1] = self.bench.replays.reviewed(self._replay, self._proposal)
        self._fill()

    def action_cancel(self) -> None:
        self._reader.cancel()
        super().action_cancel()

    def action_back(self) -> None:
        self.dismiss(self._edit.span if self._edit and not self._replays else None)
