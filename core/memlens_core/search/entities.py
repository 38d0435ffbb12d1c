"""Find the entities that a query names, go one hop from them, and find the lines about each."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from rapidfuzz import fuzz, process

from memlens_core.graph.ids import name_key, name_units
from memlens_core.index import Graph, Index, facts
from memlens_core.index.facts import Fact
from memlens_core.index.terms import all_of, any_of
from memlens_core.model import Entity, EntityMatch, Relation
from memlens_core.search.keyword import Keywords
from memlens_core.text import content_terms, has_cjk, terms

WEIGHTS = {"REQUIRES": 0.95, "LEADS_TO": 0.92, "EVIDENCE": 0.8, "IMPLIES": 0.75, "SIMILAR": 0.6}
_OTHER_WEIGHT = 0.5
_MOST_MATCHED = 8
_MOST_EXPANDED = 5
_LONGEST_NAME = 16


def _phrases(text: str) -> Iterator[tuple[str, int, int]]:
    """Every run of words or CJK characters, as a name key with its place."""
    units = name_units(text)
    for start in range(len(units)):
        key = ""
        for stop in range(start, min(start + _LONGEST_NAME, len(units))):
            key += units[stop]
            yield key, start, stop
            if key.endswith("s") and len(key) > 3:
                yield key[:-1], start, stop


def named_in(graph: Graph, text: str) -> list[EntityMatch]:
    """A name inside a longer one that also matches does not count."""
    phrases = list(_phrases(text))
    known = graph.named({key for key, _, _ in phrases})
    places = [phrase for phrase in phrases if phrase[0] in known]
    scores: dict[str, float] = {}
    for key, start, stop in places:
        if not any(a <= start and stop <= b and b - a > stop - start for _, a, b in places):
            for entity_id, score in known[key].items():
                scores[entity_id] = max(score, scores.get(entity_id, 0))
    return matches(graph, scores)[:_MOST_MATCHED]


def spelt_like(graph: Graph, text: str) -> list[EntityMatch]:
    """Entities whose name is the query, or a few words of it, give or take a typo."""
    short = (key for key, start, stop in _phrases(text[:80]) if stop - start < 2)
    phrases = {key for key in short if len(key) > 4 and not has_cjk(key)}
    scores: dict[str, float] = {}
    for phrase in sorted(phrases | {name_key(text[:80])}):
        cutoff = 66 if has_cjk(phrase) else 82
        near = process.extract(
            phrase, graph.names(), scorer=fuzz.ratio, score_cutoff=cutoff, limit=3
        )
        scores |= {name: max(score / 100, scores.get(name, 0)) for name, score, _ in near}
    ids = {i: scores[name] for name, owners in graph.named(scores).items() for i in owners}
    return matches(graph, ids)


def matches(graph: Graph, scores: Mapping[str, float]) -> list[EntityMatch]:
    found = [EntityMatch(entity, scores[i]) for i, entity in graph.entities(scores).items()]
    return sorted(found, key=lambda match: (match.entity.inferred, -match.score))


def expand(
    matched: Sequence[EntityMatch], relations: Sequence[Relation], ends: Mapping[str, Entity]
) -> list[EntityMatch]:
    scores = {match.entity.id: match.score for match in matched}
    reached: dict[str, EntityMatch] = {}
    for relation in relations:
        weight = WEIGHTS.get(relation.type, _OTHER_WEIGHT) * min(relation.score or 1, 1)
        for near, far in (relation.source, relation.target), (relation.target, relation.source):
            if near in scores and far in ends and far not in scores:
                score = scores[near] * weight
                if far not in reached or score > reached[far].score:
                    reached[far] = EntityMatch(ends[far], score, relation)
    return sorted(reached.values(), key=lambda match: -match.score)[:_MOST_EXPANDED]


@lru_cache(maxsize=4096)
def _name_terms(*names: str) -> list[frozenset[str]]:
    return [frozenset(terms(name)) for name in names if content_terms(name)]


def propose(
    index: Index, keywords: Keywords, entity: Entity, wanted: Sequence[str], limit: int
) -> list[int]:
    """Facts that name the entity or lie in a chunk about it, those that fit the query first."""
    found = facts.in_chunks_about(index, entity.id, limit)
    names = _name_terms(entity.name, *entity.aliases)
    if names:
        spelt = (all_of(keywords.rarest(name) or name) for name in names)
        naming = f"({' OR '.join(spelt)})"
        others = keywords.rarest(t for t in wanted if not any(t in name for name in names))
        matching = keywords.terms.matching
        fitting = matching(f"{naming} AND {any_of(others)}", limit) if others else []
        found += fitting if len(fitting) == limit else fitting + matching(naming, limit)
    return found


def is_about(fact: Fact, entity: Entity) -> bool:
    if entity.id in fact.chunk_entities:
        return True
    names = _name_terms(entity.name, *entity.aliases)
    return any(name.issubset(fact.own_terms) or name <= fact.inherited_terms for name in names)
