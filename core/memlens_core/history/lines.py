"""What is news between versions. A line that was moved, indented or wrapped anew is not."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import starmap
from typing import NamedTuple

from memlens_core.model import MemlensError, Span
from memlens_core.sources.decoding import decode
from memlens_core.text import split_lines
from memlens_core.text.diff import blocks, pairs

_MARKER = re.compile(
    r"[\s>]*(?:(?P<opens>(?:[-*+•]|\d{1,9}[.)])\s|(?P<alone>#{1,6}\s|\||```|~~~)))?"
)
_LAYOUT = re.compile(r"\s+|\*\*")
_RULE = re.compile(r"[-=*_|:`~]*")


class Line(NamedTuple):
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
class News:
    added: list[Line]
    removed: list[Line]
    carried: list[tuple[Line, Line]]
    """The lines that stayed in another file or another form, as they were and as they are."""


class _Unit(NamedTuple):
    """A paragraph, a list item, a heading or a row: what can be wrapped anew."""

    key: str
    lines: list[Line]


def texts(data: bytes | None) -> list[str] | None:
    """The lines of a version, or None if it is not text."""
    try:
        return split_lines(decode(data or b""))
    except (MemlensError, UnicodeError):
        return None


def key(text: str) -> str:
    """A line less its layout. Empty if it holds nothing else."""
    return _shape(text)[0]


@lru_cache(maxsize=50_000)  # most lines of a version are in the next one too
def _shape(text: str) -> tuple[str, bool, bool]:
    """The key, whether the line opens a unit, and whether it closes one."""
    marker = _MARKER.match(text)
    assert marker
    bare = _LAYOUT.sub("", text[marker.end() :])
    bare = "" if _RULE.fullmatch(bare) else bare
    return bare, bool(marker["opens"]), bool(marker["alone"]) or not bare


def _touched(old: Sequence[str], new: Sequence[str]) -> tuple[set[int], set[int]]:
    """The indexes of the lines that differ, with the rest of any unit that they may be part of."""
    sides: tuple[set[int], set[int]] = set(), set()
    for a, b, c, d in blocks(old, new):
        sides[0].update(range(a, b))
        sides[1].update(range(c, d))
        for step, left, right in (-1, a - 1, c - 1), (1, b, d):
            while 0 <= left < len(old) and 0 <= right < len(new) and old[left] == new[right]:
                _, opens, closes = _shape(old[left])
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
        bare, opens, closes = _shape(text)
        if bare and (opens or closed or index - 1 not in indexes):
            units.append(_Unit(bare, [Line(path, number, text)]))
        elif bare:
            units[-1].lines.append(Line(path, number, text))
            units[-1] = _Unit(units[-1].key + bare, units[-1].lines)
        closed = closes
    return units


def compare(files: Iterable[FileVersions]) -> News:
    """The files of one change. One that is not text on either side is left out."""
    same: list[tuple[Line, Line]] = []
    gone: list[_Unit] = []
    fresh: list[_Unit] = []
    for path, before, after in files:
        old, new = texts(before), texts(after)
        if old is not None and new is not None:
            was, now = _touched(old, new)
            left, come = _unpaired(_units(path, old, was), _units(path, new, now), same)
            gone += left
            fresh += come
    gone, fresh = _unpaired(gone, fresh, same)  # from one file to another
    gone, fresh = _unpaired(_each_line(gone), _each_line(fresh), same)  # of a changed paragraph
    carried = [(a, b) for a, b in same if a.path != b.path or a.text != b.text]
    return News([unit.lines[0] for unit in fresh], [unit.lines[0] for unit in gone], carried)


class Numbers(NamedTuple):
    """`News` without its text. Each line is the index of its file, and its own number."""

    added: list[tuple[int, int]]
    removed: list[tuple[int, int]]
    carried: list[tuple[tuple[int, int], tuple[int, int]]]

    def news(self, files: Sequence[FileVersions]) -> News:
        read = cache(lambda data: texts(data) or [])

        def was(file: int, number: int) -> Line:
            return Line(files[file].path, number, read(files[file].before)[number - 1])

        def now(file: int, number: int) -> Line:
            return Line(files[file].path, number, read(files[file].after)[number - 1])

        carried = [(was(*old), now(*new)) for old, new in self.carried]
        return News([*starmap(now, self.added)], [*starmap(was, self.removed)], carried)


def numbers(files: Sequence[FileVersions]) -> Numbers:
    news, order = compare(files), {file.path: at for at, file in enumerate(files)}

    def place(line: Line) -> tuple[int, int]:
        return order[line.path], line.line

    carried = [(place(old), place(new)) for old, new in news.carried]
    return Numbers([*map(place, news.added)], [*map(place, news.removed)], carried)


def _each_line(units: Iterable[_Unit]) -> list[_Unit]:
    return [
        part
        for unit in units
        for part in ([_Unit(key(n.text), [n]) for n in unit.lines] if unit.lines[1:] else [unit])
    ]


def _unpaired(
    old: list[_Unit], new: list[_Unit], same: list[tuple[Line, Line]]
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
