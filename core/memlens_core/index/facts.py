"""The thing that is ranked: a passage together with its identical copies."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from memlens_core.index import rows
from memlens_core.index.graph import IN, listed
from memlens_core.index.index import Index
from memlens_core.model import Passage, Span

_MOST_HELD = 4000


@dataclass(frozen=True, slots=True, eq=False)
class Fact:
    key: int
    passage: Passage
    copies: tuple[Span, ...]
    vector: int | None
    own_terms: list[str]
    inherited_terms: frozenset[str]
    before: frozenset[str]
    after: frozenset[str]
    """The terms of the lines beside it under the same heading, which often say what "it" is."""
    priority: str
    chunk_entities: tuple[str, ...]


def at(index: Index, span: Span) -> list[int]:
    """The keys of the facts that start on that line."""
    sql = "SELECT fact FROM passages WHERE path = ? AND line = ?"
    return index.db.column(sql, span.path, span.line)


def with_vectors(index: Index, vector_keys: Iterable[int]) -> list[int]:
    sql = f"SELECT DISTINCT fact FROM passages WHERE vector {IN}"
    return index.db.column(sql, listed(vector_keys))


def in_chunks_about(index: Index, entity_id: str, limit: int) -> list[int]:
    """The first lines of every chunk come before the second lines of any."""
    return index.db.column(
        "SELECT DISTINCT fact FROM chunk_entities e"
        " JOIN chunks c ON c.path = e.path AND c.id = e.chunk_id"
        " JOIN passages p ON p.path = c.path AND p.line BETWEEN c.line AND c.end_line"
        " WHERE entity_id = ? ORDER BY p.line - c.line, fact LIMIT ?",
        entity_id,
        limit,
    )


def held(index: Index, keys: set[int]) -> list[Fact]:
    """As a query is typed, most of its candidates stay, and loading is a third of a search."""
    kept: dict[int, Fact] = index.derived("facts", dict)
    found = [fact for key in keys if (fact := kept.get(key))]
    new = load(index, keys.difference(fact.key for fact in found))
    if len(kept) > _MOST_HELD:
        kept.clear()
    kept.update((fact.key, fact) for fact in new)
    return sorted(found + new, key=lambda fact: fact.key)


def load(index: Index, keys: Iterable[int]) -> list[Fact]:
    """A belief stands for its copies, a top-level one first; failing that, the newest record."""
    places = index.db.rows(
        f"SELECT fact, id, path, line, end_line FROM passages WHERE fact {IN}"
        " ORDER BY fact, role != 'belief', role = 'quote',"
        " role = 'belief' AND instr(path, '/') > 0, date IS NOT NULL, date DESC, path, line",
        listed(keys),
    )
    copies: dict[int, tuple[Span, ...]] = {}
    for _, group in groupby(places, key=lambda row: row[0]):
        first, *rest = group
        copies[first[1]] = tuple(Span(*row[2:]) for row in rest)
    columns = ", ".join(f"p.{column}" for column in rows.PASSAGE.split(", "))
    beside = (
        "(SELECT own FROM passages n JOIN terms ON terms.rowid = n.id"
        " WHERE n.id = p.id {} AND n.path = p.path AND n.context = p.context)"
    )
    found = index.db.rows(
        f"SELECT {columns}, p.id, fact, vector, priority, entities, own, inherited,"
        f" {beside.format('- 1')}, {beside.format('+ 1')} FROM passages p"
        " JOIN terms ON terms.rowid = p.id"
        " LEFT JOIN chunks c ON c.path = p.path AND c.id = p.chunk_id"
        f" WHERE p.id {IN} GROUP BY p.id",
        listed(copies),
    )
    facts = []
    for row in found:
        number, key, vector, priority, entities, own, *around = row[-9:]
        inherited, before, after = (frozenset((terms or "").split()) for terms in around)
        indexed = own.split(), inherited, before, after
        chunk = priority or "medium", rows.split(entities or "")
        facts.append(Fact(key, rows.passage(row), copies[number], vector, *indexed, *chunk))
    return facts
