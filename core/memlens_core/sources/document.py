"""One file's bytes as a Document. It never raises: what cannot be read becomes a fault."""

import re

from memlens_core import limits
from memlens_core.model import (
    Document,
    Finding,
    Format,
    MemlensError,
    Span,
    fault,
    file_fault,
)
from memlens_core.sources import ctxfst, front_matter, sections
from memlens_core.sources.chunk_tags import find_bodies
from memlens_core.sources.decoding import STRAY, Encoding, detect
from memlens_core.sources.fields import field_passages
from memlens_core.sources.markdown import read_markdown
from memlens_core.sources.roles import with_roles
from memlens_core.sources.rule_files import readers, scope
from memlens_core.sources.verbatim import readable
from memlens_core.sources.workspace import ENTITY_GRAPH
from memlens_core.text import split_lines
from memlens_core.text.dates import first_date

_DECLARES = re.compile(r"(entities|chunks|preconditions|postconditions):")


def unreadable(path: str, error: MemlensError) -> Document:
    return Document(path, faults=(file_fault(path, error),))


def read_document(path: str, data: bytes) -> Document:
    try:
        encoding = detect(data)
        text = encoding.text(data)
    except MemlensError as error:
        return unreadable(path, error)
    faults = _encoding_faults(path, text, encoding)
    text = STRAY.sub("\ufffd", text)
    if path.lower().rpartition("/")[2] == ENTITY_GRAPH:
        from memlens_core.sources.entity_graph import read_entity_graph

        return read_entity_graph(path, text)
    lines = split_lines(text)
    for index, line in enumerate(lines):
        if len(line) > limits.LINE_CHARACTERS:
            at = Span.at(path, index + 1)
            faults.append(fault(at, "error", "read.long_line", limit=limits.LINE_CHARACTERS))
    return _parse(path, text, readable(lines), faults)


def _encoding_faults(path: str, text: str, encoding: Encoding) -> list[Finding]:
    def warn(offset: int, code: str, **params: object) -> list[Finding]:
        at = Span.at(path, len(split_lines(text[: offset + 1])))
        return [fault(at, "warning", code, **params)]

    if encoding.is_unsure and (foreign := re.search("[^\0-\x7f]", text)):
        return warn(foreign.start(), "read.ambiguous", used=encoding.name)
    if stray := STRAY.search(text):
        return warn(stray.start(), "read.stray_bytes", encoding=encoding.name)
    return []


def _parse(path: str, text: str, lines: list[str], faults: list[Finding]) -> Document:
    start = front_matter.front_matter_length(lines)
    front = front_matter.Node({}, 1, 1)
    if start:
        from memlens_core.sources import yaml_tree

        structural = any(map(_DECLARES.match, lines[:start]))
        front, broken = yaml_tree.parse(
            path, lines[1 : start - 1], "error" if structural else "warning"
        )
        faults += [] if readers(path) and scope(text) else broken  # a bare glob is no fault
    elif len(lines) > 1 and lines[0].rstrip() == "---" and re.match(r"\w+:", lines[1]):
        faults.append(fault(Span.at(path, 1), "warning", "read.unclosed_front_matter"))
    date = first_date(path.rpartition("/")[2]) or first_date(path) or _stated_date(front)

    declared = {item.get("id").text for item in front.get("chunks").items}
    bodies = find_bodies(path, lines, start, declared)
    passages, _ = read_markdown(path, bodies.lines, start, date, bodies.code, bodies.chunk_ids)
    found = ctxfst.Declarations(path)
    listed = ctxfst.is_ctxfst(front) or bool(bodies.found)
    if listed:
        found.read_lists(front, bodies.found)
    if sectioned := not bodies.found and sections.has_sections(path, passages):
        passages = sections.read_sections(passages, lines, found)
    if skill := path.lower().rpartition("/")[2] == "skill.md" and bool(front.fields):
        found.read_skill(front)
    form: Format = "skill" if skill else "ctxfst" if listed or sectioned else "markdown"
    fields = field_passages(path, lines[:start], front, form, date)
    return Document(
        path,
        form,
        text,
        date,
        {k: v.data() for k, v in front.fields.items() if not (listed and k in ctxfst.LISTS)},
        tuple(with_roles(path, [*fields, *passages])),
        tuple(found.entities),
        tuple(found.relations),
        tuple(found.chunks),
        (*faults, *bodies.faults, *found.faults),
    )


def _stated_date(front: front_matter.Node) -> str | None:
    return first_date(front.get("date", "updated", "created", "created_at").text)
