"""A file's own lines, numbered."""

from collections.abc import Sequence

from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice
from memlens.tui.row import Row
from memlens.words import say
from memlens_core import MemlensError
from memlens_core.model import Span
from memlens_core.repair.splice import Lines


def window_rows(path: str, data: bytes, start: int, stop: int, flags: Flags) -> list[Row]:
    """The lines from index `start` up to `stop`, or a notice if there is no text there."""
    try:
        lines = Lines.of(data).texts(start, stop)
    except MemlensError:
        lines = []
    return source_rows(path, lines, start + 1, flags) or [notice(say("ui.no_text"))]


def source_rows(
    path: str, lines: Sequence[str], first: int, flags: Flags, digits: int = 0
) -> list[Row]:
    """`lines` start at line number `first`."""
    digits = digits or len(str(first + len(lines)))
    spans = (Span.at(path, number) for number in range(first, first + len(lines)))
    return [
        Row(
            f"{span.line:>{digits}} {text[:1500].expandtabs(4)}",
            span,
            tail=flags.sign(span),
            hang=digits + 1,
            gutter=digits,
        )
        for span, text in zip(spans, lines, strict=True)
    ]
