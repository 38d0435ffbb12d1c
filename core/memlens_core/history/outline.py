"""What each line stands under: a heading, a label, a list item, a table's header or a fence."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from memlens_core.history.lines import key
from memlens_core.sources.front_matter import front_matter_length

LABEL = 7
"""The rank of a line such as `**Pets:**`. A heading's is its level, and all else ranks higher."""
_TEXT = 8
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|--+)\s*$")
_LABEL = re.compile(r"\*\*[^*]+\*\*[:：]?\s*$|[^\s>|].{0,80}[:：]\s*$")
_ITEM = re.compile(r"\s*(?:[-*+•]|\d{1,9}[.)])\s")
_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+$")


@dataclass(eq=False, slots=True)
class Node:
    """A line that is not blank."""

    index: int
    text: str
    rank: int
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    frames: bool = False
    """It belongs with its parent: a closing fence, an underline, the rule of a table."""
    identity: tuple[str, ...] = ()
    """Its key, after those of all that it stands under."""

    @property
    def end(self) -> int:
        """The index after the last line under it."""
        node = self
        while node.children:
            node = node.children[-1]
        return node.index + 1

    @property
    def is_item(self) -> bool:
        return bool(_ITEM.match(self.text))

    @property
    def is_fence(self) -> bool:
        return bool(_FENCE.match(self.text))

    @property
    def is_framed(self) -> bool:
        """It is inside a table, a fence or front matter."""
        holder = self.parent
        return bool(holder and holder.rank > LABEL and any(n.frames for n in holder.children))

    def lineage(self) -> Iterator[Node]:
        """Itself, then all that it stands under."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent


def has_chapters(lines: Sequence[str]) -> bool:
    """Whether there are several top headings. A single one is only the file's title."""
    return sum(rank == 1 for _, _, rank, _ in _blocks(lines)) > 1


def outline(lines: Sequence[str], *, chapters: bool = False) -> dict[int, Node]:
    """By index. Other headings do not stand under a title, since rewrites rename it freely."""
    nodes: dict[int, Node] = {}
    above: list[Node] = []
    for start, stop, rank, frame in _blocks(lines):
        paragraph = rank == _TEXT and not _ITEM.match(lines[start])
        after_blank = not lines[start - 1].strip()
        while above and (
            above[-1].rank >= rank
            or (above[-1].rank == 1 and rank < LABEL and not chapters)
            or (above[-1].rank == LABEL and above[-1].children and paragraph and after_blank)
        ):
            above.pop()
        node = nodes[start] = _attach(Node(start, lines[start], rank), above[-1] if above else None)
        for index in range(start + 1, stop):
            if lines[index].strip():
                nodes[index] = _attach(
                    Node(index, lines[index], _TEXT, frames=index == frame), node
                )
        if frame is None or rank < LABEL:  # a table, a fence and front matter are closed
            above.append(node)
    return nodes


def _attach(node: Node, parent: Node | None) -> Node:
    node.parent = parent
    node.identity = (*(parent.identity if parent else ()), key(node.text) or node.text.strip()[:1])
    if parent:
        parent.children.append(node)
    return node


def _blocks(lines: Sequence[str]) -> Iterator[tuple[int, int, int, int | None]]:
    """The start, stop and rank of each line with those that it holds, and which one frames it."""
    start = front_matter_length(list(lines))
    if start:
        yield 0, start, _TEXT, start - 1
    while start < len(lines):
        text, following = lines[start].expandtabs(4), "".join(lines[start + 1 : start + 2])
        stop, frame, rank = start + 1, None, _TEXT + len(text) - len(text.lstrip())
        rest = range(stop, len(lines))
        if fence := _FENCE.match(text):
            frame = next((n for n in rest if lines[n].strip().startswith(fence[1])), None)
            stop = frame + 1 if frame else stop
        elif heading := _HEADING.match(text):
            rank = len(heading[1])
        elif "|" in text and _TABLE_RULE.match(following):
            stop, frame = next((n for n in rest if "|" not in lines[n]), len(lines)), stop
        elif key(text) and not _ITEM.match(text):
            if rank == _TEXT and (underline := _UNDERLINE.match(following)):
                stop, frame, rank = stop + 1, stop, 1 if underline[1] else 2
            elif _LABEL.match(text):
                rank = LABEL
        if text.strip():
            yield start, stop, rank, frame
        start = stop
