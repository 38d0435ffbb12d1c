"""Choose the chat model: an agent that is installed, or a server."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Input, Static

from memlens.tui.boxes import LineBox
from memlens.tui.screens.dialogs import Dialog, Modal, Pick
from memlens.tui.shell import Shell
from memlens.words import say, word
from memlens_core import Workbench
from memlens_core.values import Message

_FIELDS = ("url", "model", "key")


async def has_model(app: Shell[Any], bench: Workbench) -> bool:
    """If none is chosen yet, ask for one."""
    return bench.chat.chosen or await choose_model(app, bench)


async def choose_model(app: Shell[Any], bench: Workbench) -> bool:
    """Gives whether the user chose one. The choice is remembered, and nothing is sent."""
    installed = bench.chat.installed_agents()
    agents = {say("ui.use_agent", agent=label): name for name, label in installed.items()}
    note = say("ui.which_model_note" if agents else "ui.no_agent_note")
    picker = Pick(say("ui.which_model"), [*agents, say("ui.use_server")], note=note)
    choice = await app.push_screen_wait(picker)
    if choice in agents:
        await app.in_thread(bench.chat.use_agent, agents[choice])
        return True
    return bool(choice and await app.push_screen_wait(ServerForm(bench.chat.use_server)))


class ServerForm(Modal[bool]):
    """It stays open until `save` takes what was typed."""

    AUTO_FOCUS = "#url"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss(False)"),
        Binding("up", "app.focus_previous"),
        Binding("down", "app.focus_next"),
    ]

    def __init__(self, save: Callable[[str, str, str], None]) -> None:
        super().__init__()
        self._save = save

    def compose(self) -> ComposeResult:
        with Dialog(say("ui.server"), say("ui.hint_form")):
            for name in _FIELDS:
                yield Static(Text(say(f"ui.server_{name}")), classes="note")
                yield LineBox(id=name, compact=True, placeholder=say(f"ui.server_{name}_example"))
            yield Static(id="refusal")

    @on(Input.Submitted)
    def _next(self, event: Input.Submitted) -> None:
        if event.input.id == _FIELDS[-1]:
            self.flow(self._submit)
        else:
            self.focus_next()

    async def _submit(self) -> None:
        await self.app.in_thread(self._save, *(box.value for box in self.query(Input)))
        self.dismiss(True)

    def complain(self, problem: Message) -> None:
        self.app.typeahead.forget()
        self.query_one("#refusal", Static).update(Text(f"✗ {word(problem)}"))
