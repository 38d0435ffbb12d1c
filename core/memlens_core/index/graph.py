"""Entities and relations, resolved across the workspace."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any

from memlens_core.graph.ids import INFERRED, inferred_id, name_key
from memlens_core.graph.recurring_names import NameUse, recurring
from memlens_core.index import rows
from memlens_core.model import Entity, Passage, Relation, Span

if TYPE_CHECKING:
    from memlens_core.index.index import Index

IN = "IN (SELECT value FROM json_each(?))"
"""Binds any number of values as one parameter, made by `listed`."""
_BUILT = "e.path LIKE '%.json'"
"""An entity graph is built from the Markdown, so a declaration there leads."""
_WEIGHT = "CASE WHEN inferred AND fields != '' THEN json_extract(fields, '$.weight') END"
"""How much a model says that an entity matters."""
_LEADING = f"inferred, {_WEIGHT} DESC"
_OWNERS = f"""
    SELECT name, inferred, id, max(score), (SELECT max({_WEIGHT}) FROM entities WHERE id = names.id)
    FROM names WHERE name {IN} GROUP BY 1, 2, 3
"""
_MARKED = "SELECT key FROM name_uses GROUP BY key HAVING sum(marked) > 0"
_PROMINENT = f"""
    SELECT id FROM (
        SELECT source AS id, 2 AS weight FROM relations WHERE origin != 'inferred'
        UNION ALL SELECT target, 1 FROM relations WHERE origin != 'inferred'
        UNION ALL SELECT entity_id, 2 FROM chunk_entities
        UNION ALL SELECT id, CASE WHEN inferred AND type IN ('person', 'agent')
            AND fields = '' THEN 3 + 1000 * (instr(path, '/') = 0) ELSE 1 END FROM entities
        -- What somebody likes, and a file that a note links to, are reached from there.
        WHERE NOT (inferred AND (type = 'thing' OR type = 'note' AND name GLOB '[a-z]*'))
        UNION ALL SELECT id, 300 * max({_WEIGHT} * (1 + (instr(path, '/') = 0))) FROM entities
        WHERE {_WEIGHT} > 0 GROUP BY id
        -- Top-level files count double, and countries and big firms, which fill the news, half.
        UNION ALL SELECT ? || key, min(seen, 3) * (1 + (instr(path, '/') = 0))
            / (1.0 + (shape = 'known' AND type IN ('place', 'organization')))
        FROM name_uses WHERE key IN ({_MARKED})
    ) GROUP BY id ORDER BY sum(weight) DESC, id
"""
_NAME_USES = """
    WITH RECURSIVE akin (name) AS (
        SELECT value FROM json_each(?)
        UNION SELECT means FROM akin JOIN name_uses ON key = akin.name WHERE means IS NOT NULL
        UNION SELECT key FROM akin JOIN name_uses ON means = akin.name
    )
    SELECT * FROM name_uses WHERE key IN akin ORDER BY path, key
