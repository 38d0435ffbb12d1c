"""What is news between versions. A line that was reordered or wrapped anew is not."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from memlens_core.model import MemlensError, Span
from memlens_core.sources.decoding import decode
from memlens_core.sources.markdown import key, shape
from memlens_core.sources.outline import Node, outline
from memlens_core.sources.roles import is_log
from memlens_core.text import split_lines
from memlens_core.text.diff import blocks, pairs


class PastLine(NamedTuple):
    path: str
    line: int
    text: str

    @property
    def span(self) -> Span:
        return Span.at(self.path, self.line)


class FileVersions(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None
    """None where the file does not exist."""


@dataclass(frozen=True, slots=True)
class LineChanges:
    added: list[PastLine]
    removed: list[PastLine]
    carried: list[tuple[PastLine, PastLine]]
    """The lines that stayed in another file or another form, as they were and as they are."""
    moved: list[tuple[PastLine, PastLine]]
    """Those that went to another file, or came to stand under another heading, label or item."""


class _Unit(NamedTuple):
    """A paragraph, a list item, a heading or a row: what can be wrapped anew."""

    key: str
    lines: list[PastLine]


def texts(data: bytes | None) -> list[str] | None:
    """The lines of a version, or None if it is not text."""
    try:
        return split_lines(decode(data or b""))
    except (MemlensError, UnicodeError):
        return None


def _touched(old: Sequence[str], new: Sequence[str]) -> tuple[set[int], set[int]]:
    """The indexes of the lines that differ, with the rest of any unit that they may be part of."""
    sides: tuple[set[int], set[int]] = set(), set()
    for a, b, c, d in blocks(old, new):
        sides[0].update(range(a, b))
        sides[1].update(range(c, d))
        for step, left, right in (-1, a - 1, c - 1), (1, b, d):
            while 0 <= left < len(old) and 0 <= right < len(new) and old[left] == new[right]:
                _, opens, closes = shape(old[left])
                if closes or left in sides[0] or (opens and step > 0):
                    break
                sides[0].add(left)
                sides[1].add(right)
                if opens:
                    break
                left, right = left + step, right + step
    return sides


def _units(path: str, lines: Sequence[str], indexes: Collection[int]) -> list[_Unit]:
    units: list[_Unit] = []
    closed = True
    for index in sorted(indexes):
        number, text = index + 1, lines[index]
        bare, opens, closes = shape(text)
        if bare and (opens or closed or index - 1 not in indexes):
            units.append(_Unit(bare, [PastLine(path, number, text)]))
        elif bare:
            units[-1].lines.append(PastLine(path, number, text))
            units[-1] = _Unit(units[-1].key + bare, units[-1].lines)
        closed = closes
    return units


def compare(files: Iterable[FileVersions]) -> LineChanges:
    """The files of one change. One that is not text on either side is left out."""
    same: list[tuple[PastLine, PastLine]] = []
    regrouped: list[tuple[PastLine, PastLine]] = []
    gone: list[_Unit] = []
    fresh: list[_Unit] = []
    for path, before, after in files:
        old, new = texts(before), texts(after)
        if old is not None and new is not None:
            was, now = _touched(old, new)
            left, come = _unpaired(_units(path, old, was), _units(path, new, now), same)
            gone += left
            fresh += come
            if not is_log(path) and new and new[: len(old)] != old:
                regrouped += _regrouped(path, old, new)
    gone, fresh = _unpaired(gone, fresh, same)  # from one file to another
    gone, fresh = _unpaired(_each_line(gone), _each_line(fresh), same)  # of a changed paragraph
    carried = [(a, b) for a, b in same if a.path != b.path or a.text != b.text]
    added, removed = ([unit.lines[0] for unit in side] for side in (fresh, gone))
    told = {*added, *removed}
    moved = [(a, b) for a, b in same if a.path != b.path]
    return LineChanges(
        added, removed, carried, moved + [p for p in regrouped if told.isdisjoint(p)]
    )


def _regrouped(
    path: str, old: Sequence[str], new: Sequence[str]
) -> Iterator[tuple[PastLine, PastLine]]:
    """Not the lines under a heading, label or item that was only reworded."""
    was, now = _statements(tuple(old)), _statements(tuple(new))
    old_places, new_places = ({node.identity for node in side} for side in (was, now))
    left = [node for node in was if node.identity not in new_places]
    come = [node for node in now if node.identity not in old_places]
    old_keys, new_keys = set(map(key, old)), set(map(key, new))
    paired = pairs(*([node.identity[-1] for node in side] for side in (left, come)))
    for there, here in sorted(paired.items()):
        a, b = left[here], come[there]
        reworded = len(a.identity) == len(b.identity) and all(
            x == y or (x not in new_keys and y not in old_keys)
            for x, y in zip(a.identity, b.identity, strict=True)
        )
        if not reworded:
            yield PastLine(path, a.index + 1, a.text), PastLine(path, b.index + 1, b.text)


@lru_cache(maxsize=16)  # a version is one change's result, and the start of the next
def _statements(lines: tuple[str, ...]) -> list[Node]:
    """A single top heading is the file's title, under which no line changes its meaning."""
    nodes = outline(lines).values()
    titles = [node for node in nodes if node.level == 1]
    for node in titles[0].family() if len(titles) == 1 else ():
        node.identity = node.identity[1:]
    return [node for node in nodes if node.kind in ("item", "text") and key(node.text)]


def _each_line(units: Iterable[_Unit]) -> list[_Unit]:
    return [
        part
        for unit in units
        for part in ([_Unit(key(n.text), [n]) for n in unit.lines] if unit.lines[1:] else [unit])
    ]


def _unpaired(
    old: list[_Unit], new: list[_Unit], same: list[tuple[PastLine, PastLine]]
) -> tuple[list[_Unit], list[_Unit]]:
    """The units of each side that the other lacks. The lines of the rest are added to `same`."""
    if not old or not new:
        return old, new
    paired = pairs([unit.key for unit in old], [unit.key for unit in new])
    for now, was in paired.items():
        lines = old[was].lines
        same += [(lines[min(n, len(lines) - 1)], line) for n, line in enumerate(new[now].lines)]
    stayed = set(paired.values())
    return (
        [unit for index, unit in enumerate(old) if index not in stayed],
        [unit for index, unit in enumerate(new) if index not in paired],
    )
