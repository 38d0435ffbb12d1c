"""A file's lines as a tree: each under its heading, label, list item, table header or fence."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memlens_core.sources.chunk_tags import find_bodies
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.markdown import Block, BlockKind, key, read_markdown
from memlens_core.sources.verbatim import readable

_FRAMES = ("table", "fence", "front matter")


@dataclass(eq=False, slots=True)
class Node:
    """A line that is not blank."""

    index: int
    text: str
    kind: BlockKind
    level: int = 0
    """Of a heading."""
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    identity: tuple[str, ...] = ()
    """Its key, after those of all that it stands under."""
    end: int = 0
    """The index after the last line under it."""

    @property
    def is_attached(self) -> bool:
        """It is part of its parent, and goes where that goes."""
        return self.kind in ("frame", "wrapped")

    @property
    def is_framed(self) -> bool:
        """It is inside a table, a fence or front matter."""
        return bool(self.parent and self.parent.kind in _FRAMES)

    @property
    def is_section(self) -> bool:
        return self.kind in ("heading", "label")

    @property
    def says_something(self) -> bool:
        """A rule, a separator or the frame of a table does not."""
        return not self.is_attached and bool(self.children or self.text.strip(" \t-*_=§"))

    @property
    def title(self) -> str:
        return self.text.strip().strip("#").strip() if self.level else self.text.strip()

    def lineage(self) -> Iterator[Node]:
        """Itself, then all that it stands under."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def family(self) -> Iterator[Node]:
        """Itself, then all that stands under it."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += reversed(node.children)


def has_chapters(lines: Sequence[str]) -> bool:
    """Whether there are several top headings. A single one is only the file's title."""
    return sum(block.level == 1 for block in _blocks(lines)) > 1


def outline(lines: Sequence[str], *, chapters: bool = True) -> dict[int, Node]:
    """By index. Without `chapters` no heading stands under the title, which is often renamed."""
    nodes: dict[int, Node] = {}
    blocks = {block.first: block for block in _blocks(lines)}
    heading: Node | None = None
    around: Block | None = None
    for index, text in enumerate(lines):
        if not text.strip():
            continue
        if block := blocks.get(index):
            around, parent = block, nodes.get(block.parent)
            if block.level and parent and parent.level == 1 and not chapters:
                parent = None
            node = Node(index, text, block.kind, block.level, parent)
            heading = node if block.level else heading
        elif around and index <= around.last and around.first in nodes:
            node = Node(index, text, _kind_within(around, index), 0, nodes[around.first])
        else:
            node = Node(index, text, "other", 0, heading)
        nodes[index] = _attach(node)
    return nodes


def body_outline(lines: Sequence[str], *, chapters: bool = True) -> dict[int, Node]:
    """Less the front matter, which is the file's own and is never moved."""
    start = front_matter_length(list(lines))
    return {n: node for n, node in outline(lines, chapters=chapters).items() if n >= start}


def _kind_within(block: Block, index: int) -> BlockKind:
    if block.kind not in (*_FRAMES, "heading"):
        return "wrapped"
    return "frame" if index == block.last else "text"


def _attach(node: Node) -> Node:
    parent = node.parent
    node.identity = (*(parent.identity if parent else ()), key(node.text) or node.text.strip()[:1])
    if parent:
        parent.children.append(node)
    for holder in node.lineage():
        holder.end = node.index + 1
    return node


def _blocks(lines: Sequence[str]) -> list[Block]:
    own = readable(lines)
    start = front_matter_length(own)
    bodies = find_bodies("", own, start, ())
    _, blocks = read_markdown("", bodies.lines, start, None, bodies.code, {})
    return [Block(0, start - 1, "front matter", -1), *blocks] if start else blocks
