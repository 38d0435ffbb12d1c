"""Lines of one version of a file: the only thing that an edit can be made from.

A line number means nothing once the agent has written again. An anchor keeps the bytes that the
number was counted in, so its edit is made to that text and then rebased, or refused.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from operator import is_
from typing import Any, TypeVar

from memlens_core.edits.splice import texts_of
from memlens_core.model import MemlensError, Span

T = TypeVar("T")


@dataclass(frozen=True, slots=True, eq=False)
class Anchor(Span):
    """It compares as its span does, whatever the version."""

    seen: bytes | None = field(repr=False)
    """The whole file, or None if there is none yet."""

    @staticmethod
    def of(span: Span) -> Anchor:
        if not isinstance(span, Anchor):
            raise MemlensError("edit.unseen", at=span)
        return span

    def to(self, line: int, end_line: int | None = None) -> Anchor:
        """Other lines of the same version."""
        return Anchor(self.path, line, line if end_line is None else end_line, self.seen)

    def file_lines(self, start: int = 0, stop: int | None = None) -> list[str]:
        """A slice of the whole file."""
        return list(texts_of(self.seen)[start:stop])

    @property
    def source(self) -> str:
        """The anchored lines, as written."""
        return "\n".join(self.file_lines(max(self.line - 1, 0), self.end_line))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Span) and _place(self) == _place(other)

    def __hash__(self) -> int:
        return hash(_place(self))

    def __lt__(self, other: Span) -> bool:
        return _place(self) < _place(other)

    def __gt__(self, other: Span) -> bool:
        return _place(self) > _place(other)


def _place(span: Span) -> tuple[str, int, int]:
    return span.path, span.line, span.end_line


@dataclass(frozen=True, slots=True, eq=False)
class Anchoring:
    """Anchors, at any later time, what was read from one version of the files."""

    contents: Mapping[str, bytes | None] = field(repr=False)

    def __call__(self, result: T) -> T:
        return anchored(result, self.contents.get)


def anchored(result: T, data_of: Callable[[str], bytes | None]) -> T:
    """The same result, in which each span of a known file is an anchor."""
    data_of = cache(data_of)
    done: dict[int, Any] = {}

    def walk(value: Any) -> Any:
        if value is None or type(value) in (str, int, float, bool, bytes, Anchor):
            return value
        if id(value) not in done:
            done[id(value)] = rebuilt(value)
        return done[id(value)]

    def rebuilt(value: Any) -> Any:
        kind: Any = type(value)
        if kind is Span:
            data = data_of(value.path)
            return value if data is None else Anchor(*_place(value), data)
        if isinstance(value, tuple | list):
            return getattr(kind, "_make", kind)(map(walk, value))
        if kind is dict:
            return {key: walk(item) for key, item in value.items()}
        old = {name: getattr(value, name) for name in _field_names(kind)}
        new = {name: walk(item) for name, item in old.items()}
        return value if all(map(is_, old.values(), new.values())) else kind(**new)

    rebuilt_result: T = walk(result)
    return rebuilt_result


@cache
def _field_names(kind: type) -> tuple[str, ...]:
    return tuple(own.name for own in fields(kind) if own.init) if is_dataclass(kind) else ()
