"""The main screen's small tasks, each a dialog or two that change no memory."""

from __future__ import annotations

from pathlib import Path

from memlens.tui.groups import pick_group
from memlens.tui.panes.agent import agent_rows
from memlens.tui.panes.hits import notice
from memlens.tui.question import Answered
from memlens.tui.screens.base import Page
from memlens.tui.screens.dialogs import Pick, Report, why_dialog
from memlens.tui.screens.models import choose_model
from memlens.words import say, word
from memlens_core import MemlensError
from memlens_core.values import Span
from memlens_core.workbench.machine import remember_theme


async def restore_dismissed(screen: Page) -> None:
    findings = screen.bench.findings
    dismissed = await screen.app.in_thread(findings.dismissed)
    if not dismissed:
        screen.tell(say("ui.none_dismissed"))
    elif group := await pick_group(screen.app, say("ui.which_to_restore"), dismissed, dismissed):
        await screen.app.in_thread(findings.restore, *(finding.id for finding in group))


async def draft(screen: Page, answer: Answered | None) -> None:
    passages = [hit.passage for hit in answer.pack.fused_chunks] if answer else []
    if not passages:
        raise MemlensError("ui.draft_needs_results")
    picker = Pick(say("ui.draft_where"), ["~/memlens-draft"], new=True)
    if folder := await screen.app.push_screen_wait(picker):
        out = Path(folder).expanduser()
        done = await screen.app.in_thread(screen.bench.convert.draft, passages, out)
        rows = [notice(f"✓ {path}", "good") for path in done.written]
        rows += [notice(word(loss), "") for loss in done.losses]
        await screen.app.push_screen_wait(Report(say("keys.draft"), rows))


async def agent(screen: Page) -> None:
    query = screen.engine.question.text
    rows = await screen.app.in_thread(agent_rows, screen.bench, query)
    await screen.app.push_screen_wait(Report(say("keys.agent_help"), rows))


async def why(screen: Page, span: Span) -> None:
    asked = screen.engine.question
    if not asked.text:
        raise MemlensError("ui.why_needs_query")
    story = await screen.app.in_thread(
        screen.bench.recall.why, asked.text, span, budget=asked.budget, session=asked.session
    )
    await screen.app.push_screen_wait(why_dialog(story))


async def change_model(screen: Page) -> None:
    if await choose_model(screen.app, screen.bench):
        model, to = screen.bench.audit.recipient
        screen.tell(say("ui.model_chosen", model=model, to=to))


async def change_theme(screen: Page) -> None:
    themes = sorted(screen.app.available_themes, key=lambda name: "textual" not in name)
    if theme := await screen.app.push_screen_wait(Pick(say("keys.theme_help"), themes)):
        screen.app.theme = theme
        await screen.app.in_thread(remember_theme, theme)
