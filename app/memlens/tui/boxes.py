"""The text boxes."""

from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.reactive import Reactive
from textual.widgets import Input, TextArea


class LineBox(Input):
    virtual_size = Reactive(Size(0, 0))  # as for RowList: no new layout at each keystroke

    def on_mount(self) -> None:
        self.cursor_blink = False


class EditBox(TextArea):
    class Submitted(Message):
        pass

    def on_mount(self) -> None:
        self.cursor_blink = False
        self.move_cursor(self.document.end)

    def on_key(self, event: events.Key) -> None:
        if event.key in ("enter", "ctrl+s"):
            event.stop().prevent_default()
            self.post_message(self.Submitted())
        elif event.key == "ctrl+j":
            self.insert("\n")
