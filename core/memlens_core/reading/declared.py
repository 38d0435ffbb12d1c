"""Statements that a CtxFST entity makes through a field, such as `pref: like`."""

from collections.abc import Iterator

from memlens_core.model import Document, Entity, Passage, Span
from memlens_core.reading.lexer import aligned, tokens
from memlens_core.reading.statements import Statement, split_key, statement

_PEOPLE = {"person", "people", "user", "human", "member", "agent"}


def field_statements(document: Document) -> Iterator[tuple[Passage, Entity, Statement, Entity]]:
    """A field's line, the one person who shares a chunk with its entity, the verb, the entity."""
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
        said = statement(tokens(aligned(value))) if key in thing.fields else None
        holders = company.get(thing.id, ())
        if said and not said.subject and not said.objects and len(holders) == 1:
            yield passage, people[min(holders)], said, thing


def field_sentences(document: Document) -> dict[Span, str]:
    """What each such field says, in words that read like any other line."""
    sentences = {}
    for passage, person, said, thing in field_statements(document):
        verb = said.verb.replace("_", " ")
        if not said.holds:
            verb = f"is not {verb}" if verb.endswith(" to") else f"never {verb}"
        sentences[passage.span] = f"{person.name} {verb} {thing.name}"
    return sentences
