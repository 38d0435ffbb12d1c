"""Make drafted pages follow the schema, keeping what each value was beside it."""

from pathlib import PurePosixPath

from memlens_core.convert.output import tally
from memlens_core.convert.pages import ABOUT, CONDITIONS, Link, Page, Record
from memlens_core.model import Message
from memlens_core.sources.ctxfst import name_from_id
from memlens_core.sources.schema import CHUNK_ID, ENTITY_ID, Names, typed


def conform(pages: list[Page]) -> list[Message]:
    names = Names()
    entities = [entity for page in pages for entity in page.entities]
    names.reserve(*(i for page in pages for i in page.used_ids() if ENTITY_ID.fullmatch(i)))
    names.reserve(*(e["id"] for e in entities if ENTITY_ID.fullmatch(e["id"])))
    names.reserve(*(chunk.record["id"] for page in pages for chunk in page.chunks))
    unlinked = _resolve_skills(pages)
    undeclared = _declare_missing(pages)
    conditions = {link.target for link in Page("", entities=entities).links()}
    for entity in entities:
        # The schema wants every precondition and postcondition to be a state.
        if entity["type"] == "goal" and entity["id"] in conditions:
            _replace(entity, "type", "state")
    ids: dict[str, str] = {}
    for entity in (entity for page in pages for entity in page.entities):
        if (old := entity["id"]) not in ids:
            valid = ENTITY_ID.fullmatch(old)
            ids[old] = old if valid else names.entity_id(old.partition(":")[2] or old)
    chunk_ids = {
        (page.path, old): old
        if CHUNK_ID.fullmatch(old)
        else names.chunk_id(page.path, old.partition(":")[2] or old)
        for page in pages
        for old in (chunk.record["id"] for chunk in page.chunks)
    }
    anywhere = {old: new for (_, old), new in reversed(chunk_ids.items())}
    for page in pages:
        _rename_entities(page, ids)
        for record in (chunk.record for chunk in page.chunks):
            _replace(record, "id", chunk_ids[page.path, record["id"]])
            if not isinstance(record.get("version", 0), int):
                record["original_version"] = record.pop("version")
            if needed := record.get("dependencies"):
                unlinked += [old for old in needed if old not in anywhere]
                known = (old for old in needed if old in anywhere)
                found = [chunk_ids.get((page.path, old), anywhere[old]) for old in known]
                _replace(record, "dependencies", found)
    first = {e["id"]: e for page in reversed(pages) for e in page.entities}
    for page in pages:
        page.declare_used(first)
        page.name_ends("inferred")
        page.skill = False
    retyped = (e["name"] for e in entities if "original_type" in e)
    renamed = [*ids.items(), *((old, new) for (_, old), new in chunk_ids.items())]
    return [
        *tally("convert.types_replaced", dict.fromkeys(retyped)),
        *tally("convert.ids_replaced", (f"{old} → {new}" for old, new in renamed if old != new)),
        *tally("convert.undeclared", undeclared),
        *tally("convert.unlinked", unlinked),
    ]


def _replace(record: Record, key: str, value: object) -> None:
    if record[key] != value:
        record[f"original_{key}"], record[key] = record[key], value


def _resolve_skills(pages: list[Page]) -> list[str]:
    """A related skill is named by id or by path. Gives those that name nothing."""
    known = {entity["id"]: entity["id"] for page in pages for entity in page.entities}
    for page in pages:
        if page.skill:
            for name in page.path, PurePosixPath(page.path).parent.name:
                known.setdefault(name, page.entities[0]["id"])
    missing = []
    for entity in (entity for page in pages for entity in page.entities):
        if related := entity.get("related_skills"):
            missing += [name for name in related if name not in known]
            _replace(entity, "related_skills", [known[name] for name in related if name in known])
    return missing


def _declare_missing(pages: list[Page]) -> list[str]:
    """An id that is used but never declared gets an entity, which says that it is inferred."""
    declared = {entity["id"] for page in pages for entity in page.entities}
    states = {i for page in pages for c in page.chunks for i in c.record.get("state_refs", ())}
    states |= {link.target for p in pages for link in Page("", entities=p.entities).links()}
    missing = []
    for page in pages:
        for entity_id in page.used_ids():
            if entity_id not in declared:
                declared.add(entity_id)
                missing.append(entity_id)
                kind = "state" if entity_id in states else "concept"
                named = {"id": entity_id, "name": name_from_id(entity_id), "type": kind}
                page.entities.append(named | {"inferred": True})
    return missing


def _rename_entities(page: Page, ids: dict[str, str]) -> None:
    def target(written: str) -> str:
        link = Link.of("", "", written)
        return link._replace(target=ids[link.target]).written_target

    for entity in page.entities:
        _replace(entity, "id", ids[entity["id"]])
        entity |= typed(entity["type"])
        for key in CONDITIONS.keys() & entity.keys():
            entity[key] = list(map(target, entity[key]))
    for relation in page.relations:
        relation |= {"source": ids[relation["source"]], "target": target(relation["target"])}
    for chunk in page.chunks:
        for key in chunk.record.keys() & set(ABOUT):
            chunk.record[key] = [ids[entity_id] for entity_id in chunk.record[key]]
