"""A file's own lines, numbered."""

from functools import partial

from memlens.tui.panes.flags import Flags
from memlens.tui.panes.hits import notice
from memlens.tui.row import Row
from memlens.words import say
from memlens_core import MemlensError
from memlens_core.values import Anchor, Span


def window_rows(span: Span, start: int, stop: int, flags: Flags) -> list[Row]:
    """The lines from index `start` up to `stop` of the version that the span was read from."""
    try:
        rows = source_rows(Anchor.of(span), start, stop, flags)
    except MemlensError:  # the file is not in the index, or is not text
        rows = []
    return rows or [notice(say("ui.no_text"))]


def source_rows(anchor: Anchor, start: int, stop: int, flags: Flags, digits: int = 0) -> list[Row]:
    lines = anchor.file_lines(start, stop)
    digits = digits or len(str(start + 1 + len(lines)))
    spans = map(anchor.to, range(start + 1, start + 1 + len(lines)))
    return [
        Row(
            f"{span.line:>{digits}} {text[:1500].expandtabs(4)}",
            span,
            tail=partial(flags.sign, span),
            hang=digits + 1,
            gutter=digits,
        )
        for span, text in zip(spans, lines, strict=True)
    ]


def between(origin: Anchor | None, head: Span | None) -> Anchor | None:
    """The range over both, if they are lines of the same version of a file."""
    if origin and isinstance(head, Anchor) and (origin.path, origin.seen) == (head.path, head.seen):
        return origin.to(min(origin.line, head.line), max(origin.end_line, head.end_line))
    return None
