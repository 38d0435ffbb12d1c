"""What is news between versions. A line that was moved, indented or wrapped anew is not."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from memlens_core.model import MemlensError, Span
from memlens_core.sources.decoding import detect
from memlens_core.text import split_lines
from memlens_core.text.diff import pairs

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
    same: list[tuple[Line, Line]]
    """Each line that stayed, as it was and as it is."""


class _Unit(NamedTuple):
    """A paragraph, a list item, a heading or a row: what can be wrapped anew."""

    key: str
    lines: list[Line]


def texts(data: bytes | None) -> list[str] | None:
    """The lines of a version, or None if it is not text."""
    try:
        encoding = detect(data or b"")
        return split_lines(encoding.decode((data or b"").removeprefix(encoding.bom)))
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


def _units(path: str, lines: Sequence[str]) -> list[_Unit]:
    units: list[_Unit] = []
    closed = True
    for number, text in enumerate(lines, 1):
        bare, opens, closes = _shape(text)
        if bare and (opens or closed):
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
            left, come = _unpaired(_units(path, old), _units(path, new), same)
            gone += left
            fresh += come
    gone, fresh = _unpaired(gone, fresh, same)  # from one file to another
    gone, fresh = _unpaired(_each_line(gone), _each_line(fresh), same)  # of a changed paragraph
    return News([unit.lines[0] for unit in fresh], [unit.lines[0] for unit in gone], same)


def _each_line(units: Iterable[_Unit]) -> list[_Unit]:
    return [_Unit(key(line.text), [line]) for unit in units for line in unit.lines]


def _unpaired(
    old: Sequence[_Unit], new: Sequence[_Unit], same: list[tuple[Line, Line]]
) -> tuple[list[_Unit], list[_Unit]]:
    """The units of each side that the other lacks. The lines of the rest are added to `same`."""
    paired = pairs([unit.key for unit in old], [unit.key for unit in new])
    for now, was in paired.items():
        lines = old[was].lines
        same += [(lines[min(n, len(lines) - 1)], line) for n, line in enumerate(new[now].lines)]
    stayed = set(paired.values())
    return (
        [unit for index, unit in enumerate(old) if index not in stayed],
        [unit for index, unit in enumerate(new) if index not in paired],
    )