"""
"""Those of some names, and of every name that is joined to one of them."""


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def _merged(declarations: Iterable[Entity]) -> Entity:
    """The first declaration leads, and later ones fill in what it lacks."""
    first, *rest = declarations
    for other in rest:
        names = dict.fromkeys((*first.aliases, other.name, *other.aliases))
        first = replace(
            first,
            aliases=tuple(name for name in names if name != first.name),
            description=first.description or other.description,
            fields={**other.fields, **first.fields},
        )
    return first


def _completed(stated: Entity | None, recurring_ones: Entity | None) -> Entity | None:
    """What one line makes certain, with the type and the names that the other files add."""
    if not stated or not recurring_ones:
        return stated or recurring_ones
    vague = stated.type in ("thing", "note")
    both = _merged([replace(stated, type=recurring_ones.type) if vague else stated, recurring_ones])
    others = {name_key(name): name for name in reversed(both.aliases)}
    others.pop(name_key(both.name), None)
    return replace(both, aliases=tuple(reversed(others.values())))


def _by_id(found: list[Any]) -> dict[str, Entity]:
    groups = groupby(map(rows.entity, found), key=lambda entity: entity.id)
    return {entity_id: _merged(group) for entity_id, group in groups}


class Graph:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._db = index.db

    def entity(self, entity_id: str) -> Entity | None:
        return self.entities([entity_id]).get(entity_id)

    def entities(self, ids: Iterable[str]) -> dict[str, Entity]:
        """Those of the ids that exist. An inferred one stands at its first mention."""
        known: dict[str, Entity | None] = self._index.derived("entity cache", dict)
        wanted = list(ids)
        if new := [entity_id for entity_id in wanted if entity_id not in known]:
            found = self._db.rows(
                "SELECT e.* FROM json_each(?) AS wanted JOIN entities e ON e.rowid IN (SELECT rowid"
                f" FROM entities WHERE id = wanted.value ORDER BY {_LEADING}, path, line LIMIT 5)"
                f" ORDER BY e.id, {_LEADING}, {_BUILT}, e.path, line",
                listed(new),
            )
            keys = (i.removeprefix(INFERRED) for i in new if i.startswith(INFERRED))
            recurring_ones = {
                INFERRED + key: entity for key, entity in self._recurring(keys).items()
            }
            stated = _by_id(found)
            for entity_id in new:
                known[entity_id] = _completed(stated.get(entity_id), recurring_ones.get(entity_id))
        return {entity_id: entity for entity_id in wanted if (entity := known[entity_id])}

    def _recurring(self, keys: Iterable[str]) -> dict[str, Entity]:
        known: dict[str, Entity | None] = self._index.derived("recurring cache", dict)
        wanted = list(keys)
        if new := [key for key in wanted if key not in known]:
            found = recurring(map(NameUse._make, self._db.rows(_NAME_USES, listed(new))))
            secrets = self._index.secrets()  # a password looks coined, and it recurs
            known.update(dict.fromkeys(new))
            known.update({key: e for key, e in found.items() if e.name not in secrets})
        return {key: entity for key in wanted if (entity := known[key])}

    def declared(self) -> dict[str, Entity]:
        """Every declared entity and skill, by id."""

        sql = f"SELECT * FROM entities e WHERE NOT inferred ORDER BY id, {_BUILT}, path, line"
        return self._index.derived("entities", lambda: _by_id(self._db.rows(sql)))

    def unrelated(self) -> list[Entity]:
        """The declared entities that no declared relation touches."""

        def find() -> list[Entity]:
            used = {end for r in self.declared_relations() for end in (r.source, r.target)}
            return [entity for entity in self.declared().values() if entity.id not in used]

        return self._index.derived("unrelated", find)

    def read_by_model(self) -> list[Entity]:
        """Those that matter most come first."""
        return [entity for entity in self.prominent() if entity.basis == "model"]

    def declared_at(self, span: Span) -> Entity | None:
        sql = "SELECT * FROM entities WHERE path = ? AND line = ? AND NOT inferred"
        return next(map(rows.entity, self._db.rows(sql, span.path, span.line)), None)

    def declared_relations(self) -> list[Relation]:
        sql = "SELECT * FROM relations WHERE origin != 'inferred' ORDER BY path, line, rowid"
        return self._index.derived(
            "relations", lambda: list(map(rows.relation, self._db.rows(sql)))
        )

    def named(self, keys: Collection[str]) -> dict[str, dict[str, float]]:
        """For each name key that is known, its entities' ids with the score of the match."""
        recurring_ones = self._recurring(keys)
        akin = {key: list(map(name_key, (e.name, *e.aliases))) for key, e in recurring_ones.items()}
        stated = self._stated({*keys, *chain(*akin.values())})
        found = {
            key: next(
                (stated[name] for name in names if name in stated), {recurring_ones[key].id: 1.0}
            )
            for key, names in akin.items()
        }
        return found | {key: owners for key, owners in stated.items() if key in keys}

    def _stated(self, keys: Collection[str]) -> dict[str, dict[str, float]]:
        declared: dict[str, dict[str, float]] = {}
        inferred: dict[str, dict[str, float]] = {}
        weights: dict[str, int] = {}
        for name, is_inferred, entity_id, score, weight in self._db.rows(_OWNERS, listed(keys)):
            (inferred if is_inferred else declared).setdefault(name, {})[entity_id] = score
            weights |= {} if weight is None else {entity_id: weight}
        for name, owners in inferred.items():
            # One name is one thing. A model knows best, and then whoever has the name as an alias.
            if read := [(weights[i], score, i) for i, score in owners.items() if i in weights]:
                inferred[name] = {max(read)[2]: max(read)[1]}
            elif len(owners) > 1:
                inferred[name] = {min(owners, key=owners.__getitem__): 1.0}
        return inferred | declared

    def called(self, name: str) -> Entity | None:
        """By its id, its name or an alias."""
        ids = [name, inferred_id(name)]
        return next(iter(self._resolved(ids)), None)

    def names_of(self, ids: Iterable[str]) -> dict[str, str]:
        sql = f"SELECT id, min(name) FROM entities WHERE id {IN} GROUP BY id"
        return dict(self._db.rows(sql, listed(ids)))

    def names(self) -> list[str]:
        """The keys that may be an entity's. `named` tells which are."""
        sql = f"SELECT name FROM names UNION {_MARKED} ORDER BY 1"
        return self._index.derived("names", lambda: self._db.column(sql))

    def relations(self, entity: Entity, limit: int = 200) -> list[Relation]:
        """Those that touch it, in either direction; declared ones first."""
        known: dict[object, list[Relation]] = self._index.derived("relation cache", dict)
        if (entity.id, limit) not in known:
            known[entity.id, limit] = self._touching(entity, limit)
        return known[entity.id, limit]

    def _touching(self, entity: Entity, limit: int) -> list[Relation]:
        ids = listed({entity.id, *map(inferred_id, (entity.name, *entity.aliases))})
        found = self._db.rows(
            f"SELECT * FROM relations WHERE source {IN} OR target {IN}"
            " ORDER BY origin = 'inferred', path, line, source, target LIMIT ?",
            ids,
            ids,
            limit,
        )
        relations = list(map(rows.relation, found))
        ends = self._absorbed({end for r in relations for end in (r.source, r.target)})
        relations = [
            replace(r, source=ends.get(r.source, r.source), target=ends.get(r.target, r.target))
            for r in relations
        ]
        real = self.entities(end for r in relations for end in (r.source, r.target))
        return [
            r
            for r in relations
            if not r.inferred or (r.source in real and r.target in real and r.source != r.target)
        ]

    def around(
        self, entities: Iterable[Entity], limit: int = 200
    ) -> tuple[tuple[Relation, ...], dict[str, Entity]]:
        """Their relations, and the entities at the ends of those, by id."""
        relations = tuple(dict.fromkeys(r for e in entities for r in self.relations(e, limit)))
        ends = dict.fromkeys(end for r in relations for end in (r.source, r.target))
        return relations, self.entities(ends)

    def behind(self, passages: Iterable[Passage]) -> list[Entity]:
        """The entities that these passages are about: by their chunks, edges and subjects."""
        ids: list[str] = []
        for p in passages:
            ids += self._db.column(
                "SELECT entity_id FROM chunk_entities WHERE path = ?1 AND chunk_id = ?2"
                " UNION ALL SELECT source FROM relations WHERE path = ?1 AND line = ?3",
                p.span.path,
                p.chunk_id,
                p.span.line,
            )
            ids.append(inferred_id(p.subject))
        return self._resolved(ids)

    def prominent(self, limit: int | None = None) -> list[Entity]:
        """The user and the agent, then the others by how much of the workspace speaks of them."""
        return self._resolved(self._db.column(_PROMINENT, INFERRED))[:limit]

    def _resolved(self, ids: list[str]) -> list[Entity]:
        absorbed = self._absorbed(ids)
        return list(self.entities(absorbed.get(i, i) for i in ids).values())

    def _absorbed(self, ids: Iterable[str]) -> dict[str, str]:
        keys = {i.removeprefix(INFERRED) for i in ids if i.startswith(INFERRED)}
        owners = {
            INFERRED + key: max(ids, key=ids.__getitem__) for key, ids in self.named(keys).items()
        }
        return {inferred: owner for inferred, owner in owners.items() if inferred != owner}
