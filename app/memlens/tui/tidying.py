"""The flows that take lines out of a file, from the outline or from the source view."""

from collections.abc import Sequence

from memlens.tui.consent import consented
from memlens.tui.panes.hits import finding_row
from memlens.tui.panes.tidied import preview_rows
from memlens.tui.screens.base import Page
from memlens.tui.screens.dialogs import Confirm, Pick
from memlens.words import say
from memlens_core import MemlensError
from memlens_core.values import Consent, Mark, Replay, Span


async def destination(page: Page, span: Span, used: Sequence[str] = ()) -> str | None:
    """Ask for a file. Those already `used` come straight after the likeliest."""
    paths = await page.app.in_thread(page.bench.tidy.destinations, span)
    others = (path for path in used if path != span.path)
    offered = dict.fromkeys([*paths[:1], *others, *paths])
    return await page.app.push_screen_wait(Pick(say("tidy.where"), offered, new=True))


async def written(page: Page, marks: Sequence[Mark]) -> Replay | None:
    """As one change, which undo takes back. It asks only if something would break."""
    bench, app = page.bench, page.app
    effect = await app.in_thread(bench.tidy.forecast, marks, tested=True)
    if not effect.going:
        raise MemlensError("tidy.nothing_marked")
    warnings = effect.change.warnings
    rows = [*map(finding_row, warnings), *preview_rows(effect)]
    question = Confirm(
        say("ui.breaks" if warnings else "tidy.confirm"), say("tidy.write"), rows, True
    )
    if (warnings or effect.broken) and not await app.push_screen_wait(question):
        return None
    before = await app.in_thread(bench.replays.snapshot, "", page.engine.question.options)

    def apply(consent: Consent) -> Replay:
        return bench.tidy.apply(effect, before, force=bool(warnings), consent=consent)

    return await consented(app, bench, apply)


async def move(page: Page, span: Span) -> Replay | None:
    if not (path := await destination(page, span)):
        return None
    return await written(page, [await page.app.in_thread(page.bench.tidy.moving, span, path)])
