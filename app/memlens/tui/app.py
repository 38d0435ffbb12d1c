"""The application: it owns the engine, and guards the way out."""

from __future__ import annotations

from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.command import CommandPalette
from textual.screen import Screen

from memlens.tui.engine import Engine
from memlens.tui.keys import Actions, unknown
from memlens.tui.repairs import Repairs
from memlens.tui.screens.base import Backend
from memlens.tui.screens.editor import Editor, discard_dialog
from memlens.tui.screens.main import MainScreen
from memlens.tui.shell import Shell
from memlens.tui.text import hide_secrets
from memlens.tui.typeahead import part_escape_from_the_next_key
from memlens.words import home_relative, say
from memlens_core import Workbench

_LOOK_EVERY = 0.7


class WorkbenchApp(Shell[None]):
    TITLE = "memlens"
    COMMANDS: ClassVar = {Actions}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+p", "command_palette", say("keys.palette"), priority=True, id="palette")
    ]

    def __init__(
        self,
        bench: Workbench,
        place: str | None = None,
        *,
        reveal: bool = False,
        offers_plugin: bool = False,
    ) -> None:
        super().__init__()
        hide_secrets(None if reveal else bench.hidden)
        self.bench = bench
        self.engine: Engine = Engine(bench, lambda event: self.main.post_message(event))
        backend = Backend(bench, self.engine, Repairs(self, self.engine))
        self.main = MainScreen(
            backend, place or home_relative(bench.root), offers_plugin=offers_plugin
        )
        self.remapped = dict(bench.settings.keys)
        self.animation_level = "none"
        self._leaving: Screen[Any] | None = None

    @property
    def busy(self) -> bool:
        """Whether work under way will change the screen. Waiting for the user is not work."""
        working = self.threads or self.typeahead.busy or self.at_work(self.screen)
        return bool(working) or self.engine.answering or self.engine.busy

    def get_default_screen(self) -> Screen[Any]:
        return self.main

    def on_mount(self) -> None:
        self.set_keymap(self.remapped)
        if gone := unknown(self.remapped):
            self.notify(say("ui.unknown_keys", names=gone), severity="warning", markup=False)
        part_escape_from_the_next_key(self.remapped.values())
        if self.bench.settings.theme in self.available_themes:
            self.theme = self.bench.settings.theme
        self.main.call_after_refresh(self.engine.start)
        self.set_interval(_LOOK_EVERY, self._watch)

    def _watch(self) -> None:
        if not self.threads:  # a save is taking its own change in
            self.engine.watch()

    def on_unmount(self) -> None:
        self.engine.close()
        hide_secrets(None)

    def action_command_palette(self) -> None:
        if not isinstance(self.screen, CommandPalette):
            self.push_screen(CommandPalette(placeholder=say("ui.pick"), id="--command-palette"))

    def action_help_quit(self) -> None:
        self.notify(say("ui.how_to_quit"), markup=False)

    async def action_quit(self) -> None:
        if not any(isinstance(screen, Editor) and screen.unsaved for screen in self.screen_stack):
            self.exit()
        elif self._leaving not in self.screen_stack:
            self._leaving = dialog = discard_dialog()
            self.push_screen(dialog, lambda agreed: self.exit() if agreed else None)
