"""The one list widget behind every pane. Only the rows in view are rendered."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import ClassVar

from rich.cells import cell_len
from rich.style import Style
from rich.text import Span as StyledRange
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from memlens.tui.text import styled, wrapped
from memlens_core.model import Span
from memlens_core.text import printable

_TONES = ("dim", "match", "bad", "good", "warn", "accent", "title", "cursor", "marked")
_MOST_WRAPPED = 1500


@dataclass(frozen=True, slots=True)
class Row:
    """Styles in its text are the names in `_TONES`, which the theme colours."""

    text: Text | str
    span: Span | None = None
    note: Text | None = None
    """A second line."""
    tail: Text | None = None
    """Kept at the right edge, however long the text."""
    children: Sequence[Row] = ()
    opened: bool = False
    shy: bool = False
    """It stays closed for a selection within it, and carries the mark itself."""
    wrap: bool = False
    """The row under the cursor wraps regardless."""
    hang: int = 0
    gutter: int = 0
    """How many leading characters of a plain string are dimmed."""
    value: object = None

    @property
    def selectable(self) -> bool:
        return bool(self.span or self.children) or self.value is not None

    def leads_to(self, span: Span) -> bool:
        own = self.span is not None and self.span.overlaps(span)
        return own or any(child.leads_to(span) for child in self.children)


class RowList(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"row--{tone}" for tone in _TONES}
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("end", "move(1000000000)", show=False),
        Binding("home", "move(-1000000000)", show=False),
        Binding("right", "open(True)", show=False),
        Binding("left", "open(False)", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Highlighted(Message):
        row: Row

    @dataclass
    class Chosen(Message):
        row: Row

    def __init__(self, name: str, title: str = "") -> None:
        super().__init__(id=name)
        self.set_title(title)
        self.roots: Sequence[Row] = ()
        self._rows: list[tuple[Row, int]] = []
        self._toggled: dict[int, bool] = {}
        self._tops = [0]
        self._cursor = -1
        self._marked: Span | None = None
        self._lines: dict[int, list[Text]] = {}

    @property
    def row(self) -> Row | None:
        return self._rows[self._cursor][0] if 0 <= self._cursor < len(self._rows) else None

    def set_title(self, title: str, subtitle: str = "") -> None:
        self.border_title = Text(printable(title)) if title else None
        self.border_subtitle = Text(printable(subtitle)) if subtitle else None

    def show(self, rows: Sequence[Row], *, keep_place: bool = False) -> None:
        self.roots, self._toggled = rows, {}
        self._rows = list(self._flattened(rows, 0))
        if not (keep_place and self.row and self.row.selectable):
            self._cursor = next((i for i, (row, _) in enumerate(self._rows) if row.selectable), -1)
        if not keep_place:
            self.scroll_to(y=0, animate=False, immediate=True)
        self._lay_out()

    def mark(self, span: Span | None) -> None:
        """Show the shared selection, bringing its row into view."""
        self._marked = span
        if span and not (self.row and self._is_marked(self.row) and not self.row.shy):
            if not any(self._is_marked(row) and not row.shy for row, _ in self._rows):
                self._reveal(self.roots, span)
                self._rows = list(self._flattened(self.roots, 0))
            found = [i for i, (row, _) in enumerate(self._rows) if self._is_marked(row)]
            leaves = [i for i in found if not self._rows[i][0].children]
            self._cursor = next(iter(leaves or found), self._cursor)
        self._lay_out()
        if self.row and self._is_marked(self.row):
            self._scroll_to_cursor()

    def _is_marked(self, row: Row) -> bool:
        if self._marked and row.shy and not self._is_open(row):
            return row.leads_to(self._marked)
        return bool(self._marked and row.span and row.span.overlaps(self._marked))

    def _reveal(self, rows: Iterable[Row], span: Span) -> None:
        for row in rows:
            if not row.shy and any(child.leads_to(span) for child in row.children):
                self._toggled[id(row)] = True
                return self._reveal(row.children, span)
        return None

    def _is_open(self, row: Row) -> bool:
        return self._toggled.get(id(row), row.opened)

    def _flattened(self, rows: Iterable[Row], depth: int) -> Iterator[tuple[Row, int]]:
        for row in rows:
            yield row, depth
            if row.children and self._is_open(row):
                yield from self._flattened(row.children, depth + 1)

    def _lay_out(self) -> None:
        self._lines = {}
        heights = (
            len(self._lines_of(i)) if row.wrap or i == self._cursor else 1 + (row.note is not None)
            for i, (row, _) in enumerate(self._rows)
        )
        self._tops = [0, *accumulate(heights)]
        self.virtual_size = Size(0, self._tops[-1])
        self.refresh()

    def _lines_of(self, index: int) -> list[Text]:
        if index not in self._lines:
            row, depth = self._rows[index]
            arrow = ("▾ " if self._is_open(row) else "▹ ") if row.children else ""
            lead = "  " * depth + arrow
            tail = Text.assemble(" ", row.tail) if row.tail else Text()
            width = max(self.size.width - 3 - cell_len(lead), 8)
            room = max(width - tail.cell_len, width // 2)
            text = row.text
            if isinstance(text, str):
                text = styled((text[: row.gutter], "dim"), text[row.gutter :])
            whole = row.wrap or index == self._cursor
            lines = wrapped(text[:_MOST_WRAPPED], room, row.hang) if whole else [text[: room + 1]]
            lines[0].truncate(room, overflow="ellipsis", pad=True)
            lines[0].append_text(tail)
            lines += [row.note.copy()] if row.note is not None else []
            for line in lines:
                line.truncate(width, overflow="ellipsis")
            self._lines[index] = [
                Text.assemble((lead if n == 0 else " " * cell_len(lead), "dim"), line)
                for n, line in enumerate(lines)
            ]
        return self._lines[index]

    def render_line(self, y: int) -> Strip:
        y += self.scroll_offset.y
        # The last column is the scrollbar's, shown or not, so that text never reflows for it.
        width, base = self.size.width - 1, self.rich_style
        if y >= self._tops[-1]:
            return Strip.blank(width + 1, base)
        index = bisect_right(self._tops, y) - 1
        offset, marked = y - self._tops[index], self._is_marked(self._rows[index][0])
        current = index == self._cursor and self.has_focus
        if current or marked:
            base += self.get_component_rich_style("row--cursor" if current else "row--marked")
        pointer = "▸ " if (marked or current) and offset == 0 else "  "
        lines = self._lines_of(index)
        line = Text.assemble((pointer, "accent"), lines[offset] if offset < len(lines) else "")
        line.spans = [
            StyledRange(start, end, self._tone(str(tone))) for start, end, tone in line.spans
        ]
        strip = Strip(line.render(self.app.console)).apply_style(base)
        return strip.adjust_cell_length(width, base).extend_cell_length(width + 1, self.rich_style)

    def _tone(self, tone: str) -> Style:
        """With no background, so that the row's own shows through."""
        style = self.get_component_rich_style(f"row--{tone}")
        return Style.from_color(style.color) + style.without_color

    def _scroll_to_cursor(self) -> None:
        if self.row and self.size.height:
            top, bottom = self._tops[self._cursor], self._tops[self._cursor + 1]
            margin = max(0, min(3, (self.size.height - (bottom - top)) // 2))
            region = Region(0, max(top - margin, 0), 1, bottom - top + 2 * margin)
            self.scroll_to_region(region, animate=False, immediate=True, x_axis=False, force=True)

    def _go(self, index: int) -> None:
        self._cursor = index
        self._lay_out()
        self._scroll_to_cursor()
        if self.row:
            self.post_message(self.Highlighted(self.row))

    def action_move(self, steps: int) -> None:
        selectable = [i for i, (row, _) in enumerate(self._rows) if row.selectable]
        at = bisect_right(selectable, self._cursor) - 1
        goal = max(0, min(at + steps, len(selectable) - 1))
        if selectable:
            self._go(selectable[goal])
        if not selectable or goal != at + steps:  # past the last row to select, go on scrolling
            self.scroll_relative(y=steps, animate=False, immediate=True)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(self.size.height // 2, 1))

    def action_open(self, opened: bool) -> None:
        if self.row and self.row.children:
            self._toggled[id(self.row)] = opened
            self._rows = list(self._flattened(self.roots, 0))
            self._lay_out()

    def action_choose(self) -> None:
        if self.row and self.row.children:
            self.action_open(not self._is_open(self.row))
        elif self.row:
            self.post_message(self.Chosen(self.row))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        index = bisect_right(self._tops, offset.y + self.scroll_offset.y) - 1 if offset else -1
        if 0 <= index < len(self._rows) and self._rows[index][0].selectable:
            self._go(index)
            if event.chain > 1 or self._rows[index][0].children:
                self.action_choose()

    def on_resize(self) -> None:
        self._lay_out()
        if self.row and self._is_marked(self.row):
            self._scroll_to_cursor()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()
