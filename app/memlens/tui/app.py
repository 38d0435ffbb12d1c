"""The application: it owns the engine, and guards the way out."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar, ParamSpec, TypeVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from memlens.tui.engine import Engine
from memlens.tui.keys import Actions
from memlens.tui.repairs import Repairs
from memlens.tui.screens.dialogs import Pick
from memlens.tui.screens.editor import Editor, discard_dialog
from memlens.tui.screens.main import MainScreen
from memlens.words import say
from memlens_core import Workbench

P = ParamSpec("P")
T = TypeVar("T")
_LOOK_EVERY = 0.7


class WorkbenchApp(App[None]):
    CSS_PATH = "memlens.tcss"
    TITLE = "memlens"
    COMMANDS: ClassVar = {Actions}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+p", "command_palette", say("keys.palette"), priority=True, id="palette")
    ]

    def __init__(self, bench: Workbench, place: str | None = None) -> None:
        super().__init__()
        self.bench = bench
        self.main = MainScreen(place or home_relative(bench.root))
        self.engine = Engine(bench, self.main.post_message)
        self._threads = 0
        self.repairs = Repairs(self)
        self.remapped = dict(bench.settings.keys)
        self.animation_level = "none"

    @property
    def busy(self) -> bool:
        """Whether work under way will change the screen. Waiting for the user is not work."""
        return self.main.status.files is None or self.engine.busy or self._threads > 0

    async def in_thread(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        self._threads += 1
        try:
            return await asyncio.to_thread(work, *args, **kwargs)
        finally:
            self._threads -= 1

    def get_default_screen(self) -> Screen[Any]:
        return self.main

    def on_mount(self) -> None:
        self.set_keymap(self.remapped)
        if self.bench.settings.theme in self.available_themes:
            self.theme = self.bench.settings.theme
        self.main.call_after_refresh(self.engine.sync.request)
        self.set_interval(_LOOK_EVERY, self._watch)

    def _watch(self) -> None:
        if not self._threads:  # a save is taking its own change in
            self.engine.watch()

    def on_unmount(self) -> None:
        self.engine.close()

    async def action_quit(self) -> None:
        editors = [screen for screen in self.screen_stack if isinstance(screen, Editor)]
        if any(editor.unsaved for editor in editors):
            self.push_screen(discard_dialog(), lambda agreed: self.exit() if agreed else None)
        else:
            self.exit()


class PickerApp(App[Path | None]):
    """For a machine with several agent workspaces."""

    CSS_PATH = "memlens.tcss"
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, workspaces: list[tuple[str, Path]]) -> None:
        super().__init__()
        self._choices = {f"{label}  {home_relative(path)}": path for label, path in workspaces}

    def on_mount(self) -> None:
        picker = Pick(say("ui.which_workspace"), self._choices)
        self.push_screen(picker, lambda choice: self.exit(self._choices.get(choice or "")))


def home_relative(path: Path) -> str:
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else str(path)
