"""What a write asks where the agent must make it, or loads only what is committed."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from memlens.tui.panes.diff import diff_rows, every_line
from memlens.tui.panes.hits import notice
from memlens.tui.row import Row
from memlens.tui.screens.dialogs import Confirm, Report, Waiting
from memlens.tui.shell import Shell
from memlens.words import say, word
from memlens_core import MemlensError, Workbench
from memlens_core.values import NO_CONSENT, Change, Consent, Message, NeedsAgent, Replay

Write = Callable[[Consent], Replay]


class HandedOver(MemlensError):
    """The change is kept, for the agent to make."""


async def consented(app: Shell[Any], bench: Workbench, write: Write) -> Replay | None:
    """None if the user would rather not."""
    consent: Consent | None = NO_CONSENT
    while consent:
        try:
            replay = await _run(app, write, consent)
        except NeedsAgent as need:
            if need.cause:
                raise await _hand_over(app, bench, need.change, need.message, need.cause) from need
            consent = await _ask(app, need, consent)
        else:
            return await committed(app, bench, replay)
    return None


async def committed(app: Shell[Any], bench: Workbench, replay: Replay) -> Replay:
    paths = await app.in_thread(bench.edits.uncommitted, replay.change) if replay.unreached else []
    if not paths:
        return replay
    question = Confirm(say("edit.confirm_commit", paths=paths), say("edit.commit"))
    if not await app.push_screen_wait(question):
        return replay
    try:
        return await app.in_thread(bench.replays.committed, replay)
    except MemlensError as error:
        return replace(replay, unreached=error.message)


async def _hand_over(
    app: Shell[Any], bench: Workbench, change: Change, need: Message, cause: Message
) -> MemlensError:
    """Show the request to paste, and give the error that ends the flow."""
    try:
        request = (await app.in_thread(bench.edits.hand_over, change)).text
    except MemlensError as error:
        return MemlensError("edit.only_direct", need=need, cause=error.message)
    app.copy_to_clipboard(request)
    rows = [notice(f"{word(need)} {word(cause)}", "warn"), notice(say("edit.paste_this"), "")]
    rows += [Row(""), *(notice(line, "accent") for line in request.split("\n"))]
    await app.push_screen_wait(Report(say("edit.tell_the_agent"), rows))
    return HandedOver("edit.will_notice")


async def _ask(app: Shell[Any], need: NeedsAgent, so_far: Consent) -> Consent | None:
    if not need.rescues:
        question = say("edit.confirm_turn", paths=need.paths)
        dialog = Confirm(question, say("edit.let_agent"), diff_rows(need.change))
        return replace(so_far, turn=True) if await app.push_screen_wait(dialog) else None
    question = say("edit.confirm_rescue", paths=need.paths)
    dialog = Confirm(question, say("edit.let_agent"), every_line(need.shown), read_all=True)
    if await app.push_screen_wait(dialog):
        return Consent(turn=True, rescue=True)
    if not need.change.hunks:
        return None
    anyway = Confirm(say("edit.confirm_anyway"), say("ui.save_anyway"), risky=True)
    return Consent(rescue=False) if await app.push_screen_wait(anyway) else None


async def _run(app: Shell[Any], write: Write, consent: Consent) -> Replay:
    if not consent.turn:
        return await app.in_thread(write, consent)
    cancel = threading.Event()
    await app.push_screen(waiting := Waiting(say("edit.agent_at_work"), cancel))
    try:
        return await app.in_thread(write, replace(consent, cancel=cancel))
    finally:
        await waiting.dismiss()
