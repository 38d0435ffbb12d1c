"""Take lines out of a file and into another, so that every line still says what it did."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.entries import SEPARATOR
from memlens_core.edits.splice import Edit, Lines, require_lines
from memlens_core.edits.structure import context
from memlens_core.model import MemlensError
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.sources.links import relinked
from memlens_core.sources.outline import Node, body_outline, has_chapters, outline
from memlens_core.sources.workspace import Workspace

Fate = Literal["keep", "delete", "archive", "move"]


@dataclass(frozen=True, slots=True)
class Mark:
    """Where marks overlap, the later one holds."""

    span: Anchor
    fate: Fate
    to: str = ""
    """The file that the lines go to, for `archive` and `move`."""


class FilePlan:
    """What becomes of each line of one version of a file, and what is added to it."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.file = marks[-1].span
        if any(mark.span.seen != self.file.seen for mark in marks):
            raise MemlensError("edit.changed", path=self.file.path)
        self.lines = Lines.of(self.file.seen or b"").exact()
        self.nodes = body_outline(self.lines)
        marked = {n: mark for mark in marks for n in range(mark.span.line - 1, mark.span.end_line)}
        self.going = {n: m for n, m in marked.items() if m.fate != "keep" and n in self.nodes}
        """By index."""
        self.added: dict[int, list[str]] = defaultdict(list)
        """By the number of the line that they follow."""
        for node in self.nodes.values():
            if node.index not in self.going and node.says_something:
                self.keep(node)
        for node in self.nodes.values():
            if node.is_attached and node.parent and node.parent.index in self.going:
                self.going[node.index] = self.going[node.parent.index]
        self._leaving = dict(self.going)

    def keep(self, node: Node) -> None:
        """A line that stays keeps all that it stands under, or it would say something else."""
        for holder in node.lineage():
            for own in _whole(holder):
                self.going.pop(own.index, None)

    @property
    def destinations(self) -> list[str]:
        return list(dict.fromkeys(m.to for _, m in sorted(self._leaving.items()) if m.to))

    def bound_for(self, path: str) -> list[Node]:
        return [self.nodes[n] for n, mark in sorted(self._leaving.items()) if mark.to == path]

    def result(self, stop: int | None = None) -> list[str]:
        """The file as it will read, down to line `stop` and what is added after that."""
        lines = list(self.added.get(0, ()))
        for index, line in enumerate(self.lines[:stop]):
            lines += [line] * (index not in self.going) + self.added.get(index + 1, [])
        return lines

    def receive(self, source: FilePlan, workspace: Workspace) -> None:
        """Add the lines that are bound for this file, with all that they stand under.

        They go to the end, unless a heading or label there would take them for its own.
        """
        path, moved = self.file.path, source.bound_for(self.file.path)
        if path == source.file.path:
            raise MemlensError("tidy.same_file", path=path)
        files = [workspace.resolve(name).as_posix() for name in (source.file.path, path)]
        staying = self.result()
        last = list(outline(staying).values())[-1:]
        ending = {holder.identity for node in last for holder in node.lineage() if holder.level}
        headings = (n.index for n in self.nodes.values() if n.level and n.index not in self.going)
        top, end = front_matter_length(self.lines), len(self.lines)
        for gap, shared in (end, ending), (end, set()), (next(headings, top), set()), (top, set()):
            carried, above = _carried(moved, shared), self.result(gap)
            below = staying[len(above) :]
            text, places = _laid_out(source.lines, carried, above, below)
            if _fits(above, text, below, places):
                for offset, node in places.items():
                    if not (node.parent and node.parent.kind == "fence"):
                        text[offset] = relinked(text[offset], *files)
                self.added[gap] += text
                return
        raise MemlensError("edit.no_place", path=path)

    def edits(self) -> Iterator[Edit]:
        for after, lines in self.added.items():
            if lines:
                text = "".join(f"{line}\n" for line in lines)
                yield Edit(self.file.to(after), "insert_after", text, copied=True)
        for _, run in groupby(enumerate(sorted(self.gone())), lambda pair: pair[1] - pair[0]):
            indexes = [index for _, index in run]
            yield Edit(self.file.to(indexes[0] + 1, indexes[-1] + 1), "delete")

    def gone(self) -> set[int]:
        """Blank lines go from within what goes, and after it where they would be doubled."""
        gone, lines = set(self.going), self.lines
        for index in sorted(self.going):
            stop = index + 1
            while stop < len(lines) and not lines[stop].strip():
                stop += 1
            start = index
            while stop not in self.going and start in gone:
                start -= 1
            if stop in self.going or start < 0 or not lines[start].strip():
                gone.update(range(index, stop))
        return gone


