"""The graph as skills and states. It is read on demand, so work follows the goal, not the graph."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from memlens_core.graph.ids import name_key
from memlens_core.index import Graph, Index
from memlens_core.index.conditions import Conditions
from memlens_core.model import Entity, Span
from memlens_core.sources.ctxfst import name_from_id

COSTS = {"low": 1, "medium": 2, "high": 3}
STATE_TYPES = ("state", "goal")
_SMALL_GRAPH = 150
_DOERS = ("skill", "action")


@dataclass(frozen=True, slots=True)
class Condition:
    """A precondition or postcondition, at the line that declares it."""

    state: str
    span: Span | None
    negated: bool = False

    def holds(self, facts: frozenset[str]) -> bool:
        return (self.state in facts) != self.negated

    def __str__(self) -> str:
        return f"NOT {self.state}" if self.negated else self.state


@dataclass(frozen=True, slots=True)
class Skill:
    id: str
    name: str
    span: Span
    cost: str
    idempotent: bool
    needs: tuple[Condition, ...]
    effects: tuple[Condition, ...]
    ids: tuple[str, ...]
    """All that it goes by, a SKILL.md first. They hold, like states, once it has succeeded."""

    @property
    def price(self) -> int:
        return COSTS[self.cost]

    @property
    def gives(self) -> tuple[str, ...]:
        return (*(effect.state for effect in self.effects), *self.ids)

    def missing(self, facts: frozenset[str]) -> tuple[Condition, ...]:
        return tuple(need for need in self.needs if not need.holds(facts))

    def adds(self, facts: frozenset[str]) -> tuple[Condition, ...]:
        return tuple(effect for effect in self.effects if effect.state not in facts)


def _distinct(conditions: Iterable[Condition]) -> tuple[Condition, ...]:
    first: dict[str, Condition] = {}
    for condition in conditions:
        first.setdefault(str(condition), condition)
    return tuple(first.values())


def _is_skill_file(entity: Entity) -> bool:
    return entity.type == "skill" and entity.span.path.lower().rpartition("/")[2] == "skill.md"


def name_keys(entity: Entity) -> set[str]:
    names = entity.id, name_from_id(entity.id), entity.name, *entity.aliases
    return set(map(name_key, names)) - {""}


class Domain:
    """Good for one version of the index: get it from `of`, and use it in the same transaction."""

    def __init__(self, index: Index) -> None:
        self._declared = Conditions(index)
        self.graph = Graph(index)
        self.entity = cache(self._entity)
        self.outgoing = cache(self._declared.outgoing)
        self.incoming = cache(self._declared.incoming)
        self.skill = cache(self._skill)
        self.producers = cache(self._producers)

    @classmethod
    def of(cls, index: Index) -> Domain:
        return index.derived("domain", lambda: cls(index))

    def name(self, node: str) -> str:
        entity = self.entity(node)
        return entity.name if entity else node

    def span(self, node: str) -> Span | None:
        entity = self.entity(node)
        return entity.span if entity else None

    def needs(self, node: str) -> tuple[Condition, ...]:
        skill = self.skill(node)
        return skill.needs if skill else self._conditions(node, "REQUIRES")

    def consumers(self, state: str) -> Iterator[Skill]:
        asking = (r.source for r in self.incoming(state) if r.type == "REQUIRES" and not r.negated)
        return filter(None, map(self.skill, dict.fromkeys(asking)))

    def targets(self, goal: str) -> tuple[Condition, ...]:
        """What must hold at the end. A goal that nothing leads to is met by its preconditions."""
        needs = () if self.skill(goal) else self.needs(goal)
        if needs and not self.producers(goal):
            return needs
        return (*needs, Condition(goal, self.span(goal)))

    @cached_property
    def few_skills(self) -> list[Skill]:
        """Every skill with conditions, if the graph is small enough to list them all; else none."""
        sources = self._declared.sources(_SMALL_GRAPH + 1)
        skills = map(self.skill, set(sources) if len(sources) <= _SMALL_GRAPH else ())
        return [skill for skill in skills if skill and (skill.needs or skill.effects)]

    @cached_property
    def states(self) -> dict[str, bool]:
        """Every id that is declared or used as a state, and whether something leads to it."""
        return self._declared.states()

    @cached_property
    def spellings(self) -> dict[str, list[str]]:
        """The ids that each name key can mean, declared or merely used."""
        keys = {node: name_keys(entity) for node, entity in self.graph.declared().items()}
        for node in (*self.states, *self._declared.owners()):
            if node not in keys:
                keys[node] = {name_key(node), name_key(name_from_id(node))}
        spellings: dict[str, list[str]] = {}
        for node in sorted(keys):
            for key in sorted(keys[node]):
                spellings.setdefault(key, []).append(node)
        return spellings

    def _entity(self, node: str) -> Entity | None:
        """An id that is used but never declared stands at its first use."""
        if (entity := self.graph.entity(node)) and not entity.inferred:
            return entity
        uses = [r for r in self.outgoing(node) or self.incoming(node) if r.type != "RELATED_SKILL"]
        return Entity(node, node, "", uses[0].span) if uses else None

    def _conditions(self, node: str, kind: str) -> tuple[Condition, ...]:
        # Effects only add, so a negated postcondition means nothing.
        return _distinct(
            Condition(r.target, r.span, r.negated)
            for r in self.outgoing(node)
            if r.type == kind and not (r.negated and kind == "LEADS_TO")
        )

    def _acts(self, entity: Entity) -> bool:
        kind = entity.type.lower()
        if (kind or entity.id.partition(":")[0]) in STATE_TYPES:
            return False
        origins = {r.origin for r in self.outgoing(entity.id) if r.type in ("REQUIRES", "LEADS_TO")}
        if kind in _DOERS or origins - {"relations"}:
            return True
        # Something that another step brings about is an outcome, not a step.
        return bool(origins) and not any(r.type == "LEADS_TO" for r in self.incoming(entity.id))

    def _skill(self, node: str) -> Skill | None:
        entity = self.entity(node)
        if entity is None or not self._acts(entity):
            return None
        file = entity if _is_skill_file(entity) else self._file_behind(entity)
        ids = (file.id, *self._stand_ins(file)) if file else (node,)
        needs, effects = self._conditions(node, "REQUIRES"), self._conditions(node, "LEADS_TO")
        if file is entity:
            needs = _distinct(c for i in ids for c in self._conditions(i, "REQUIRES"))
            effects = effects or _distinct(c for i in ids for c in self._conditions(i, "LEADS_TO"))
        elif file and (main := self.skill(file.id)):
            if {effect.state for effect in effects} <= set(main.gives):
                return main
            return replace(
                main, id=node, name=entity.name, span=entity.span, needs=needs, effects=effects
            )
        return Skill(node, entity.name, entity.span, *_terms(entity.fields), needs, effects, ids)

    def _file_behind(self, entity: Entity) -> Entity | None:
        """The SKILL.md that an entity stands for: a related namesake, or an action's only one."""
        related = [r.target for r in self.outgoing(entity.id) if r.type == "RELATED_SKILL"]
        for written in related:
            for file in map(self.entity, (written, *self._declared.skills_in(written))):
                only = entity.type.lower() == "action" and len(related) == 1
                if file and _is_skill_file(file) and (only or name_keys(file) & name_keys(entity)):
                    return file
        return None

    def _stand_ins(self, file: Entity) -> list[str]:
        links = (*self.incoming(file.id), *self.incoming(file.span.path))
        sources = dict.fromkeys(r.source for r in links if r.type == "RELATED_SKILL")
        return [
            entity.id
            for entity in filter(None, map(self.entity, sources))
            if not _is_skill_file(entity)
            and self._acts(entity)
            and self._file_behind(entity) == file
        ]

    def _producers(self, state: str) -> tuple[Skill, ...]:
        """A stand-in counts only for what its SKILL.md does not give."""
        leading = (r.source for r in self.incoming(state) if r.type == "LEADS_TO" and not r.negated)
        found: dict[str, Skill] = {}
        for skill in filter(None, map(self.skill, (*leading, state))):
            main = self.skill(skill.ids[0]) or skill
            chosen = main if state in main.gives else skill
            found[chosen.id] = chosen
        return tuple(found.values())


def _terms(fields: Mapping[str, Any]) -> tuple[str, bool]:
    cost = str(fields.get("cost")).lower()
    idempotent = str(fields.get("idempotent")).lower() in ("true", "yes")
    return cost if cost in COSTS else "medium", idempotent
