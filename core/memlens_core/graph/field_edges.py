"""Statements that a CtxFST entity makes through a field, such as `pref: like`."""

from collections.abc import Iterator

from memlens_core.graph.lexer import aligned, tokens
from memlens_core.graph.statements import split_key
from memlens_core.model import Document, Edge, Entity, Span
from memlens_core.text import has_cjk

_PEOPLE = {"person", "people", "user", "human", "member", "agent"}
_SENTENCES = {
    "likes": ("{} likes {}", "{}喜歡{}"),
    "-likes": ("{} dislikes {}", "{}不喜歡{}"),
    "eats": ("{} eats {}", "{}能吃{}"),
    "-eats": ("{} never eats {}", "{}不吃{}"),
    "allergic_to": ("{} is allergic to {}", "{}對{}過敏"),
    "-allergic_to": ("{} is not allergic to {}", "{}對{}不過敏"),
}


def field_edges(document: Document) -> Iterator[tuple[Entity, Edge, Entity]]:
    """Each from the one person who shares a chunk with the field's entity, to that entity."""
    declared = [entity for entity in document.entities if not entity.inferred]
    named = {entity.name: entity for entity in declared if entity.fields}
    people = {entity.id: entity for entity in declared if entity.type.lower() in _PEOPLE}
    if not named or not people:
        return
    company: dict[str, set[str]] = {}
    for chunk in document.chunks:
        targets = chunk.targets("entities")
        for target in targets:
            company.setdefault(target, set()).update(people.keys() & targets)
    for passage in document.passages:
        thing = named.get(passage.context[0]) if passage.context else None
        if passage.kind != "field" or not thing or thing.id in people:
            continue
        key, value = split_key(passage.text.partition(" #")[0])
        holders = company.get(thing.id, ())
        if key in thing.fields and len(holders) == 1 and (relation := _relation(value)):
            person = people[min(holders)]
            yield person, Edge(person.name, relation, thing.name, passage.span), thing


def field_sentences(document: Document) -> dict[Span, str]:
    """What each such field says, in words that read like any other line."""
    return {
        e.span: _SENTENCES[e.relation][has_cjk(e.subject + e.object)].format(e.subject, e.object)
        for _, e, _ in field_edges(document)
    }


def _relation(value: str) -> str:
    """Of a value that is a verb and nothing else, such as `like` or `不吃`."""
    found = [token for token in tokens(aligned(value)) if token.role != "mark"]
    relation = "".join("-" if t.role == "not" else t.sense for t in found).removeprefix("--")
    return relation if relation in _SENTENCES else ""
