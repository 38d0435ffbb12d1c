"""Text boxes that take keys strictly in order.

Textual inserts a character at once but sends Backspace round the app's bindings first. In one
burst, as an input method sends a correction, the new text would be the text that gets deleted.
"""

from textual import events
from textual.binding import Binding
from textual.geometry import Size
from textual.message import Message
from textual.reactive import Reactive
from textual.widgets import Input, TextArea


async def _run_own_binding(box: Input | TextArea, event: events.Key) -> None:
    for binding in Input.BINDINGS if isinstance(box, Input) else TextArea.BINDINGS:
        if isinstance(binding, Binding) and event.key in binding.key.split(","):
            if await box.app.run_action(binding.action, box):
                event.stop().prevent_default()
            return


class LineBox(Input):
    virtual_size = Reactive(Size(0, 0))  # as for RowList: no new layout at each keystroke

    def on_mount(self) -> None:
        self.cursor_blink = False

    async def on_key(self, event: events.Key) -> None:
        await _run_own_binding(self, event)


class EditBox(TextArea):
    class Submitted(Message):
        pass

    def on_mount(self) -> None:
        self.cursor_blink = False
        self.move_cursor(self.document.end)

    async def on_key(self, event: events.Key) -> None:
        if event.key in ("enter", "ctrl+s"):
            event.stop().prevent_default()
            self.post_message(self.Submitted())
        elif event.key == "ctrl+j" and not self.read_only:
            self.insert("\n")
        else:
            await _run_own_binding(self, event)
