"""From the user's marks to the edits of one change."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from memlens_core.history.outline import LABEL, Node
from memlens_core.model import MemlensError
from memlens_core.repair.anchor import Anchor
from memlens_core.repair.entries import SEPARATOR
from memlens_core.repair.moving import carried
from memlens_core.repair.splice import Edit
from memlens_core.sources.front_matter import front_matter_length
from memlens_core.text import plain
from memlens_core.tidy.parts import nodes_of, says_something, title_of
from memlens_core.tidy.shelves import Shelves

Fate = Literal["keep", "delete", "archive", "move"]


@dataclass(frozen=True, slots=True)
class Mark:
    """Where marks overlap, the later one holds."""

    span: Anchor
    fate: Fate
    to: str = ""
    """The file that the lines go to, for `archive` and `move`."""


class FilePlan:
    """What becomes of each line of one version of a file."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self.file = marks[-1].span
        if any(mark.span.seen != self.file.seen for mark in marks):
            raise MemlensError("edit.changed", path=self.file.path)
        self._lines = self.file.file_lines()
        self._nodes = nodes_of(self._lines)
        marked = {n: mark for mark in marks for n in range(mark.span.line - 1, mark.span.end_line)}
        self.going = {n: m for n, m in marked.items() if m.fate != "keep" and n in self._nodes}
        """By index."""
        self._inserts: dict[int, list[str]] = defaultdict(list)
        for node in self._nodes.values():
            if node.index not in self.going and says_something(node):
                self._keep(node)
        for node in self._nodes.values():
            if node.frames and node.parent and node.parent.index in self.going:
                self.going[node.index] = self.going[node.parent.index]
        self._leaving = dict(self.going)

    def _keep(self, node: Node) -> None:
        """A line that stays keeps all that it stands under, or it would say something else."""
        for holder in node.lineage():
            for own in holder, *(child for child in holder.children[:1] if child.frames):
                self.going.pop(own.index, None)
            if holder.is_fence:
                self.going.pop(holder.end - 1, None)

    @property
    def destinations(self) -> list[str]:
        return list(dict.fromkeys(m.to for _, m in sorted(self._leaving.items()) if m.to))

    def bound_for(self, path: str) -> list[Node]:
        return [self._nodes[n] for n, mark in sorted(self._leaving.items()) if mark.to == path]

    def point(self, pointer: str, moved: Sequence[Node], shelves: Shelves) -> None:
        """Under the heading that all those lines had, if the agent reads so far; else on top."""
        said = [node for node in moved if says_something(node)]
        shared = set.intersection(*(set(node.lineage()) for node in said)) if said else set()
        read = [n for n in shared if n.rank < LABEL and shelves.loads(self.file.to(n.index + 1))]
        title = [node for node in list(self._nodes.values())[:1] if node.rank == 1]
        after = front_matter_length(self._lines)
        if holder := max(read or title, key=lambda node: node.index, default=None):
            self._keep(holder)
            after = holder.index + 1 + any(child.frames for child in holder.children)
        self._inserts[after].append(pointer)

    def staying(self) -> list[str]:
        return [line for index, line in enumerate(self._lines) if index not in self.going]

    def edits(self) -> Iterator[Edit]:
        gone = self._with_blanks()
        for _, run in groupby(enumerate(sorted(gone)), lambda pair: pair[1] - pair[0]):
            indexes = [index for _, index in run]
            yield Edit(self.file.to(indexes[0] + 1, indexes[-1] + 1), "delete")
        for after, pointers in self._inserts.items():
            rest = (text for n, text in enumerate(self._lines[after:], after) if n not in gone)
            following = next(rest, None)
            before = [""] if after and following == "" else []
            apart = [""] if following and not following.startswith("- ") else []
            if not after and SEPARATOR in self._lines:  # the pointers are an entry of their own
                apart = [SEPARATOR] if following not in (None, SEPARATOR) else []
            yield Edit(self.file.to(after), "insert_after", "\n".join(before + pointers + apart))

    def _with_blanks(self) -> set[int]:
        """Blank lines go from within what goes, and after it where they would be doubled."""
        gone, lines = set(self.going), self._lines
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


def tidying(plans: dict[str, FilePlan], shelves: Shelves) -> list[Edit]:
    """The lines leave, arrive at the end of their files, and are pointed to."""
    plans = dict(plans)
    arriving: dict[str, list[str]] = defaultdict(list)
    for plan in list(plans.values()):
        for path in plan.destinations:
            if path == plan.file.path:
                raise MemlensError("tidy.same_file", path=path)
            moved = plan.bound_for(path)
            there = plans[path].staying() if path in plans else shelves.end_of(path).file_lines()
            topics = topics_of(moved)
            if not there and not arriving[path]:
                arriving[path] = shelves.opening(path, topics)
            indexes = [node.index for node in moved]
            arriving[path] += carried(plan.file, indexes, there + arriving[path])
            home = shelves.pointing_file(plan.file.path, path)
            host = plans.get(home) or FilePlan([Mark(shelves.end_of(home), "keep")])
            if pointer := shelves.pointer(home, path, topics, host.staying()):
                plans[home] = host
                host.point(pointer, moved if host is plan else (), shelves)
    # The copies are written first, so that at no moment does a line stand in neither file.
    edits = [
        Edit(shelves.end_of(p), "insert_after", "\n".join(t)) for p, t in arriving.items() if t
    ]
    return edits + [edit for plan in plans.values() for edit in plan.edits()]


def topics_of(moved: Sequence[Node]) -> list[str]:
    """What the lines are about: their outermost sections, or those under a single one."""
    whole = set(moved)
    tops = [node for node in moved if node.parent not in whole and says_something(node)]
    if len(tops) == 1:
        tops += [child for child in tops[0].children if child.rank <= LABEL and child in whole]
    named = (next((n for n in top.lineage() if 1 < n.rank <= LABEL), top) for top in tops)
    return list(dict.fromkeys(map(_topic, named)))


def _topic(node: Node) -> str:
    """Less a closing remark, such as a date."""
    return re.sub(r"(?<=\S)\s*[(（][^()（）]*[)）]$", "", plain(title_of(node)).strip("-*+:： "))
