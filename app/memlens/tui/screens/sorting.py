"""Help with a fix: the model sorts the lines in doubt, and rewords the wrong ones."""

from __future__ import annotations

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import ClassVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button

from memlens.tui.panes.diff import changed_rows
from memlens.tui.panes.hits import notice, short
from memlens.tui.panes.replay import section
from memlens.tui.repairs import Repairs
from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Page
from memlens.tui.screens.dialogs import Confirm, Dialog, Modal, fold_row
from memlens.tui.screens.models import has_model
from memlens.tui.text import styled
from memlens.tui.typeahead import Keystroke
from memlens.words import say, word
from memlens_core import Workbench
from memlens_core.values import Anchor, Edit, Message, Question, Replay, Ruling, Span

_STANCES = ("wrong", "unsure", "right", "unrelated")


@dataclass(frozen=True, slots=True)
class Sorted:
    """What the user agreed to."""

    edits: list[Edit]
    sound: list[Span]
    """The lines that need no fix: they are right, or about something else."""
    all_seen: bool
    """Whether every line that the edits change was in view."""

    async def write(self, repairs: Repairs) -> Replay | None:
        if not self.edits:
            return None
        if self.all_seen:
            return await repairs.write(self.edits)
        question = say("replay.confirm_copies", count=len(self.edits))
        return await repairs.confirmed(self.edits, question, say("replay.fix"))


async def sort_with_model(
    page: Page, lines: Sequence[Span], truth: str, was: str = "", history: Collection[Span] = ()
) -> Sorted | None:
    """`history` are those of the lines that were true on their day, and so start unticked."""
    app, bench = page.app, page.bench
    if not await has_model(app, bench):
        return None
    model, to = bench.audit.recipient
    question = await app.in_thread(bench.audit.question, lines, truth, was)
    asking = say("ui.sort_will_send", count=len(lines), tokens=question.tokens, model=model, to=to)
    text = fold_row(styled(say("ui.sort_text")), question.text)
    if not await app.push_screen_wait(Confirm(asking, say("ui.send"), [text])):
        return None
    return await app.push_screen_wait(Sorting(bench, question, history))


class Sorting(Modal[Sorted | None]):
    AUTO_FOCUS = "RowList"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,q", "dismiss"),
        Binding("space", "tick"),
        Binding("f", "agree"),
    ]

    def __init__(self, bench: Workbench, question: Question, history: Collection[Span]) -> None:
        super().__init__()
        self._bench, self._question = bench, question
        self._model, _ = bench.audit.recipient
        self._unticked = set(history)
        self._rulings: list[Ruling] = []
        self._cancel = threading.Event()

    def compose(self) -> ComposeResult:
        with Dialog(say("ui.sorted_by", model=self._model), say("ui.hint_sort")):
            yield RowList("rulings")
            with Horizontal(classes="buttons"):
                yield Button(Text(say("ui.sort_agree")), "primary", id="agree", compact=True)
                yield Button(Text(say("ui.cancel")), action="screen.dismiss", compact=True)

    def on_mount(self) -> None:
        self.query_one(RowList).show([notice(say("ui.asking", model=self._model))])
        self.query_one("#agree").disabled = True
        self.background(self._ask)

    def on_unmount(self) -> None:
        self._cancel.set()

    async def _ask(self) -> None:
        sort = self._bench.audit.sort
        self._rulings = await self.app.in_thread(sort, self._question, self._cancel)
        self.query_one("#agree").disabled = False
        self._show()
        self.note_drawn()

    def complain(self, problem: Message) -> None:
        self.query_one(RowList).show([notice(f"✗ {word(problem)}", "bad")])

    def accepts(self, key: Keystroke) -> bool:
        """Until the rulings are on screen, a key can only leave."""
        early = isinstance(key, events.Key) and key.key not in ("escape", "q", "ctrl+q")
        return not early or self.was_seen_before(key)

    def _show(self) -> None:
        rows: list[Row] = []
        for stance in _STANCES:
            group = [ruling for ruling in self._rulings if ruling.stance == stance]
            lines = [row for ruling in group for row in self._rows(ruling)]
            rows += section(f"ui.sort_{stance}", lines, count=len(group))
        self.query_one(RowList).show(rows[:-1], keep_place=True)

    def _rows(self, ruling: Ruling) -> list[Row]:
        span, edit = ruling.span, ruling.edit
        if edit:
            box = "[ ] " if span in self._unticked else "[x] "
            lines = changed_rows((edit.expect or "").split("\n"), edit.text.split("\n"))
        else:
            box = " ✎  " if ruling.stance == "wrong" else "    "
            source = span.source if isinstance(span, Anchor) else ""
            lines = [Row(source.strip().removeprefix("- "))]
        title = styled(box, (short(span), "warn" if edit else "dim"), (f"  {ruling.reason}", "dim"))
        return [
            Row(title, wrap=True, hang=4, value=ruling),
            *(
                Row(styled("    ", line.wording), wrap=line.wrap, hang=6, part_of=ruling)
                for line in lines
            ),
        ]

    @on(RowList.Chosen)
    def action_tick(self) -> None:
        row = self.query_one(RowList).row
        if row and isinstance(row.value, Ruling) and row.value.edit:
            self._unticked ^= {row.value.span}
            self._show()

    @on(Button.Pressed, "#agree")
    def action_agree(self) -> None:
        ticked = [r for r in self._rulings if r.edit and r.span not in self._unticked]
        sound = [r.span for r in self._rulings if r.stance in ("right", "unrelated")]
        hidden = [row.part_of or row.value for row in self.query_one(RowList).out_of_view()]
        edits = [ruling.edit for ruling in ticked if ruling.edit]
        self.dismiss(Sorted(edits, sound, not any(ruling in hidden for ruling in ticked)))
