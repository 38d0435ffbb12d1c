"""Keys and the command palette. An action's name is its binding id and its catalogue code."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from textual.binding import Binding, BindingType
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.reactive import Reactive
from textual.screen import Screen
from textual.style import Style
from textual.widget import Widget

from memlens.words import say

KEYS = {
    "e": "edit edit_copy",
    "a": "add note_change",
    "d": "delete delete_copy mark_delete",
    "u": "undo undo_news unmark restore_finding reset_critique",
    "y": "accept accept_news take_suggested done",
    "Y": "accept_all",
    "x": "dismiss_finding rule_out mark_keep avoid",
    "X": "dismiss_group",
    "space": "toggle_copy toggle_state",
    "f": "fix_copies write_marks",
    "s": "supersede mark_archive",
    "M": "move_lines mark_move",
    "v": "range",
    "ctrl+y,R": "put_back",
    "R": "take_back",
    "A": "put_back_all",
    "n": "next",
    "N": "previous",
    "1": "keep_first",
    "2": "keep_second",
    "w": "why",
    "l": "story",
    "L": "author",
    "m": "sort",
    "g": "ask_agent ask_without",
    "G": "ask",
    "h": "agent verify",
    "c": "cancel",
    "b": "because",
    "T": "pin",
    "t": "triage",
    "r": "replay",
    "i": "tidy",
    "p": "plan",
    "z": "zoom",
    "o": "outside",
    "exclamation_mark": "failed",
    "plus": "first",
    "dollar_sign": "cheapest",
    "S": "session",
    "slash": "search question goal",
    "ctrl+t,f6": "turns",
    "ctrl+l,f2": "locate",
    "ctrl+r,f5": "audit mark_turns",
    "ctrl+n": "news",
    "ctrl+o": "only_corrected",
    "f3": "fetch_model",
    "f4": "decline_model",
    "f1,question_mark": "help",
    "escape,q": "back",
    "q": "leave",
}
"""A key has one meaning. Its actions are what that meaning comes to on the several screens."""

_KEY_OF = {action: keys for keys, actions in KEYS.items() for action in actions.split()}
_AT_THE_RIGHT = ("back", "help", "command_palette")


def bindings(*actions: str) -> list[BindingType]:
    """In the order in which the key bar and the help give them."""
    return [Binding(_KEY_OF[name], name, say(f"keys.{name}"), id=name) for name in actions]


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


def key_of(screen: Screen[Any], action: str) -> str:
    return dict(actions_of(screen)).get(action, "")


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
        hits = [
            Hit(score, matcher.highlight(title), run)
            for title, action, run in self._commands()
            if (score := max(matcher.match(title), matcher.match(action)))
        ]
        for hit in hits or [Hit(0, say("ui.no_command"), tuple)]:  # Textual says so in English
            yield hit


class KeyBar(Widget):
    """The keys that work now, as many as fit. The way back and the help always do.

    Textual's Footer cuts the last one mid-word, and mounts a widget for each at every change.
    """

    ALLOW_SELECT = False
    auto_links = Reactive(False)

    def __init__(self, matter: Callable[[], Sequence[str]] | None = None) -> None:
        """`matter` picks the actions worth showing now, for a screen that has too many."""
        super().__init__()
        self._matter = matter

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def render(self) -> Content:
        working: dict[str, Binding] = {}
        for _, binding, _, _ in self.screen.active_bindings.values():
            if binding.show:
                working.setdefault(binding.action, binding)
        right = [self._entry(working.pop(name)) for name in _AT_THE_RIGHT if name in working]
        names = self._matter() if self._matter else working
        left = [self._entry(working[name]) for name in names if name in working]

        def spare() -> int:
            return self.size.width - sum(entry.cell_length for entry in (*left, *right))

        if spare() < 0 and not self._matter:
            right.pop()  # the palette, which the help names too
        while left and spare() < 0:
            left.pop()
        gap = Content(" " if spare() >= len(left) + len(right) else "")
        start, end = gap.join(left), gap.join(right)
        return Content.assemble(start, " " * (self.size.width - (start + end).cell_length), end)

    def _entry(self, binding: Binding) -> Content:
        shown = self.app.get_key_display(binding), "bold $text-accent"
        click = Style.from_meta({"@click": f"app.simulate_key({binding.key!r})"})
        return Content.assemble(" ", shown, " ", binding.description).stylize(click)
