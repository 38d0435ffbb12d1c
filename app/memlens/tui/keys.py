"""Keys and the command palette. An action's name is its binding id and its catalogue code."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from textual.binding import Binding
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.reactive import Reactive
from textual.screen import Screen
from textual.style import Style
from textual.widget import Widget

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


class KeyBar(Widget):
    """The keys that work now, as many as fit.

    Textual's Footer cuts the last one mid-word, and mounts a widget for each at every change.
    """

    ALLOW_SELECT = False
    auto_links = Reactive(False)

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        shown: dict[str, Content] = {}
        for _, binding, _, _ in self.screen.active_bindings.values():
            if binding.show:
                label = (
                    (self.app.get_key_display(binding), "bold $text-accent"),
                    " ",
                    binding.description,
                )
                click = Style.from_meta({"@click": f"app.simulate_key({binding.key!r})"})
                shown.setdefault(binding.action, Content.assemble(" ", *label).stylize(click))
        palette, line = shown.pop("command_palette", Content()), Content()
        room = self.size.width - palette.cell_length
        gap = " " if sum(entry.cell_length + 1 for entry in shown.values()) <= room else ""
        for entry in shown.values():
            if line.cell_length + entry.cell_length > room:
                break
            line += entry + gap
        return Content.assemble(line, " " * (room - line.cell_length), palette)