def plans_of(marks: Iterable[Mark]) -> dict[str, FilePlan]:
    by_path: dict[str, list[Mark]] = defaultdict(list)
    for mark in marks:
        by_path[mark.span.path].append(mark)
    return {path: FilePlan(own) for path, own in by_path.items()}


def edits_of(plans: Iterable[FilePlan]) -> list[Edit]:
    """The files that lose nothing are written first, so that a line is always in one of them."""
    ordered = sorted(plans, key=lambda plan: bool(plan.going))
    return [edit for plan in ordered for edit in plan.edits()]


def with_children(lines: Anchor) -> Anchor:
    """To move a heading or an item by itself is to move what stands under it."""
    node = outline(lines.file_lines()).get(lines.line - 1)
    alone = node and lines.end_line <= max(own.index for own in _whole(node)) + 1
    return lines.to(lines.line, node.end) if node and alone else lines


def moving(lines: Anchor, to: Anchor, workspace: Workspace, expect: str | None) -> list[Edit]:
    """`to` is any line of the other file."""
    require_lines(Lines.of(lines.seen or b""), Edit(lines, "delete", expect=expect))
    source = FilePlan([Mark(with_children(lines), "move", to.path)])
    if not source.going:
        raise MemlensError("edit.nothing_moves", at=lines)
    target = FilePlan([Mark(to, "keep")])
    target.receive(source, workspace)
    return edits_of([target, source])


def _whole(node: Node) -> list[Node]:
    return [node, *(child for child in node.children if child.is_attached)]


def _carried(moved: Sequence[Node], shared: Collection[tuple[str, ...]]) -> list[Node]:
    """With their holders, less the `shared` headings of the first."""
    known = {n for first in moved[:1] for n in first.lineage() if n.level and n.identity in shared}
    holders = {holder for node in moved for holder in node.lineage()} - known
    taken = {own for holder in holders for own in _whole(holder) if own.text != SEPARATOR}
    return sorted(taken, key=lambda node: node.index)


def _laid_out(
    source: Sequence[str], carried: Sequence[Node], above: Sequence[str], below: Sequence[str]
) -> tuple[list[str], dict[int, Node]]:
    """The text to put between the lines above and below, and the offset of each line in it."""
    if not carried:
        return [], {}
    last, entries = "".join(above[-1:]).strip(), SEPARATOR in (*source, *above, *below)
    one_list = last.startswith(("- ", "* ")) and carried[0].text.startswith(last[:2])
    text: list[str] = []
    if last not in ("", SEPARATOR) and (entries or not one_list):
        text.append(SEPARATOR if entries else "")
    places: dict[int, Node] = {}
    for node in carried:
        gap = node.index
        while places and source[gap - 1].strip() in ("", SEPARATOR):
            gap -= 1
        text += source[gap : node.index + 1]
        places[len(text) - 1] = node
    if below and below[0].strip() not in ("", SEPARATOR):
        text.append(SEPARATOR if entries else "")
    return text, places


def _fits(above: list[str], text: list[str], below: list[str], places: dict[int, Node]) -> bool:
    """Whether each line stands under what it did. A heading may come under the file's title."""
    lines = [*above, *text, *below]
    was, now = outline([*above, *below]), outline(lines)
    titled = not has_chapters(lines)

    def same(old: Node, new: Node) -> bool:
        return old.kind == "other" or context(old) == context(new)

    for offset, old in places.items():
        new = now[len(above) + offset]
        headed = titled and any(holder.level > 1 for holder in old.lineage())
        if not (same(old, new) or (headed and _under_title(old, new))):
            return False
    return all(same(old, now[n + len(text) * (n >= len(above))]) for n, old in was.items())


def _under_title(old: Node, new: Node) -> bool:
    return list(new.lineage())[-1].level == 1 and context(new)[1:] == context(old)
