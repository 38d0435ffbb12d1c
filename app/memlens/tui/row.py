"""One entry of a pane, and the lines that it takes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rich.cells import cell_len
from rich.text import Text

from memlens.tui.fitting import fitted, wrapped
from memlens.tui.text import masked, styled
from memlens_core.values import Span

Line = list[tuple[str, str]]
"""Pieces of text, each with its tone."""
_MOST_WRAPPED = 1500


# Not frozen: that takes four times as long to make, and a keystroke makes hundreds.
@dataclass(slots=True)
class Row:
    """Styles in its text are tones, such as `dim` or `bad`, which the theme colours.

    Its text, note and tail may be functions, which are called only if the row comes into view.
    """

    text: Text | str | Callable[[], Text]
    span: Span | None = None
    note: Text | Callable[[], Text] | None = None
    """A second line."""
    tail: Text | Callable[[], Text | None] | None = None
    """Kept at the right edge, however long the text."""
    children: Sequence[Row] | Later = ()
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

    @property
    def wording(self) -> Text | str:
        return self.text() if callable(self.text) else self.text

    def lines(self, lead: str, width: int, whole: bool) -> list[Line]:
        """Each fills the width: wrapped if `whole`, else cut short. `lead` is indent and arrow."""
        text = self.wording
        note = self.note() if callable(self.note) else self.note
        tail = self.tail() if callable(self.tail) else self.tail
        indent = cell_len(lead)
        width = max(width - indent, 8)
        room = max(width - max(tail.cell_len, 1) - 1, width // 2) if tail else width
        if isinstance(text, str):
            text = styled((text[: self.gutter], "dim"), text[self.gutter :])
        text, note = masked(text), note and masked(note)
        hang, parts = min(self.hang, room // 2), [(0, text.plain)]
        if whole:
            parts = wrapped(fitted(text.plain, _MOST_WRAPPED)[0], room, room - hang)
        first = [(lead, "dim"), *_line(text, *parts[0], room)]
        if tail:
            first += [(" ", ""), *_line(tail, 0, tail.plain, width - room - 1)]
        margin = " " * indent, "dim"
        lines = [first]
        lines += [[margin, (" " * hang, ""), *_line(text, *p, width - hang)] for p in parts[1:]]
        if note is not None:
            lines.append([margin, *_line(note, 0, note.plain, width)])
        return lines

    def leads_to(self, span: Span) -> bool:
        return (self.span is not None and self.span.overlaps(span)) or self.holds(span)

    def holds(self, span: Span) -> bool:
        """Whether a row below it leads there."""
        if isinstance(self.children, Later):
            return self.children.holds(span)
        return any(child.leads_to(span) for child in self.children)


class Later:
    """One or more children, made only when their parent is opened. Most never are."""

    def __init__(self, make: Callable[[], Sequence[Row]], holds: Callable[[Span], bool]) -> None:
        self._make, self.holds = make, holds

    @cached_property
    def _rows(self) -> Sequence[Row]:
        return self._make()

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows)


def _line(text: Text, offset: int, part: str, room: int) -> Line:
    """The part of the text that starts at the offset."""
    part, cells = fitted(part, room)
    pieces, at = [], 0
    for start, end, tone in sorted(text.spans):
        start, end = max(start - offset, at), end - offset
        if start < min(end, len(part)):
            pieces += [(part[at:start], ""), (part[start:end], str(tone))]
            at = end
    pieces.append((part[at:] + " " * (room - cells), ""))
    return pieces
