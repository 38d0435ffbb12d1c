"""Move lines to the end of another file, with all that they stand under."""

from collections.abc import Collection, Iterator, Sequence

from memlens_core.history.outline import LABEL, Node, outline
from memlens_core.model import MemlensError
from memlens_core.repair.anchor import Anchor
from memlens_core.repair.entries import SEPARATOR
from memlens_core.repair.splice import Edit


def moving(lines: Anchor, end: Anchor, expect: str | None = None) -> list[Edit]:
    """`end` is the other file's last line. It is written first, so that a kill loses no line."""
    removal = Edit(lines, "delete", expect=expect)
    indexes = range(lines.line - 1, lines.end_line)
    text = carried(lines, indexes, end.file_lines())
    return [Edit(end, "insert_after", "\n".join(text)), removal] if text else [removal]


def carried(file: Anchor, indexes: Collection[int], onto: Sequence[str]) -> list[str]:
    """What to write after the lines `onto`, so that the file's lines still mean what they did.

    They take along their headings, labels, parent bullets and table header, less the headings
    that `onto` already ends under.
    """
    lines = file.file_lines()
    nodes = outline(lines, chapters=True)
    moved = [nodes[index] for index in sorted(indexes) if index in nodes]
    if not moved:
        return []
    if garbled := next((node for node in moved if "\ufffd" in node.text), None):
        raise MemlensError("edit.move_garbled", at=file.to(garbled.index + 1))
    ending = list(outline(onto, chapters=True).values())[-1:]
    there = {node.identity for last in ending for node in _headings(last)}
    shared = {node for node in _headings(moved[0]) if node.identity in there}
    holders = {holder for node in moved for holder in node.lineage()} - shared
    taken = {node.index for node in holders}
    taken |= {child.index for node in holders for child in node.children if child.frames}
    text: list[str] = []
    for index in sorted(taken):
        if lines[index] != SEPARATOR:
            gap = index
            while text and lines[gap - 1].strip() in ("", SEPARATOR):
                gap -= 1
            text += lines[gap : index + 1]
    last = onto[-1].strip() if onto else ""
    if text and last not in ("", SEPARATOR) and SEPARATOR in (*lines, *onto):
        return [SEPARATOR, *text]
    one_list = last.startswith(("- ", "* ")) and "".join(text).startswith(last[:2])
    return ["", *text] if text and last and not one_list else text


def _headings(node: Node) -> Iterator[Node]:
    return (holder for holder in node.lineage() if holder.rank < LABEL)
