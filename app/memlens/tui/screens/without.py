"""Is this line the cause? The real agent's answer with it and without it. Nothing is edited."""

from __future__ import annotations

from typing import ClassVar

from rich.padding import Padding
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.widgets import Static

from memlens.tui.answers import Answers, agreed_to_ask
from memlens.tui.keys import KeyBar, bindings
from memlens.tui.screens.base import Backend, Page
from memlens.tui.screens.dialogs import Pick
from memlens.tui.text import safe, styled
from memlens.words import say
from memlens_core.values import Anchor, Contents, Span


class WithoutScreen(Page):
    help_topic = "without"
    BINDINGS: ClassVar[list[BindingType]] = [
        *bindings("cancel", "back", "help"),
    ]

    def __init__(self, backend: Backend, question: str, line: Anchor, without: Contents) -> None:
        super().__init__(backend)
        self._question, self._line, self._without = question, line, without

    def compose(self) -> ComposeResult:
        yield Static(styled(f"{self._line}  ", safe(self._line.source)[:400]), id="verdict")
        yield Static(styled(f"❯ {self._question}"), id="asked")
        yield Answers(self.bench)
        yield Static(Padding(styled((say("turns.how_to_read"), "dim")), (0, 1)))
        yield KeyBar()

    def on_mount(self) -> None:
        titles = say("turns.with_line"), say("turns.without_line")
        self.query_one(Answers).ask_agent(self._question, {}, self._without, titles)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "cancel" or any(answers.streaming for answers in self.query(Answers))

    def action_cancel(self) -> None:
        self.query_one(Answers).cancel()
        self.refresh_bindings()


async def ask_without(page: Page, span: Span) -> None:
    asked = page.engine.question
    question: str | None = asked.text
    if not question or asked.locating or (asked.tracing and asked.tracing.pasted):
        question = await page.app.push_screen_wait(Pick(say("turns.which_question"), (), new=True))
    if not question:
        return
    without = await page.app.in_thread(page.bench.asking.without, [span])
    if await agreed_to_ask(page.app, page.bench, question):
        await page.app.push_screen_wait(
            WithoutScreen(page.backend, question, Anchor.of(span), without)
        )
