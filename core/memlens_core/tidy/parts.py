"""An always-loaded file as a tree of sections and lines, each with its size and age."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from memlens_core.edits.anchor import Anchor
from memlens_core.model import LoadedFile
from memlens_core.sources.markdown import key
from memlens_core.sources.outline import Node, body_outline, has_chapters


@dataclass(frozen=True, slots=True)
class Part:
    """A line with all that stands under it, or a whole file."""

    span: Anchor
    text: str
    identity: tuple[str, ...]
    """It survives changes elsewhere in the file."""
    size: int
    """In the unit of the file's limit."""
    date: str | None
    """Of its newest line, as far as that is known."""
    is_section: bool
    children: tuple[Part, ...]


def file_part(file: LoadedFile, anchor: Anchor, dates: Mapping[int, str]) -> Part:
    """`dates` are by line number."""
    lines = anchor.file_lines()

    def newest(start: int, stop: int) -> str | None:
        return max((dates[n] for n in range(start + 1, stop + 1) if n in dates), default=None)

    def parts(nodes: Sequence[Node]) -> Iterator[Part]:
        for node in (node for node in nodes if node.says_something):
            start, stop = node.index, node.end
            yield Part(
                anchor.to(start + 1, stop),
                node.title,
                (file.path, *node.identity[:-1], key(node.text)),
                _size(lines[start:stop], file.unit),
                newest(start, stop),
                bool(node.level),
                () if node.kind == "fence" else tuple(parts(node.children)),
            )

    nodes = body_outline(lines, chapters=has_chapters(lines))  # a title would only add a level
    tops = tuple(parts([node for node in nodes.values() if not node.parent]))
    whole = anchor.to(1, max(len(lines), 1))
    return Part(whole, file.path, (file.path,), file.used, newest(0, len(lines)), True, tops)


def _size(lines: Sequence[str], unit: str) -> int:
    if unit == "lines":
        return len(lines)
    return sum(len(line.encode() if unit == "bytes" else line) + 1 for line in lines)
