"""An always-loaded file as a tree of sections and lines, each with its size and age."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from memlens_core.history.lines import key
from memlens_core.history.outline import LABEL, Node, has_chapters, outline
from memlens_core.model import LoadedFile
from memlens_core.repair.anchor import Anchor
from memlens_core.sources.front_matter import front_matter_length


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


def nodes_of(lines: Sequence[str], *, chapters: bool = True) -> dict[int, Node]:
    """Front matter is the file's own, and is never tidied."""
    start = front_matter_length(list(lines))
    nodes = outline(lines, chapters=chapters)
    return {index: node for index, node in nodes.items() if index >= start}


def says_something(node: Node) -> bool:
    """A rule, a separator or the frame of a table does not."""
    return not node.frames and bool(node.children or node.text.strip(" \t-*_=§"))


def title_of(node: Node) -> str:
    return node.text.strip().strip("#").strip() if node.rank < LABEL else node.text.strip()


def file_part(file: LoadedFile, anchor: Anchor, dates: Mapping[int, str]) -> Part:
    """`dates` are by line number."""
    lines = anchor.file_lines()

    def newest(start: int, stop: int) -> str | None:
        return max((dates[n] for n in range(start + 1, stop + 1) if n in dates), default=None)

    def parts(nodes: Sequence[Node]) -> Iterator[Part]:
        for node in filter(says_something, nodes):
            start, stop = node.index, node.end
            yield Part(
                anchor.to(start + 1, stop),
                title_of(node),
                (file.path, *node.identity[:-1], key(node.text)),
                _size(lines[start:stop], file.unit),
                newest(start, stop),
                node.rank < LABEL,
                () if node.is_fence else tuple(parts(node.children)),
            )

    nodes = nodes_of(lines, chapters=has_chapters(lines))  # a title would only add a level
    tops = tuple(parts([node for node in nodes.values() if not node.parent]))
    whole = anchor.to(1, max(len(lines), 1))
    return Part(whole, file.path, (file.path,), file.used, newest(0, len(lines)), True, tops)


def _size(lines: Sequence[str], unit: str) -> int:
    if unit == "lines":
        return len(lines)
    return sum(len(line.encode() if unit == "bytes" else line) + 1 for line in lines)
