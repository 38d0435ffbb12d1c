"""Entities and relations, resolved across the workspace."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from memlens_core.index import rows
from memlens_core.model import Entity, Passage, Relation
from memlens_core.reading.ids import INFERRED, inferred_id

if TYPE_CHECKING:
    from memlens_core.index.index import Index

IN = "IN (SELECT value FROM json_each(?))"
"""Binds any number of values as one parameter, made by `listed`."""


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
                " FROM entities WHERE id = wanted.value ORDER BY inferred, path, line LIMIT 5)"
                " ORDER BY e.id, inferred, e.path, line",
                listed(new),
            )
            known.update(dict.fromkeys(new) | _by_id(found))
        return {entity_id: entity for entity_id in wanted if (entity := known[entity_id])}

    def declared(self) -> dict[str, Entity]:
        """Every declared entity and skill, by id."""

        sql = "SELECT * FROM entities WHERE NOT inferred ORDER BY id, path, line"
        return self._index.derived("entities", lambda: _by_id(self._db.rows(sql)))

    def declared_relations(self) -> list[Relation]:
        sql = "SELECT * FROM relations WHERE origin != 'inferred' ORDER BY path, line, rowid"
        return self._index.derived(
            "relations", lambda: list(map(rows.relation, self._db.rows(sql)))
        )

    def named(self, keys: Collection[str]) -> dict[str, dict[str, float]]:
        """For each name key that is known, its entities' ids with the score of the match."""
        declared: dict[str, dict[str, float]] = {}
        inferred: dict[str, dict[str, float]] = {}
        for name, is_inferred, entity_id, score in self._db.rows(
            f"SELECT name, inferred, id, max(score) FROM names WHERE name {IN} GROUP BY 1, 2, 3",
            listed(keys),
        ):
            (inferred if is_inferred else declared).setdefault(name, {})[entity_id] = score
        return inferred | declared

    def names_of(self, ids: Iterable[str]) -> dict[str, str]:
        sql = f"SELECT id, min(name) FROM entities WHERE id {IN} GROUP BY id"
        return dict(self._db.rows(sql, listed(ids)))

    def names(self) -> list[str]:
        sql = "SELECT DISTINCT name FROM names ORDER BY name"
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
            " ORDER BY origin = 'inferred', type = 'mentions', path, line, source, target LIMIT ?",
            ids,
            ids,
            limit,
        )
        relations = list(map(rows.relation, found))
        ends = self._absorbed({end for r in relations for end in (r.source, r.target)})
        return [
            replace(r, source=ends.get(r.source, r.source), target=ends.get(r.target, r.target))
            if r.source in ends or r.target in ends
            else r
            for r in relations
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
        return self._resolved(ids)[:8]

    def prominent(self, limit: int) -> list[Entity]:
        """The best connected entities, for a screen with no query."""
        ids = self._db.column(
            "SELECT id FROM (SELECT source AS id, 2 AS weight FROM relations"
            " UNION ALL SELECT target, 1 FROM relations UNION ALL SELECT id, 1 FROM entities"
            " UNION ALL SELECT entity_id, 2 FROM chunk_entities)"
            " GROUP BY id ORDER BY sum(weight) DESC, id LIMIT ?",
            limit,
        )
        return self._resolved(ids)

    def _resolved(self, ids: list[str]) -> list[Entity]:
        absorbed = self._absorbed(ids)
        return list(self.entities(absorbed.get(i, i) for i in ids).values())

    def _absorbed(self, ids: Iterable[str]) -> dict[str, str]:
        keys = [i.removeprefix(INFERRED) for i in ids if i.startswith(INFERRED)]
        owners = {
            INFERRED + key: max(ids, key=ids.__getitem__) for key, ids in self.named(keys).items()
        }
        return {inferred: owner for inferred, owner in owners.items() if inferred != owner}
