"""Memory's past on the main screen: the news bar, the lines that are gone, and a line's story."""

from collections.abc import Sequence

from textual import events, on
from textual.content import Content
from textual.widgets import Static

from memlens.tui.keys import key_of
from memlens.tui.panes.history import gone_rows, news_summary, story_rows
from memlens.tui.row_list import RowList
from memlens.tui.screens.base import Page
from memlens.tui.screens.dialogs import Report
from memlens.words import say
from memlens_core.values import RemovedLine, Span, UnseenChange, content_terms


class NewsBar(Static):
    def show(self, unseen_changes: Sequence[UnseenChange]) -> None:
        self.display = bool(unseen_changes)
        if unseen_changes:
            title = (say("history.since"), "bold")
            key = (key_of(self.screen, "news"), "bold $text-accent")
            parts = title, f"  {news_summary(unseen_changes)}   ", key, f" {say('keys.news')}"
            self.update(Content.assemble(*parts), layout=False)

    async def on_click(self) -> None:
        await self.screen.run_action("news")


class GonePane(RowList):
    """It is there only while the query finds something in it."""

    def __init__(self) -> None:
        super().__init__("gone")
        self._listed: object = []

    @property
    def removed_line(self) -> RemovedLine | None:
        """While the focus is elsewhere, the cursor is hidden and rests on the first line."""
        row = self.row
        return row.value if row and isinstance(row.value, RemovedLine) else None

    def list(self, query: str, removed_lines: Sequence[RemovedLine]) -> bool:
        """Gives whether other lines are now shown."""
        listed, self._listed = self._listed, [removed_line.line for removed_line in removed_lines]
        self.display = bool(removed_lines)
        self.show(gone_rows(removed_lines, content_terms(query)), keep_place=listed == self._listed)
        self._entitle()
        return listed != self._listed

    @on(events.Focus)
    @on(events.Blur)
    def _entitle(self) -> None:
        focused = self.screen.focused is self
        code = "history.put_this_back" if focused else "history.put_first_back"
        hint = say(code, key=key_of(self.screen, "put_back"))
        self.set_title(f"{say('history.gone')} {len(self.roots)}", hint)
        if not focused:
            self.action_move(-len(self.roots))

    @on(RowList.Chosen)
    async def _chosen(self, event: RowList.Chosen) -> None:
        event.stop()
        await self.screen.run_action("story")


async def tell_story(page: Page, span: Span) -> None:
    changes, gaps = await page.app.in_thread(page.bench.history.story, span)
    title = say("history.story_of", at=Span.at(span.path, span.line))
    await page.app.push_screen_wait(Report(title, story_rows(changes, gaps)))
