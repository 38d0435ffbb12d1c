"""OpenClaw's "dreaming" copies lines that are often recalled from dated notes into MEMORY.md."""

import re

from memlens_core.index import Index
from memlens_core.model import Span
from memlens_core.text import split_lines

_NOTE = re.compile(r"(?:.*/)?\d{4}-\d\d-\d\d(?:-[^/]+)?\.md")
_SOURCES = (
    re.compile(r"\[score=[^\[\]]{0,200}?source=([^\[\]]{1,500}):(\d{1,9})-(\d{1,9})\]"),
    re.compile(r"Source: ([^#]{1,500}\.md)#L(\d{1,9})-L(\d{1,9})"),
    re.compile(r"openclaw-memory-promotion:memory:([^:]{1,500}):(\d{1,9}):(\d{1,9})"),
)
MARKER = "<!-- openclaw-memory-promotion:"


def is_note(path: str) -> bool:
    in_memory = "/" not in path or "/memory/" in f"/{path.removeprefix('@')}"
    return in_memory and "memory/dreaming/" not in path and bool(_NOTE.fullmatch(path))


def origin(index: Index, span: Span) -> Span | None:
    """The entry names its source itself, or else the marker on the line above it does."""
    document = index.document(span.path)
    lines = split_lines(document.text) if document else []
    above = [line for line in lines[max(span.line - 2, 0) : span.line - 1] if MARKER in line]
    own = lines[span.line - 1 : span.end_line]
    if len(own) > 1 and own[-1].startswith(MARKER):  # OpenClaw's chunk ends on the next one's
        own.pop()
    entry = "\n".join([*above, *own])
    match = next(filter(None, (source.search(entry) for source in _SOURCES)), None)
    return match and Span(match[1], int(match[2]), int(match[3]))
