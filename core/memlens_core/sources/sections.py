"""CtxFST's third spelling: `## Entities`, `## States`, `## Relations` and `## Chunks`."""

import re
from dataclasses import replace

from memlens_core.model import Chunk, Entity, Passage, Reference, Span
from memlens_core.sources.ctxfst import Declarations, name_from_id, relation_type

_RECORD = re.compile(r"[\w-]+:[^\s|]+\s*\|")
_RELATION = re.compile(r"(\S+)\s+([^\W\d][\w-]*)\s+((?:NOT\s+)?\S+)")
_TAGS = re.compile(r"\[tags:\s*([^\]]*)\]", re.I)
SECTIONS = ("entities", "states", "relations", "chunks")


def section_of(passage: Passage) -> str:
    return next((title.lower() for title in passage.context if title.lower() in SECTIONS), "")


def has_sections(path: str, passages: list[Passage]) -> bool:
    """An ordinary note may have a heading "States" too, so ask for a record or the file name."""
    named = path.lower().endswith(".ctxfst.md")
    return any(
        (named or _RECORD.match(passage.text) or _TAGS.match(passage.text)) and section_of(passage)
        for passage in passages
    )


def read_sections(passages: list[Passage], lines: list[str], into: Declarations) -> list[Passage]:
    """Declare what the sections hold, and give the passages back with their chunk ids."""
    result: list[Passage] = []
    groups: list[list[Passage]] = []
    for passage in passages:
        section = section_of(passage)
        if section == "chunks":
            if passage.kind == "heading" and passage.context[-1].lower() == "chunks":
                groups.append([])
            (groups[-1] if groups else result).append(passage)
        elif section and passage.kind == "bullet":
            _declare(passage, section, into)
            described = section != "relations" and passage.text.count("|") > (section == "entities")
            result.append(passage if described else replace(passage, kind="meta"))
        else:
            structural = passage.kind == "heading" and passage.text.lower() in SECTIONS
            result.append(replace(passage, kind="meta") if structural else passage)
    for group in groups:
        result += _chunk(group, lines, into)
    return sorted(result, key=lambda passage: passage.span)


def _declare(passage: Passage, section: str, into: Declarations) -> None:
    text, span = passage.text.replace("`", ""), passage.span
    if section == "relations":
        if match := _RELATION.fullmatch(text):
            into.add_relation(match[1], relation_type(match[2]), match[3], span)
        else:
            into.report(span.line, "read.bad_relation", text=text)
        return
    entity_id, *rest = (part.strip() for part in text.split("|"))
    kind, *description = ["state", *rest] if section == "states" else rest or [""]
    into.claim_id("entities", entity_id, span.line)
    name, about = name_from_id(entity_id), " | ".join(description)
    into.entities.append(Entity(entity_id, name, kind or "concept", span, description=about))


def _chunk(group: list[Passage], lines: list[str], into: Declarations) -> list[Passage]:
    title, first, last = group[0].text, group[0].span.line, group[-1].span.end_line
    chunk_id = "chunk:" + re.sub(r"\W+", "-", title.lower()).strip("-")
    into.claim_id("chunks", chunk_id, first)
    tag_lines = {p.span: match[1] for p in group if (match := _TAGS.fullmatch(p.text))}
    tags = [
        (tag.strip(), span)
        for span, listed in tag_lines.items()
        for tag in re.split("[,，]", listed)
        if tag.strip()
    ]
    references = tuple(
        Reference("state_refs" if tag.startswith("state:") else "entities", tag, span)
        for tag, span in tags
        if ":" in tag
    )
    body = [line for line in lines[first:last] if not _TAGS.fullmatch(line.strip())]
    into.chunks.append(
        Chunk(
            chunk_id,
            Span(into.path, first, last),
            "\n".join(body).strip("\n"),
            title,
            tuple(tag for tag, _ in tags if ":" not in tag),
            references=references,
        )
    )
    return [
        replace(p, chunk_id=chunk_id, kind="meta" if p.span in tag_lines else p.kind) for p in group
    ]
