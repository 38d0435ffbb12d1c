"""Small modal screens: ask, pick, type, read."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar, TypeVar

from rich.cells import set_cell_size
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import ModalScreen, Screen
from textual.widgets import Button, Input, Static

from memlens.tui.boxes import LineBox
from memlens.tui.keys import actions_of
from memlens.tui.panes.hits import notice
from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.tui.shell import View
from memlens.tui.text import safe, styled
from memlens.tui.typeahead import Keystroke
from memlens.words import say, word
from memlens_core.values import Explanation

T = TypeVar("T")


class Modal(ModalScreen[T], View[T]):
    """In this order, since Textual styles a screen by its first base."""


class Dialog(Vertical):
    def __init__(self, title: str, hint: str = "") -> None:
        super().__init__()
        self.border_title = Text(safe(title))
        self.border_subtitle = Text(hint or say("ui.hint_close"))


class Report(Modal[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,q,f1", "dismiss", priority=True)]

    def __init__(self, title: str, rows: Sequence[Row]) -> None:
        super().__init__()
        self._heading, self._rows = title, rows

    def compose(self) -> ComposeResult:
        with Dialog(self._heading):
            yield RowList("report")

    def on_mount(self) -> None:
        self.query_one(RowList).show(self._rows)


class Confirm(Modal[bool]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,n", "dismiss(False)"),
        Binding("y", "agree"),
        Binding("up", "read"),
        Binding("left", "app.focus_previous"),
        Binding("right", "app.focus_next"),
    ]

    def __init__(
        self,
        question: str,
        yes: str,
        rows: Sequence[Row] = (),
        risky: bool = False,
        read_all: bool = False,
    ) -> None:
        """With `read_all`, a yes only turns the page until every row has been in view."""
        super().__init__()
        self._read_all, self._read_to = read_all, 0.0
        self._question, self._yes, self._rows, self._risky = question, yes, rows, risky

    def compose(self) -> ComposeResult:
        with Dialog("", say("ui.hint_confirm")):
            yield Static(Text(safe(self._question)), classes="question")
            if self._rows:
                yield RowList("details")
            with Horizontal(classes="buttons"):
                variant = "error" if self._risky else "primary"
                yield Button(Text(self._yes), variant, id="yes", compact=True)  # type: ignore[arg-type]
                yield Button(Text(say("ui.cancel")), id="no", compact=True)

    def on_mount(self) -> None:
        for details in self.query(RowList):
            details.show(self._rows)
        self.query_one("#no" if self._risky else "#yes").focus()
        self.note_drawn()

    def accepts(self, key: Keystroke) -> bool:
        """A key that was typed before the question could be read can only say no."""
        declines = isinstance(key, events.Key) and key.key in ("escape", "n", "ctrl+q")
        return declines or self.was_seen_before(key)

    def action_read(self) -> None:
        self.query(RowList).focus()

    @on(Button.Pressed)
    def _answer(self, event: Button.Pressed) -> None:
        self.action_agree() if event.button.id == "yes" else self.dismiss(False)

    def action_agree(self) -> None:
        if self._read_all:
            rows = self.query_one(RowList)
            if self._read_to < rows.max_scroll_y:
                self._read_to = min(self._read_to + rows.size.height, rows.max_scroll_y)
                rows.scroll_to(y=self._read_to, animate=False, immediate=True, force=True)
                self.note_drawn()
                return
        self.dismiss(True)


class Waiting(Modal[None]):
    """It is closed by whoever opened it, once the work has ended."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "cancel")]

    def __init__(self, text: str, cancel: threading.Event) -> None:
        super().__init__()
        self._text, self._cancel = text, cancel

    def compose(self) -> ComposeResult:
        with Dialog("", say("ui.hint_cancel")):
            yield Static(Text(self._text), classes="question")

    def action_cancel(self) -> None:
        self._cancel.set()

    def on_unmount(self) -> None:
        self._cancel.set()


class Pick(Modal[str | None]):
    """Choose from a list that narrows as one types. With `new`, what is typed is a choice too."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
    ]

    def __init__(
        self, title: str, choices: Iterable[str], *, new: bool = False, note: str = ""
    ) -> None:
        super().__init__()
        self._heading, self.choices, self._new = title, list(choices), new
        self._note = note

    def compose(self) -> ComposeResult:
        with Dialog(self._heading, say("ui.hint_pick")):
            if self._note:
                yield Static(Text(self._note), classes="question")
            yield LineBox(compact=True, placeholder=say("ui.pick_new" if self._new else "ui.pick"))
            yield RowList("choices")

    def on_mount(self) -> None:
        self.query_one(RowList).steered = True
        self.narrow()

    @on(Input.Changed)
    def narrow(self) -> None:
        typed = self.query_one(Input).value.strip()
        fitting = [choice for choice in self.choices if typed.casefold() in choice.casefold()]
        fitting.sort(key=lambda choice: choice != typed)
        rows = list(map(self.row_of, fitting))
        if self._new and typed and typed not in fitting:
            rows.append(Row(styled(("+ ", "good"), typed), value=typed))
        self.query_one(RowList).show(rows)

    def row_of(self, choice: str) -> Row:
        return Row(choice, value=choice)

    def action_move(self, steps: int) -> None:
        self.query_one(RowList).action_move(steps)

    @on(Input.Submitted)
    @on(RowList.Chosen)
    def _choose(self) -> None:
        if row := self.query_one(RowList).row:
            self.dismiss(str(row.value))


def fold_row(title: Text, text: str) -> Row:
    """It opens to the text, line by line."""
    return Row(title, children=[Row(styled(line), value=line) for line in text.split("\n")])


def help_dialog(page: Screen[Any], topic: str) -> Report:
    rows = [notice(say(f"help.{topic}"), ""), Row("")]
    for action, shown in actions_of(page):
        text = styled((set_cell_size(shown or "^p", 8), "accent"), say(f"keys.{action}_help"))
        rows.append(Row(text, wrap=True, hang=8))
    legend = notice(say("help.signs")), notice(say("help.roles"))
    return Report(say("keys.help"), [*rows, Row(""), *legend])


def why_dialog(story: Explanation) -> Report:
    rows = [notice(story.text, "title"), Row("")] if story.text else []
    for stage in story.stages:
        sign = ("✓ ", "good") if stage.passed else ("✗ ", "dim")
        name = set_cell_size(say(f"why.stage_{stage.name}"), 10)
        rows.append(Row(styled(sign, (name, "accent"), word(stage.detail)), wrap=True, hang=12))
    verdict = notice(word(story.verdict), "good" if story.in_prompt else "warn")
    return Report(f"{say('keys.why')} · {story.span}", [*rows, Row(""), verdict])
