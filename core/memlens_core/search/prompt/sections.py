"""The sections that come from what a query recalls. The prompt is never translated."""

import re
from dataclasses import replace

from memlens_core.index import Graph, Index
from memlens_core.model import (
    SUPPORTING,
    ContextPack,
    Entity,
    EntityMatch,
    Hit,
    Passage,
    PromptLine,
    Relation,
    Section,
    Span,
)
from memlens_core.text import plain
from memlens_core.text.dates import first_date

_PRIORITIES = {"critical": 70, "high": 70, "medium": 50, "low": 30}
_MOST_HITS = 12
_LEADING_HITS = 5
_LEAST_SHARE = 0.4
_WHOLE_CHUNK = 12
_LONGEST_LINE = 1200
_LABEL = re.compile(r"(?:context|title|tags|name|aliases):")
"""Front matter that helps to find knowledge, and is none."""


def recalled_sections(index: Index, pack: ContextPack) -> list[Section]:
    supporting: dict[int, list[PromptLine]] = {70: [], 50: [], 30: []}
    seen: set[Span] = set()
    graph, matched = Graph(index), {match.entity.id for match in pack.matched_entities}
    for rank, hit in enumerate(_chosen(pack)):
        # Plain Markdown declares no priority, so its best lines count as high.
        leading = hit.passage.chunk_id is None and rank < _LEADING_HITS
        priority = _PRIORITIES["high" if leading else hit.priority]
        for passage in _with_its_chunk(index, hit):
            if passage.span in seen:
                continue
            seen.add(passage.span)
            if passage.kind == "bullet" and (entity := graph.declared_at(passage.span)):
                if entity.id not in matched:
                    supporting[30].append(replace(_entity_line(entity, ""), span=passage.span))
            elif passage.kind == "field" and _LABEL.match(passage.text):
                supporting[30].append(_passage_line(passage))
            else:
                supporting[priority].append(_passage_line(passage))
    said = "\n".join(line.text for lines in supporting.values() for line in lines)
    relevant = [_entity_line(match.entity, said) for match in pack.matched_entities]
    related = [_related_line(_edges(match, pack), pack) for match in pack.expanded_entities]
    return [
        Section("Relevant Entities", 80, tuple(relevant)),
        Section("Related Entities (Graph)", 60, tuple(filter(None, related))),
        *(Section(SUPPORTING, n, tuple(lines)) for n, lines in supporting.items()),
    ]


def _chosen(pack: ContextPack) -> list[Hit]:
    hits = [hit for hit in pack.fused_chunks if hit.passage.kind != "meta"]
    hits = [hit for hit in hits if hit.score >= hits[0].score * _LEAST_SHARE]
    inherited = {title for hit in hits for title in hit.passage.context}
    return [
        hit
        for hit in hits
        if hit.passage.kind not in ("heading", "label")
        or plain(hit.passage.text).rstrip(":： ") not in inherited
    ][:_MOST_HITS]


def _with_its_chunk(index: Index, hit: Hit) -> list[Passage]:
    """A short chunk comes whole, as it was written to be read."""
    if hit.passage.chunk_id:
        body = index.chunk_body(hit.span.path, hit.passage.chunk_id)
        body = [p for p in body if p.kind not in ("heading", "label", "meta")]
        if 0 < len(body) <= _WHOLE_CHUNK:
            outside = hit.passage not in body and hit.passage.kind != "heading"
            return [hit.passage, *body] if outside else body
    return [hit.passage]


def _passage_line(passage: Passage) -> PromptLine:
    text = " ".join(passage.text.split())
    if len(text) > _LONGEST_LINE:
        text = text[:_LONGEST_LINE] + "…"
    titles = [title[:40] for title in passage.context if not first_date(title)]
    subject = [passage.subject] if passage.subject in titles[:-1] else []
    about = [passage.date, *subject, *titles[-1:], "superseded" if passage.superseded else ""]
    note = ", ".join(filter(None, about))
    return PromptLine(f"- {text} ({note})" if note else f"- {text}", passage.span)


def _entity_line(entity: Entity, said: str) -> PromptLine:
    kind = ", ".join(filter(None, (entity.type, _caveat(entity))))
    description = " ".join(entity.description.split())
    about = "" if description in said else f": {description}"
    return PromptLine(f"- {entity.name} ({kind}){about}", entity.span)


def _caveat(part: Entity | Relation) -> str:
    return "read by a model" if part.basis == "model" else "inferred" if part.guessed else ""


def _edges(match: EntityMatch, pack: ContextPack) -> list[Relation]:
    """Each kind of edge between its two ends: one alone might be one side of a conflict."""
    assert match.via is not None
    ends = {match.via.source, match.via.target}
    between = [r for r in pack.relations if {r.source, r.target} == ends]
    standing = [r for r in between if r.fields.get("status") != "superseded"]
    return list({(r.source, r.type, r.negated): r for r in reversed(standing)}.values())[::-1]


def _related_line(edges: list[Relation], pack: ContextPack) -> PromptLine | None:
    """One line, so that the budget cannot part them."""

    def stated(relation: Relation) -> str:
        source, target = (pack.neighbours[end].name for end in (relation.source, relation.target))
        kind = f"{relation.type} NOT" if relation.negated else relation.type
        caveat = _caveat(relation)
        return f"{source} {kind} {target}{caveat and f' ({caveat})'}"

    return PromptLine(f"- {'; '.join(map(stated, edges))}", edges[0].span) if edges else None
