"""The thing that is ranked: a passage together with its identical copies."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from memlens_core.index import Index, rows
from memlens_core.index.graph import IN, listed
from memlens_core.model import Passage, Span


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


def load_facts(index: Index, keys: Iterable[int]) -> list[Fact]:
    """A standing line stands for its copies; failing that, the newest."""
    places = index.db.rows(
        f"SELECT fact, id, path, line, end_line FROM passages WHERE fact {IN}"
        " ORDER BY fact, date IS NOT NULL, date DESC, path, line",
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
