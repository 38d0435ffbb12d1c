"""A file's lines as written, for the checks that must see comments too, and what they share."""

from collections.abc import Callable, Iterator

from memlens_core.model import Document, Passage, Span
from memlens_core.text import one_line, split_lines
from memlens_core.text.dates import first_date, stamp
from memlens_core.text.secrets import mask

_QUOTED = 60


def lines(
    document: Document, wanted: Callable[[str], object]
) -> Iterator[tuple[Span, str, Passage | None]]:
    """Each wanted line, with its passage. A comment on a line of its own has none."""
    found = [(n, line) for n, line in enumerate(split_lines(document.text), 1) if wanted(line)]
    if not found:
        return
    passages = {n: p for p in document.passages for n in range(p.span.line, p.span.end_line + 1)}
    for number, line in found:
        yield Span.at(document.path, number), line, passages.get(number)


def is_snapshot(passage: Passage) -> bool:
    """Whether it is in a topic file's report of one day, such as `# Review, 2026-03-02`."""
    titles = passage.context if "/" in passage.span.path and passage.date else ()
    return any(first_date(title) and not stamp(title) for title in titles)


def excerpt(text: str) -> str:
    """Masked before it is cut, since half a secret is no longer recognised."""
    line = one_line(mask(text))
    return line if len(line) <= _QUOTED else line[:_QUOTED] + "…"
