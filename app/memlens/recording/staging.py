"""What a script adds to the workbench's own screens: cards, and a spotlight on one pane."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.text import Text
from textual.app import ComposeResult
from textual.geometry import Region, clamp
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from memlens.recording.frames import text_in
from memlens.recording.script import PANES
from memlens_core import MemlensError
from memlens_core.values import fold

_DIMMED = 0.3


class Card(Screen[None]):
    DEFAULT_CSS = "Card { align: center middle; Static { text-align: center; } }"

    def __init__(self, lines: Sequence[str]) -> None:
        super().__init__()
        self._lines = lines

    def compose(self) -> ComposeResult:
        title, *more = self._lines
        yield Static(Text("\n\n").join([Text(title, "bold"), *map(Text, more)]))


@contextmanager
def spotlight(screen: Screen[object], wanted: str) -> Iterator[Region]:
    """Dims all panes but the one of that name or with those words. Gives the cells to enlarge."""
    panes = [pane for pane in screen.query("RowList, Static").exclude(".caption") if pane.region]
    panes.sort(key=lambda pane: not pane.has_focus)
    chosen = next((pane for pane in panes if _answers_to(pane, wanted)), None)
    if chosen is None:
        raise MemlensError("record.not_shown", text=wanted)
    panes.remove(chosen)
    for pane in panes:
        pane.styles.opacity = _DIMMED
    yield _close_up(chosen, wanted)
    for pane in panes:
        pane.styles.opacity = None


def _answers_to(pane: Widget, wanted: str) -> bool:
    if wanted in (*PANES, "recall", "after"):
        return pane.id == wanted
    return any(fold(wanted) in fold(row) for row in text_in(pane.app, pane.region))


def _close_up(pane: Widget, wanted: str) -> Region:
    """The pane less its unused cells. Of one too large to enlarge, the part with the words."""
    rows, screen = [row.rstrip() for row in text_in(pane.app, pane.content_region)], pane.app.size
    at = next((n for n, row in enumerate(rows) if fold(wanted) in fold(row)), 0)
    below = next((n for n, row in enumerate(reversed(rows)) if row), 0)
    width = max(map(cell_len, rows), default=0)
    right = pane.size.width - width
    used = pane.region.shrink((0, right if right > width else 0, below, 0))
    height = min(used.height, max(used.width * screen.height // screen.width, screen.height // 2))
    top = clamp(pane.content_region.y + at - height // 2, used.y, used.bottom - height)
    return Region(used.x, top, used.width, height)
