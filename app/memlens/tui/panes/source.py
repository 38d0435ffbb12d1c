"""A file's own lines, numbered."""

from collections.abc import Sequence

from memlens.tui.panes.flags import Flags
from memlens.tui.row import Row
from memlens_core.model import Span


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
