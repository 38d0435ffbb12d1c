"""Edit lines in place, with the diff as one types. It stays open until the text is safe."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import ClassVar, TypeVar

from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, TextArea

from memlens.tui.boxes import EditBox
from memlens.tui.consent import HandedOver
from memlens.tui.jobs import problem_of
from memlens.tui.panes.diff import changed_rows
from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice
from memlens.tui.panes.source import source_rows
from memlens.tui.row import Row
from memlens.tui.row_list import RowList
from memlens.tui.screens.dialogs import Confirm, Dialog, Modal
from memlens.tui.typeahead import Keystroke
from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import Change, Draft, printable

T = TypeVar("T")
_CONTEXT = 2
_EDITING_KEYS = ("backspace", "left", "home", "ctrl+u", "ctrl+w", "ctrl+left")


class Editor(Modal[T | None]):
    AUTO_FOCUS = "TextArea"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "leave")]

    def __init__(
        self, bench: Workbench, draft: Draft, save: Callable[[Change], Awaitable[T | None]]
    ) -> None:
        super().__init__()
        self._bench = bench
        self._draft, self._save = draft, save
        self._opening = printable(draft.text)
        self.text = draft.text
        """As it was last offered for saving."""
        self._meant: bool | None = None

    @property
    def unsaved(self) -> bool:
        return self.query_one(TextArea).text != self._opening

    def compose(self) -> ComposeResult:
        adding = self._draft.action == "insert_after"
        title = say("ui.adding" if adding else "ui.editing", at=self._draft.span)
        with Dialog(title, say("ui.hint_edit")):
            yield RowList("above")
            yield EditBox(self._opening, compact=True, highlight_cursor_line=False)
            yield RowList("below")
            yield RowList("diff")
            with Horizontal(classes="buttons"):
                yield Button(Text(say("ui.save")), "primary", id="save", compact=True)
                yield Button(Text(say("ui.cancel")), id="cancel", compact=True)

    def on_mount(self) -> None:
        for rows in self.query(RowList):
            rows.can_focus = False
        self._show_context()
        self._show_diff()
        self.note_drawn()

    def accepts(self, key: Keystroke) -> bool:
        """Keys that came before the editor could be seen may be a sentence meant for the query box.

        They are saved only if they begin as an edit does, by erasing or moving.
        """
        name = key.key if isinstance(key, events.Key) else ""
        if self._meant is None and name:
            self._meant = name in _EDITING_KEYS
        return name not in ("enter", "ctrl+s") or self._meant or self.was_seen_before(key)

    def _show_context(self) -> None:
        span = self._draft.span
        stop = span.end_line if self._draft.action == "insert_after" else span.line - 1
        windows = {
            "above": (max(stop - _CONTEXT, 0), stop),
            "below": (span.end_line, span.end_line + _CONTEXT),
        }
        digits = len(str(span.end_line + _CONTEXT))
        self.query_one(TextArea).styles.padding = (0, 1, 0, digits + 3)
        for name, (start, end) in windows.items():
            rows = source_rows(span, start, end, Flags(), digits)
            self.query_one(f"#{name}", RowList).show([replace(row, span=None) for row in rows])

    @on(TextArea.Changed)
    def _changed(self) -> None:
        self._show_diff()

    def _show_diff(self, problem: str = "") -> None:
        old = list(map(printable, self._draft.old_lines))
        new = self.query_one(TextArea).text.split("\n")
        rows = changed_rows(old, new) if new != old else [notice(say("ui.no_change_yet"))]
        refusal = [notice(f"✗ {problem}", "bad")] if problem else []
        if refusal:  # a second Enter, typed ahead, would overwrite a line that nobody has read
            self.app.typeahead.forget()
        self.query_one("#diff", RowList).show(refusal + rows)

    @on(EditBox.Submitted)
    @on(Button.Pressed, "#save")
    def action_save(self) -> None:
        self.flow(self._write)

    async def _write(self) -> None:
        try:
            self.text = self.query_one(TextArea).text
            change = await self._proposal(replace(self._draft, text=self.text))
            if change and (result := await self._save(change)):
                self.dismiss(result)
        except HandedOver as kept:
            self.tell(word(kept.message))
            self.dismiss(None)
        except MemlensError as error:
            await self._refused(error)
        except Exception as error:  # whatever went wrong, what was typed is kept
            self._show_diff(word(problem_of(error)))

    async def _proposal(self, draft: Draft) -> Change | None:
        def propose(utf8: bool) -> Change:
            return self._bench.edits.propose([draft.edit], utf8=utf8)

        try:
            return await self.app.in_thread(propose, False)
        except MemlensError as error:
            if error.message.code != "edit.unencodable":
                raise
            about = {"path": draft.span.path, **error.message.params}
        change = await self.app.in_thread(propose, True)
        offer = Confirm(say("ui.offer_utf8", **about), say("ui.convert"), _reading_rows(change))
        return change if await self.app.push_screen_wait(offer) else None

    async def _refused(self, error: MemlensError) -> None:
        if error.message.code != "edit.changed":
            self._show_diff(word(error.message))
            return
        try:
            self._draft = await self.app.in_thread(self._bench.edits.refreshed, self._draft)
        except MemlensError as gone:
            self._show_diff(word(gone.message))
        else:
            self._show_context()
            self._show_diff(say("ui.changed_meanwhile"))

    @on(Button.Pressed, "#cancel")
    def action_leave(self) -> None:
        self.flow(self._leave)

    async def _leave(self) -> None:
        if not self.unsaved or await self.app.push_screen_wait(discard_dialog()):
            self.dismiss(None)


def _reading_rows(change: Change) -> list[Row]:
    """Each line that a conversion rewrites, so that a wrong guess at the encoding is seen."""
    hunks = (hunk for file in change.files for hunk in file.hunks(reread=True))
    lines = (line for hunk in hunks for line in enumerate(hunk.new, hunk.span.line))
    rows = [Row(f"{number:>4} {text}", gutter=4, hang=5, value=number) for number, text in lines]
    return [notice(say("ui.reads_as")), *rows]


def discard_dialog() -> Confirm:
    return Confirm(say("ui.unsaved"), say("ui.discard"), risky=True)
