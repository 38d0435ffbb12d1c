r"""CtxFST chunk bodies, between `<Chunk>` tags or `%% chunk-start %%` markers.

Inside a body, a backslash after `<` or `%%` keeps a tag as text: `<\/Chunk>` reads as `</Chunk>`.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise

from memlens_core.model import Finding, Span, fault
from memlens_core.sources.verbatim import fences

_ID = r"""\bid\s*=\s*(?:"([^"]*)"|'([^']*)')"""
_OPEN = re.compile(rf"\s*(?:<chunk\s[^<>]*?{_ID}[^<>]*>|%%\s*chunk-start\s+{_ID}\s*%%)", re.I)
_CLOSE = re.compile(r"(?<![`\\])(?:</chunk\s*>|%%\s*chunk-end\s*%%)\s*$", re.I)
_INSIDE_TAG = r"(?<=<){0}(?=\\*(?:chunk\s|/chunk\s*>))|(?<=%%){0}(?=\\*\s*chunk-(?:start|end))"
_TO_ESCAPE = re.compile(_INSIDE_TAG.format(""), re.I)
_ESCAPE = re.compile(_INSIDE_TAG.format(r"\\"), re.I)


@dataclass(slots=True)
class Bodies:
    lines: list[str]
    """The file's lines with the tags blanked out."""
    code: dict[int, int] = field(default_factory=dict)
    chunk_ids: dict[int, str] = field(default_factory=dict)
    """By line index."""
    found: dict[str, tuple[Span, str]] = field(default_factory=dict)
    faults: list[Finding] = field(default_factory=list)


def escape(text: str) -> str:
    """The body that reads back as this text. It holds no tag, so its fences need not balance."""
    return _TO_ESCAPE.sub(r"\\", text)


def _opening(line: str) -> tuple[str, int] | None:
    tag = _OPEN.match(line) if "<" in line or "%%" in line else None
    return (next(filter(None, tag.groups()), ""), tag.end()) if tag else None


def find_bodies(path: str, lines: list[str], start: int, declared: Collection[str]) -> Bodies:
    bodies = Bodies(list(lines))
    tags = {i: tag for i in range(start, len(lines)) if (tag := _opening(lines[i]))}
    # A declared chunk starts afresh, so one unbalanced fence cannot hide the chunks after it.
    starts = {tag[0]: i for i, tag in reversed(tags.items()) if tag[0] in declared}
    for first, stop in pairwise([start, *sorted(starts.values()), len(lines)]):
        bodies.code |= fences(lines, first, stop)
    if not tags and not declared:
        return bodies
    fenced = {i for first, last in bodies.code.items() for i in range(first, last + 1)}
    current: tuple[str, int] | None = None
    for index in range(start, len(lines)):
        if index in fenced:
            continue
        if index in tags:
            chunk_id, end = tags[index]
            if current:
                at = Span.at(path, current[1] + 1)
                bodies.faults.append(
                    fault(at, "error", "read.nested_chunk", id=current[0], inner=chunk_id)
                )
                _record(bodies, path, *current, index - 1)
            current, bodies.lines[index] = (chunk_id, index), lines[index][end:]
        if closing := _CLOSE.search(bodies.lines[index]):
            bodies.lines[index] = bodies.lines[index][: closing.start()]
            if current:
                _record(bodies, path, *current, index)
            else:
                bodies.faults.append(fault(Span.at(path, index + 1), "error", "read.stray_close"))
            current = None
    if current:
        at = Span.at(path, current[1] + 1)
        bodies.faults.append(fault(at, "error", "read.unclosed_chunk", id=current[0]))
        _record(bodies, path, *current, len(lines) - 1)
    return bodies


def _record(bodies: Bodies, path: str, chunk_id: str, first: int, last: int) -> None:
    span = Span(path, first + 1, last + 1)
    if chunk_id in bodies.found:
        bodies.faults.append(fault(span, "error", "read.duplicate_id", id=chunk_id))
    body = [
        line
        for index, line in enumerate(bodies.lines[first : last + 1], first)
        if line.strip() or first < index < last
    ]
    bodies.found.setdefault(chunk_id, (span, _ESCAPE.sub("", "\n".join(body))))
    bodies.chunk_ids |= dict.fromkeys(range(first, last + 1), chunk_id)
