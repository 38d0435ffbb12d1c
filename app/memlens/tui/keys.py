"""Keys and the command palette. An action's name is its binding id and its catalogue code."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.screen import Screen
from textual.widgets import Footer

from memlens.words import say


def key(keys: str, action: str, *, show: bool = True, priority: bool = False) -> Binding:
    label, tooltip = say(f"keys.{action}"), say(f"keys.{action}_help")
    return Binding(keys, action, label, show, priority=priority, tooltip=tooltip, id=action)


def actions_of(screen: Screen[Any]) -> Iterator[tuple[str, str]]:
    """Each action of the screen with its key, which is empty for one in the palette alone."""
    remapped: dict[str, str] = getattr(screen.app, "remapped", {})
    for binding in type(screen).BINDINGS:
        if isinstance(binding, Binding) and binding.id and screen.check_action(binding.action, ()):
            first = remapped.get(binding.id, binding.key).split(",")[0]
            yield binding.action, screen.app.get_key_display(Binding(first, ""))
    for action in getattr(screen, "PALETTE_ONLY", ()):
        if screen.check_action(action, ()):
            yield action, ""


class Actions(Provider):
    """An input method swallows bare letters, so every action is here too."""

    def _commands(self) -> Iterator[tuple[str, str, Any]]:
        for action, shown in actions_of(self.screen):
            title = say(f"keys.{action}_help") + (f"  ({shown})" if shown else "")
            yield title, action, partial(self.screen.run_action, action)

    async def discover(self) -> Hits:
        for title, _, run in self._commands():
            yield DiscoveryHit(title, run)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, action, run in self._commands():
            if score := max(matcher.match(title), matcher.match(action)):
                yield Hit(score, matcher.highlight(title), run)


class KeyBar(Footer):
    """A footer that leaves out whole keys, from the right, where it would cut one mid-word."""

    def __init__(self) -> None:
        super().__init__(compact=True)

    def compose(self) -> ComposeResult:
        room = self.app.size.width - cell_len(say("keys.palette")) - 4
        for shown in super().compose():
            label = f"{getattr(shown, 'key_display', '')} {getattr(shown, 'description', '')}"
            room -= cell_len(label) + 1
            if room >= 0 or shown.has_class("-command-palette"):
                yield shown

    async def on_resize(self) -> None:
        await self.recompose()
