"""Front matter as passages, so that every field can be found and edited."""

import re
from collections.abc import Iterator

from memlens_core.model import Passage, PassageKind, Span
from memlens_core.sources.ctxfst import LISTS, STRUCTURE, name_from_id
from memlens_core.sources.front_matter import Node

_Field = tuple[Node, PassageKind, tuple[str, ...], str | None]
_SKILL_STRUCTURE = STRUCTURE | {"cost", "idempotent"}


def field_passages(
    path: str, lines: list[str], front: Node, form: str, date: str | None
) -> list[Passage]:
    """`lines` end with the front matter. The text is as written: YAML would drop `#41`."""
    passages: list[Passage] = []
    covered: set[int] = set()
    for node, kind, context, chunk_id in _fields(front, form):
        numbers = range(node.line, min(max(node.line, node.end_line) + 1, len(lines)))
        if numbers and covered.isdisjoint(numbers):
            covered.update(numbers)
            span = Span(path, numbers[0], numbers[-1])
            text = " ".join(lines[number - 1].strip() for number in numbers).removeprefix("- ")
            passages.append(Passage(span, kind, text, context, date=date, chunk_id=chunk_id))
    for number in range(2, len(lines)):
        text = lines[number - 1].strip().removeprefix("- ")
        if number not in covered and re.search(r"\w", text):
            rest: PassageKind = "meta" if text.endswith(":") else "field"
            passages.append(Passage(Span.at(path, number), rest, text, date=date))
    return sorted(passages, key=lambda passage: passage.span)


def _fields(front: Node, form: str) -> Iterator[_Field]:
    title = front.get("name", "title").text
    for key, node in front.fields.items():
        if form == "ctxfst" and key in LISTS:
            for record in node.items:
                yield from _record(key, record)
        else:
            structure = key in _SKILL_STRUCTURE and (form != "markdown" or key == "type")
            own = (title,) if title and key not in ("name", "title") else ()
            yield from _leaves(key, node, "meta" if structure else "field", own)


def _leaves(key: str, node: Node, kind: PassageKind, context: tuple[str, ...]) -> Iterator[_Field]:
    if node.end_line <= node.line or isinstance(node.value, str):
        yield node, kind, context, None
        return
    children = node.fields.items() or [("", item) for item in node.items]
    for name, child in children:
        yield from _leaves(name, child, kind, (*context, key) if key else context)


def _record(kind: str, record: Node) -> Iterator[_Field]:
    if kind == "relations" or not record.fields:
        yield record, "meta", (), None
        return
    record_id = record.get("id").text
    chunk_id = record_id if kind == "chunks" and record_id else None
    context = () if chunk_id else (record.get("name").text or name_from_id(record_id),)
    # Facts first: in a one-line record they claim the line.
    for key, node in sorted(record.fields.items(), key=lambda item: item[0] in STRUCTURE):
        yield node, "meta" if key in STRUCTURE else "field", context, chunk_id
