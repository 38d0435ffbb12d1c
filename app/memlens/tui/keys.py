"""Keys and the command palette. An action's name is its binding id and its catalogue code."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from textual.binding import Binding, BindingType
from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content
from textual.reactive import Reactive
from textual.screen import Screen
from textual.style import Style
from textual.widget import Widget

from memlens.words import catalogue, say

KEYS = {
    "ctrl+t": "turns",
    "ctrl+l": "locate",
    "ctrl+r": "audit mark_turns",
    "ctrl+n": "news",
    "slash": "search question goal",
    "t": "triage",
    "e": "edit edit_copy",
    "a": "add note_change",
    "d": "delete delete_copy mark_delete",
    "M": "move_lines mark_move",
    "s": "supersede mark_archive",
    "space": "toggle_copy toggle_state",
    "y": "accept accept_news take_suggested done",
    "x": "dismiss_finding rule_out mark_keep avoid",
    "f": "fix_copies write_marks",
    "u": "undo undo_news unmark restore_finding reset_critique",
    "ctrl+y": "put_back take_back",
    "l": "story",
    "m": "sort",
    "g": "ask_agent ask_without",
    "f3": "fetch_model",
    "f1": "help",
    "escape": "cancel back",
    "exclamation_mark": "failed",
    "plus": "first",
    "dollar_sign": "cheapest",
    "S": "session",
}
"""A key has one meaning. Its actions are what that meaning comes to on the several screens."""

_KEY_OF = {action: key for key, actions in KEYS.items() for action in actions.split()}
_IN_A_FOOTER = 6


def bindings(*actions: str) -> list[BindingType]:
    """In the order in which the key bar and the help give them.

    An action with no key is bound to its own name, which nobody can press, so that it is in the
    palette, and the user's config can give it a key.
    """
    return [
        Binding(_KEY_OF[name], name, say(f"keys.{name}"), id=name)
        if name in _KEY_OF
        else Binding(name, name, show=False, id=name)
        for name in actions
    ]


def unknown(remapped: Iterable[str]) -> list[str]:
    """Those of the user's ids that no action has."""
    known = catalogue("en", "keys")
    return [name for name in remapped if name not in known and f"{name}_help" not in known]


def actions_of(screen: Screen[Any]) -> Iterator[tuple[str, str]]:
    """Each action of the screen with its key, which is empty for one in the palette alone."""
    remapped: dict[str, str] = getattr(screen.app, "remapped", {})
    for binding in type(screen).BINDINGS:
        if isinstance(binding, Binding) and binding.id and screen.check_action(binding.action, ()):
            first = remapped.get(binding.id, binding.key).split(",")[0]
            has_key = first != binding.id
            yield binding.action, screen.app.get_key_display(Binding(first, "")) * has_key


def key_of(screen: Screen[Any], action: str) -> str:
    return dict(actions_of(screen)).get(action, "")


class Actions(Provider):
    """Every action is here: some have no key, and an input method swallows bare letters."""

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
    """The few keys that matter now. The palette, and the way back or else the help, always fit.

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
        ways_out = [working.pop(name) for name in ("cancel", "back", "help") if name in working]
        right = list(
            map(self._entry, filter(None, (*ways_out[:1], working.pop("command_palette", None))))
        )
        names = self._matter() if self._matter else working
        left = [self._entry(working[name]) for name in names if name in working]
        del left[_IN_A_FOOTER - len(right) :]

        def spare() -> int:
            return self.size.width - sum(entry.cell_length for entry in (*left, *right))

        while left and spare() < 0:
            left.pop()
        gap = Content(" " if spare() >= len(left) + len(right) else "")
        start, end = gap.join(left), gap.join(right)
        return Content.assemble(start, " " * (self.size.width - (start + end).cell_length), end)

    def _entry(self, binding: Binding) -> Content:
        shown = self.app.get_key_display(binding), "bold $text-accent"
        click = Style.from_meta({"@click": f"app.simulate_key({binding.key!r})"})
        return Content.assemble(" ", shown, " ", binding.description).stylize(click)
