"""How screens are opened and closed, and when they get their keys.

Whatever takes more than one step is a *flow* of the screen in front. While it runs, keys wait;
when it opens another screen, that one gets them. So a screen runs one flow at a time, and no key
reaches a screen that is half built or already closed.
"""

from __future__ import annotations

import asyncio
import math
from collections.abc import Awaitable, Callable
from typing import Any, ParamSpec, TypeVar

from textual import events, getters
from textual.app import App
from textual.await_complete import AwaitComplete
from textual.screen import Screen
from textual.worker import WorkerFailed

from memlens.tui.jobs import problem_of
from memlens.tui.text import safe
from memlens.tui.typeahead import Keystroke, Typeahead, now
from memlens.words import word
from memlens_core.values import Message

P = ParamSpec("P")
T = TypeVar("T")
R = TypeVar("R")
_BACKGROUND = "background"
_QUIT_PATIENCE = 2.0


class Shell(App[T]):
    CSS_PATH = "memlens.tcss"
    ALLOW_SELECT = False  # Textual crashes on starting to select in a notice that a click removed

    def __init__(self) -> None:
        super().__init__()
        self.typeahead = Typeahead(self, self._ready_for, self._deliver)
        self.threads = 0
        self._crash: BaseException | None = None

    def run(self, **options: Any) -> T | None:
        """A crash is raised here, once the terminal is restored."""
        result = super().run(**options)
        if self._crash:
            raise self._crash
        return result

    def _handle_exception(self, error: Exception) -> None:
        self._crash = self._crash or (error.error if isinstance(error, WorkerFailed) else error)
        super()._handle_exception(error)

    def _print_error_renderables(self) -> None:
        """Textual's traceback shows local variables, and so memory and its secrets."""

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, Keystroke) or event.is_forwarded:
            await super().on_event(event)
            return
        self.typeahead.take(event)
        if isinstance(event, events.Key) and event.key == "ctrl+q":
            self.set_timer(_QUIT_PATIENCE, self._quit_regardless)

    async def _quit_regardless(self) -> None:
        if self.typeahead.busy:
            self.typeahead.forget()
            await self.action_quit()

    def _deliver(self, key: Keystroke) -> None:
        if not isinstance(self.screen, View) or self.screen.accepts(key):
            self.call_later(super().on_event, key)
        else:
            self.typeahead.forget()

    def _ready_for(self, key: Keystroke) -> bool:
        screen = self.screen
        return not self.at_work(screen) and (not isinstance(screen, View) or screen.ready_for(key))

    def at_work(self, screen: Screen[Any]) -> bool:
        """Whether it has a flow under way. The palette's search for commands counts as one."""
        return any(
            worker.node is screen and worker.group != _BACKGROUND and not worker.is_finished
            for worker in self.workers
        )

    async def in_thread(self, work: Callable[P, R], *args: P.args, **kwargs: P.kwargs) -> R:
        self.threads += 1
        try:
            return await asyncio.to_thread(work, *args, **kwargs)
        finally:
            self.threads -= 1


class View(Screen[T]):
    """Every screen and dialog of memlens."""

    app: getters.app[Shell[Any]] = getters.app(Shell)
    _drawn_at = math.inf

    def note_drawn(self) -> None:
        """Call it on showing something that a key may agree to."""
        self._drawn_at = math.inf
        self.call_after_refresh(lambda: setattr(self, "_drawn_at", now()))

    def was_seen_before(self, key: Keystroke) -> bool:
        return self._drawn_at < key.time

    def ready_for(self, key: Keystroke) -> bool:
        """If not, the key waits, and so do those behind it."""
        return True

    def accepts(self, key: Keystroke) -> bool:
        """If not, the key is dropped, and so are those behind it."""
        return True

    def flow(self, steps: Callable[[], Awaitable[object]]) -> None:
        """Run a task that may open other screens. A refusal ends it, and is shown."""
        if self.app.screen is self and not self.app.at_work(self):
            self.run_worker(self._guarded(steps))

    def background(self, steps: Callable[[], Awaitable[object]]) -> None:
        """Run a task that keys need not wait for. It opens no screen, and ends with this one."""
        self.run_worker(self._guarded(steps), group=_BACKGROUND)

    async def _guarded(self, steps: Callable[[], Awaitable[object]]) -> None:
        try:
            await steps()
        except Exception as error:  # whatever went wrong, the session goes on
            self.complain(problem_of(error))

    def visit(self, screen: Screen[Any]) -> None:
        self.flow(lambda: self.app.push_screen_wait(screen))

    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Textual closes whichever screen is in front, even when asked twice."""
        if self.app.screen is not self:
            return AwaitComplete()
        self.workers.cancel_node(self)
        return super().dismiss(result)

    def tell(self, text: str) -> None:
        self.notify(safe(text), markup=False)

    def complain(self, problem: Message) -> None:
        self.app.typeahead.forget()
        self.notify(safe(word(problem)), severity="error", markup=False, timeout=10)
