"""One entry of a pane, and the lines that it takes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.text import Text

from memlens.tui.text import shortened, styled, wrapped
from memlens_core.values import Span


@dataclass(frozen=True, slots=True)
class Row:
    """Styles in its text are tones, such as `dim` or `bad`, which the theme colours."""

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
    part_of: object = None
    """The value of the row above that it goes on from."""

    @property
    def selectable(self) -> bool:
        return bool(self.span or self.children) or self.value is not None

    def lines(self, lead: str, width: int, whole: bool) -> list[Text]:
        """Wrapped if `whole`, else cut short. `lead` is the indent and any arrow."""
        width = max(width - cell_len(lead), 8)
        tail = styled(" ", self.tail) if self.tail else Text()
        room = max(width - tail.cell_len, width // 2)
        text = self.text
        if isinstance(text, str):
            text = styled((text[: self.gutter], "dim"), text[self.gutter :])
        first, *rest = wrapped(text, room, self.hang) if whole else [shortened(text, room)]
        if tail:
            first = styled(first, " " * (room - first.cell_len), tail)
        lines = [first, *rest, *([self.note] if self.note is not None else [])]
        leads = [lead, *[" " * cell_len(lead)] * (len(lines) - 1)]
        lines = [shortened(line, width) for line in lines]
        if not lead:
            return lines
        return [styled((start, "dim"), line) for start, line in zip(leads, lines, strict=True)]

    def leads_to(self, span: Span) -> bool:
        own = self.span is not None and self.span.overlaps(span)
        return own or any(child.leads_to(span) for child in self.children)
