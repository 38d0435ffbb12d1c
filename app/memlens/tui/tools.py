"""Tasks that live in the palette: the judge, a CtxFST draft, the agent's own view."""

from __future__ import annotations

from pathlib import Path

from memlens.tui.engine import Answered
from memlens.tui.panes.agent import agent_rows
from memlens.tui.panes.hits import notice
from memlens.tui.screens.base import Page
from memlens.tui.screens.dialogs import Confirm, Pick, Report
from memlens.words import say, word
from memlens_core import MemlensError


async def judge(screen: Page) -> None:
    engine, findings = screen.engine, screen.bench.findings
    hearing = await screen.app.in_thread(findings.hearing)
    if not hearing.pairs:
        screen.tell(say("check.nothing_to_judge", cached=hearing.cached))
        return
    to = hearing.endpoint
    question = say("check.will_send", count=len(hearing.pairs), model=to.model, url=to.url)
    rows = [notice(line) for text in hearing.pairs.values() for line in f"{text}\n".split("\n")]
    if not await screen.app.push_screen_wait(Confirm(question, say("ui.send"), rows)):
        return
    try:
        outcome = await screen.app.in_thread(
            findings.judge, hearing, lambda _, done, total: engine.progress("judge", done, total)
        )
    finally:
        engine.progress("judge", 2, 2)
    engine.check.request()
    screen.tell(say("check.judged", count=outcome.judged))
    if outcome.problem:
        raise MemlensError("check.unjudged", count=outcome.unjudged, cause=outcome.problem)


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
