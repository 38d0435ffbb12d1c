"""The one list widget behind every pane. Only the rows in view are rendered."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.reactive import Reactive
from textual.scroll_view import ScrollView
from textual.strip import Strip

from memlens.tui.row import Line, Row
from memlens.tui.text import safe
from memlens_core.values import Anchoring, Span

_TONES = ("dim", "match", "bad", "good", "warn", "accent", "title", "cursor", "marked")


class RowList(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"row--{tone}" for tone in _TONES}
    ALLOW_SELECT = False
    steered = False
    """Whether its cursor is moved from a text box, and so shows without the focus."""
    # Textual would lay the whole screen out again at each change, and so at each keystroke.
    virtual_size = Reactive(Size(0, 0))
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
        self.roots: Sequence[Row] = ()
        self._anchoring: Anchoring | None = None
        self._rows: list[tuple[Row, int]] = []
        self._toggled: dict[int, bool] = {}
        self._tops = [0]
        self._cursor = -1
        self._resting = False
        self._marked: Span | None = None
        self._lines: dict[object, list[Line]] = {}
        self._styles: dict[tuple[str, str], Style] = {}
        self._titles = ("", "")
        self._room = Size(0, 0)
        """`size`, which is too slow to ask for at every line."""
        self.set_title(title)

    @property
    def row(self) -> Row | None:
        shown = 0 <= self._cursor < len(self._rows) and not self._resting
        return self._rows[self._cursor][0] if shown else None

    @property
    def picked(self) -> Row | None:
        """The row under the cursor, anchored to the text that it was made from."""
        row, anchor = self.row, self._anchoring
        return (
            replace(row, span=anchor(row.span), value=anchor(row.value)) if row and anchor else row
        )

    def set_title(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) == self._titles:
            return
        self._titles = title, subtitle
        self.border_title = Text(safe(title)) if title else None
        self.border_subtitle = Text(safe(subtitle)) if subtitle else None

    def show(
        self, rows: Sequence[Row], *, keep_place: bool = False, anchoring: Anchoring | None = None
    ) -> None:
        """`anchoring` is for bare spans, and is applied to a row as the user picks it."""
        self._anchoring = anchoring
        self.roots, self._toggled, self._lines, self._resting = rows, {}, {}, False
        self._rows = list(self._flattened(rows, 0))
        if not (keep_place and self.row and self.row.selectable):
            self._cursor = next((i for i, (row, _) in enumerate(self._rows) if row.selectable), -1)
        if not keep_place:
            self._scroll(0)
        self._lay_out()

    def redraw(self, rows: Sequence[Row]) -> None:
        """Much the same rows. Each, known by its value, stays open or under the cursor."""
        opened = {row.value: self._is_open(row) for row, _ in self._rows if row.children}
        current, self.roots, self._toggled, self._lines = self.row, rows, {}, {}
        self._rows = []
        for row, depth in self._flattened(rows, 0):  # which asks after a row once it is given
            self._toggled[id(row)] = opened.get(row.value, row.opened)
            self._rows.append((row, depth))
        same = [
            i for i, (row, _) in enumerate(self._rows) if current and row.value == current.value
        ]
        near = min(max(self._cursor, 0), len(self._rows) - 1)
        self._cursor = min(same, key=lambda index: abs(index - near), default=near)
        self._lay_out()

    def bring_to_top(self, span: Span) -> None:
        """Scroll to the span's first row, with one row above it."""
        first = next((i for i, (row, _) in enumerate(self._rows) if row.leads_to(span)), 0)
        self.scroll_to(y=self._tops[max(first - 1, 0)], animate=False, immediate=True, force=True)

    def mark(self, span: Span | None) -> None:
        """Show the shared selection, bringing its row into view."""
        was = self._marked, self._resting, self._cursor, len(self._rows)
        self._marked, self._resting = span, False
        if span and not (self.row and self._is_marked(self.row) and not self.row.shy):
            found = self._marked_rows()
            if all(self._rows[i][0].shy for i in found) and self._reveal(self.roots, span):
                self._rows = list(self._flattened(self.roots, 0))
                found = self._marked_rows()
            leaves = [i for i in found if not self._rows[i][0].children]
            self._cursor = next(iter(leaves or found), self._cursor)
        if was != (span, False, self._cursor, len(self._rows)):
            self._lay_out()
        if self.row and self._is_marked(self.row):
            self._scroll_to_cursor()

    def point_at(self, value: object, *, scroll: bool = True) -> None:
        """Move the cursor to the row with this value, and show the row above it too."""
        self._cursor = next(i for i, (row, _) in enumerate(self._rows) if row.value is value)
        self._lay_out()
        if scroll:
            self._scroll(min(self._tops[max(self._cursor - 1, 0)], self.max_scroll_y))

    def rest(self, near: Span) -> None:
        """Hide the cursor, so that no key acts on a row. The next move shows it again."""
        self.mark(near)
        self._marked, self._resting = None, True
        self.refresh()

    def _marked_rows(self) -> list[int]:
        return [i for i, (row, _) in enumerate(self._rows) if self._is_marked(row)]

    def _is_marked(self, row: Row) -> bool:
        if self._marked and row.shy and not self._is_open(row):
            return row.leads_to(self._marked)
        return bool(self._marked and row.span and row.span.overlaps(self._marked))

    def _reveal(self, rows: Iterable[Row], span: Span) -> bool:
        for row in rows:
            if not row.shy and row.holds(span):
                self._toggled[id(row)] = True
                self._reveal(row.children, span)
                return True
        return False

    def _is_open(self, row: Row) -> bool:
        return self._toggled.get(id(row), row.opened)

    def _flattened(self, rows: Iterable[Row], depth: int) -> Iterator[tuple[Row, int]]:
        for row in rows:
            yield row, depth
            if row.children and self._is_open(row):
                yield from self._flattened(row.children, depth + 1)

    def _lay_out(self) -> None:
        self._room = self.size
        heights = (
            len(self._lines_of(i)) if row.wrap or i == self._cursor else 1 + (row.note is not None)
            for i, (row, _) in enumerate(self._rows)
        )
        was, self._tops = self._tops[-1], [0, *accumulate(heights)]
        self.virtual_size = Size(0, self._tops[-1])
        if self.scroll_y:
            self._scroll(min(self.scroll_y, self.max_scroll_y))
        self.refresh(layout=self._tops[-1] != was and self.styles.is_auto_height)

    def _scroll(self, y: float) -> None:
        if y != self.scroll_y:
            self.scroll_target_y = self.scroll_y = y

    def _lines_of(self, index: int) -> list[Line]:
        row, depth = self._rows[index]
        whole, opened = row.wrap or index == self._cursor, self._is_open(row)
        key = id(row), whole, opened, self._room.width
        if key not in self._lines:
            arrow = ("▾ " if opened else "▹ ") if row.children else ""
            self._lines[key] = row.lines("  " * depth + arrow, self._room.width - 3, whole)
        return self._lines[key]

    def render_line(self, y: int) -> Strip:
        (width, height), top, total = self._room, round(self.scroll_y), self._tops[-1]
        if y + top >= total:
            return Strip.blank(width, self._style("", ""))
        index = bisect_right(self._tops, y + top) - 1
        offset, lines = y + top - self._tops[index], self._lines_of(index)
        pointed = index == self._cursor and (self.has_focus or self.steered) and not self._resting
        ground = "cursor" if pointed else "marked" if self._is_marked(self._rows[index][0]) else ""
        line = lines[offset] if offset < len(lines) else [(" " * (width - 3), "")]
        pieces = [("▸ " if ground and offset == 0 else "  ", "accent"), *line]
        segments = [Segment(text, self._style(tone, ground)) for text, tone in pieces if text]
        # The last column shows the position: a scrollbar that came and went would reflow text.
        thumb = total > height and 0 <= y - top * height // total <= height * height // total
        return Strip([*segments, Segment("│" if thumb else " ", self._style("dim", ""))])

    def _style(self, tone: str, ground: str) -> Style:
        if (tone, ground) not in self._styles:
            style = self.get_component_rich_style(f"row--{ground}") if ground else self.rich_style
            if tone:
                ink = self.get_component_rich_style(f"row--{tone}")
                style += Style.from_color(ink.color) + ink.without_color
            self._styles[tone, ground] = style
        return self._styles[tone, ground]

    def notify_style_update(self) -> None:
        self._styles = {}
        super().notify_style_update()

    def _scroll_to_cursor(self) -> None:
        """With a margin, but not at the cost of a pane's first lines."""
        if not (self.row and (height := self.size.height)):
            return
        top, bottom = self._tops[self._cursor], self._tops[self._cursor + 1]
        if self.scroll_y or bottom > height:
            margin = max(0, min(3, (height - (bottom - top)) // 2))
            y = min(max(self.scroll_y, bottom + margin - height), top - margin)
            self._scroll(max(min(y, self._tops[-1] - height), 0))

    def _go(self, index: int) -> None:
        self._cursor, self._resting = index, False
        self._lay_out()
        self._scroll_to_cursor()
        if row := self.picked:
            self.post_message(self.Highlighted(row))

    def action_move(self, steps: int) -> None:
        selectable = [i for i, (row, _) in enumerate(self._rows) if row.selectable]
        at = bisect_right(selectable, self._cursor) - 1
        steps = 0 if self._resting and steps == 1 else steps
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
        elif row := self.picked:
            self.post_message(self.Chosen(row))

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
