"""What the full screens share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding

from memlens.tui.engine import Engine
from memlens.tui.keys import KEYS
from memlens.tui.repairs import Repairs
from memlens.tui.screens.dialogs import help_dialog
from memlens.tui.shell import View
from memlens.tui.typeahead import Keystroke
from memlens.words import say
from memlens_core import Workbench
from memlens_core.values import Finding, Span

_UNASKED = ("put_back_all", "accept_news", "accept_all", "put_back", "take_back")
"""These act with no further question, so their line must have been seen."""


@dataclass(frozen=True, slots=True)
class Backend:
    """What stands behind every page."""

    bench: Workbench
    engine: Engine
    repairs: Repairs


class Page(View[Span | None]):
    """It may close with a span, for the main screen to select."""

    HORIZONTAL_BREAKPOINTS: ClassVar = [(0, "-narrow"), (100, "-wide")]  # type: ignore[misc]
    VERTICAL_BREAKPOINTS: ClassVar = [(0, "-short"), (28, "-tall")]  # type: ignore[misc]
    help_topic = ""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self.backend = backend
        self.bench, self.engine, self.repairs = backend.bench, backend.engine, backend.repairs

    def accepts(self, key: Keystroke) -> bool:
        if not isinstance(key, events.Key) or self.app.typeahead.is_text(key):
            return True  # `active_bindings` is too slow to ask at each character
        bound = self.active_bindings.get(key.key)
        return not (bound and bound.binding.action in _UNASKED) or self.was_seen_before(key)

    def on_key(self, event: events.Key) -> None:
        """A key that the manual names must not seem broken where it has nothing to do."""
        is_idle = event.key in KEYS and event.key not in ("escape", *self.active_bindings)
        if is_idle and not self.app.typeahead.is_text(event):
            no_agent = "ask_agent" in KEYS[event.key] and not self.bench.agent.can_be_asked
            key = self.app.get_key_display(Binding(event.key, ""))
            self.app.clear_notifications()
            self.tell(say("turns.cannot_ask" if no_agent else "ui.idle_key", key=key))

    def take_findings(self, findings: Sequence[Finding]) -> None:
        """A check has ended while this page was open."""

    def action_back(self) -> None:
        self.dismiss(None)

    def action_help(self) -> None:
        self.visit(help_dialog(self, self.help_topic))
