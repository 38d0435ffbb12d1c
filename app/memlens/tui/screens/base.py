"""What the full screens share."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from textual import work
from textual.binding import BindingType
from textual.screen import Screen

from memlens.tui.engine import problem_of
from memlens.tui.keys import key
from memlens.words import word
from memlens_core import MemlensError, Workbench
from memlens_core.model import Message, Span

if TYPE_CHECKING:
    from memlens.tui.app import WorkbenchApp

T = TypeVar("T")
COMMON_KEYS: list[BindingType] = [key("f1,question_mark", "help")]


class Page(Screen[Span | None]):
    """It may close with a span, for the main screen to select."""

    HORIZONTAL_BREAKPOINTS: ClassVar = [(0, "-narrow"), (100, "-wide")]  # type: ignore[misc]
    VERTICAL_BREAKPOINTS: ClassVar = [(0, "-short"), (28, "-tall")]  # type: ignore[misc]
    PALETTE_ONLY: ClassVar[tuple[str, ...]] = ()
    help_topic = ""

    @property
    def workbench(self) -> WorkbenchApp:
        return cast("WorkbenchApp", self.app)

    @property
    def bench(self) -> Workbench:
        return self.workbench.bench

    @work(group="flow")
    async def flow(self, steps: Callable[[], Awaitable[object]]) -> None:
        """Run a task that may wait on other screens. A refusal ends it, and is shown."""
        try:
            await steps()
        except Exception as error:  # whatever went wrong, the session goes on
            self.complain(problem_of(error))

    async def attempt(self, work: Callable[[], T]) -> T | None:
        """Run it off the event loop. A refusal is shown, and gives None."""
        try:
            return await self.workbench.in_thread(work)
        except MemlensError as error:
            self.complain(error.message)
            return None

    def tell(self, text: str) -> None:
        self.notify(text, markup=False)

    def complain(self, problem: Message) -> None:
        self.notify(word(problem), severity="error", markup=False, timeout=10)

    def action_back(self) -> None:
        self.dismiss(None)

    def action_help(self) -> None:
        from memlens.tui.screens.dialogs import help_dialog

        self.app.push_screen(help_dialog(self))
