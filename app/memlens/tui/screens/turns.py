"""Pick the turn in which the agent went wrong, or paste its answer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal
from textual.widgets import Input, Static

from memlens.tui.boxes import LineBox
from memlens.tui.keys import KeyBar, bindings
from memlens.tui.panes.hits import notice
from memlens.tui.panes.turn import exchange_rows, turn_row
from memlens.tui.reading import read_turns
from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.tui.screens.dialogs import help_dialog
from memlens.tui.shell import View
from memlens.tui.text import styled
from memlens.tui.typeahead import Keystroke
from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import Listed, Turn, content_terms

_LISTED = 100


class PasteBox(LineBox):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", say("turns.choose"))]

    def on_paste(self, event: events.Paste) -> None:
        """Textual would keep only the first line."""
        event.stop().prevent_default()
        self.insert_text_at_cursor(" ¶ ".join(filter(str.strip, event.text.splitlines())))


class TurnsScreen(View[Turn | str | None]):
    """It closes with a turn, or with the text of a pasted answer."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("only_corrected", "mark_turns", "back", "help"),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self, bench: Workbench, authors: Sequence[Turn] = (), line: str = "") -> None:
        """`authors` are listed until something is typed: the turn that wrote `line`, and before."""
        super().__init__()
        self.add_class(*self.app.screen_stack[0].classes)
        self._bench, self._authors, self._line = bench, authors, line
        self._wanted = "", False
        """The words, and whether only corrected turns are listed."""
        self._shown: tuple[str, bool] | None = None
        self._looking = False

    def on_resize(self, event: events.Resize) -> None:
        self.set_classes(self.app.screen_stack[0].classes)

    def compose(self) -> ComposeResult:
        with Horizontal(id="ask"):
            yield Static(say("turns.mode"), id="mode")
            yield PasteBox(compact=True, placeholder=say("turns.placeholder"))
        with Container(classes="columns"):
            yield RowList("turns", say("turns.pane_turns"))
            yield RowList("exchange", say("turns.pane_exchange"))
        yield KeyBar()

    @property
    def _list(self) -> RowList:
        return self.query_one("#turns", RowList)

    def on_mount(self) -> None:
        self._list.steered = True
        self._list.show([notice(say("turns.reading"))])
        self._want(*self._wanted)

    def ready_for(self, key: Keystroke) -> bool:
        """Enter waits for the list that it chooses from."""
        return not (self._looking and isinstance(key, events.Key) and key.key == "enter")

    @on(Input.Changed)
    def _typed(self, event: Input.Changed) -> None:
        self._want(event.value.strip(), self._wanted[1])

    def _want(self, words: str, corrected: bool) -> None:
        self._wanted = words, corrected
        if not self._looking:
            self._looking = True
            self.background(self._look)

    async def _look(self) -> None:
        """One search at a time. Whatever is typed meanwhile makes one more."""
        try:
            while (wanted := self._wanted) != self._shown:
                rows = await self.app.in_thread(self._rows, *wanted)
                self._shown = wanted
                title = say("turns.pane_corrected" if wanted[1] else "turns.pane_turns")
                self._list.set_title(self._line if self._authors and not any(wanted) else title)
                self._list.show(rows)
                if _opens_with_a_correction(rows) and not self._authors:
                    self._list.action_move(1)
                self._preview()
        finally:
            self._looking = False

    def _rows(self, words: str, corrected: bool) -> list[Row]:
        if self._authors and not (words or corrected):
            first, *before = self._authors
            return [turn_row(first, (), say("turns.wrote_it")), *(turn_row(t, ()) for t in before)]
        try:
            listed = self._bench.turns.recent(words, _LISTED, corrected=corrected)
        except MemlensError as error:
            listed = Listed(problems=[error.message])
        terms = content_terms(words)
        rows = [notice(word(problem), "warn") for problem in listed.problems]
        rows += [turn_row(turn, terms) for turn in listed.turns]
        rows += [notice(say("turns.older"))] if listed.more else []
        rows = rows or [notice(say("turns.no_match" if words or corrected else "turns.none"))]
        pasted = Row(styled(("+ ", "good"), say("turns.as_pasted")), value=words.replace("¶", "\n"))
        return [*rows, pasted] if words else rows

    @on(RowList.Highlighted)
    def _preview(self) -> None:
        row, pane = self._list.row, self.query_one("#exchange", RowList)
        if row and isinstance(row.value, Turn):
            pane.show(exchange_rows(row.value))
        else:
            pane.show(
                [notice(line.strip(), "") for line in str(row.value if row else "").split("\n")]
            )

    @on(Input.Submitted)
    @on(RowList.Chosen)
    def _choose(self) -> None:
        if (row := self._list.row) and isinstance(row.value, Turn | str):
            self.dismiss(row.value)

    def action_move(self, steps: int) -> None:
        self._list.action_move(steps)

    def action_only_corrected(self) -> None:
        self._want(self._wanted[0], not self._wanted[1])

    def action_mark_turns(self) -> None:
        async def mark() -> None:
            turns = self._bench.turns
            if not (packets := await self.app.in_thread(turns.unread, self._wanted[0], _LISTED)):
                self.tell(say("turns.all_marked"))
                return
            try:
                await read_turns(self.app, self._bench, packets, turns.mark)
            finally:
                self._shown = None
                self._want(*self._wanted)

        self.flow(mark)

    def action_back(self) -> None:
        self.dismiss(None)

    def action_help(self) -> None:
        self.visit(help_dialog(self, "turns"))


def _opens_with_a_correction(rows: Sequence[Row]) -> bool:
    """If so, the turn to trace is the second: the first holds only the apology."""
    match [row.value for row in rows if isinstance(row.value, Turn)]:
        case [newest, earlier, *_]:
            return earlier.correction == newest.question != ""
    return False
