"""The model reads: every belief, while the review stays in use, or some turns."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from memlens.tui.jobs import problem_of
from memlens.tui.panes.hits import notice
from memlens.tui.row import Row
from memlens.tui.screens.base import Page
from memlens.tui.screens.dialogs import Confirm, Waiting, fold_row
from memlens.tui.screens.models import has_model
from memlens.tui.shell import Shell
from memlens.tui.text import styled
from memlens.words import say, word
from memlens_core import Workbench
from memlens_core.values import CorrectionPacket, Outgoing, Reading

P = TypeVar("P", bound="Outgoing")


async def may_send(page: Page, packets: Sequence[CorrectionPacket]) -> bool:
    """Ask, with the cost and the text, and remember the answer for this workspace and model."""
    model, to = page.bench.audit.recipient
    tokens = sum(packet.tokens for packet in packets)
    question = say("review.will_send", tokens=tokens, model=model, to=to)
    rows = [notice(say("review.asked_once")), *_texts(packets)]
    agreed = bool(await page.app.push_screen_wait(Confirm(question, say("ui.send"), rows)))
    await page.app.in_thread(page.bench.proposals.remember_answer, may_send=agreed)
    return agreed


async def read_turns(
    app: Shell[Any],
    bench: Workbench,
    packets: Sequence[P],
    send: Callable[[P, threading.Event], None],
) -> None:
    """It asks each time: what was agreed for memory does not cover conversations."""
    if not await has_model(app, bench):
        return
    (model, to), tokens = bench.audit.recipient, sum(packet.tokens for packet in packets)
    question = say("turns.will_send", tokens=tokens, model=model, to=to)
    if not await app.push_screen_wait(Confirm(question, say("ui.send"), _texts(packets))):
        return
    cancel = threading.Event()
    await app.push_screen(waiting := Waiting(say("turns.model_reading"), cancel))
    try:
        for packet in packets:
            await app.in_thread(send, packet, cancel)
    finally:
        await waiting.dismiss()


def _texts(packets: Sequence[Outgoing]) -> list[Row]:
    return [fold_row(styled(say("review.packet", tokens=p.tokens)), p.text) for p in packets]


class Reader:
    def __init__(self, page: Page) -> None:
        self._page = page
        self._cancel: threading.Event | None = None
        self.status = ""
        """How far it has come, or why it stopped."""

    @property
    def is_running(self) -> bool:
        return self._cancel is not None

    def start(
        self, packets: Sequence[CorrectionPacket], take: Callable[[Reading | None], None]
    ) -> None:
        """`take` is given each reading as it arrives, and None when only the status has changed."""
        page, cancel = self._page, threading.Event()
        model, tokens = page.bench.audit.recipient[0], sum(p.tokens for p in packets)

        async def read() -> None:
            try:
                for at, packet in enumerate(packets, 1):
                    place = {"at": at, "total": len(packets), "tokens": tokens}
                    self.status = say("review.reading", model=model, **place)
                    take(None)
                    take(await page.app.in_thread(page.bench.proposals.read, packet, cancel))
                self.status = say("review.read", model=model, tokens=tokens)
            except Exception as error:  # whatever went wrong, it must not look like a clean reading
                cause = say("ui.cancelled") if cancel.is_set() else word(problem_of(error))
                self.status = say("review.failed", cause=cause)
            self._cancel = None
            take(None)

        self._cancel = cancel
        page.background(read)

    def cancel(self) -> None:
        if self._cancel:
            self._cancel.set()
