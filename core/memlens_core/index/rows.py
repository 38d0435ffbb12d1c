"""Documents into rows, and rows back into values."""

import hashlib
import json
import sqlite3
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from memlens_core.graph.ids import name_key
from memlens_core.model import Document, Entity, Passage, Relation, Span
from memlens_core.pacing import yield_to_user
from memlens_core.text import fold, one_line, plain, terms

PASSAGE = (
    "path, line, end_line, kind, text, context, columns, subject, date, chunk_id, superseded, role"
)
ALIAS_SCORE = 0.9
BELIEF_TERM = "§"
"""Every belief inherits it, and no text has it, so that a lookup can ask for beliefs alone."""
_TABLES = (
    "files",
    "contents",
    "passages",
    "entities",
    "names",
    "name_uses",
    "relations",
    "lacking_readings",
    "chunks",
    "chunk_entities",
    "secrets",
)
_SEPARATOR = "\x1f"


def data_key(data: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest(), signed=True)


def text_key(text: str) -> int:
    return data_key(text.encode(errors="replace"))


def fact_key(passage: Passage) -> int:
    """Shared by identical lines about the same subject."""
    text = fold(one_line(passage.text)).rstrip(".。!")
    subject = fold(passage.subject)
    return text_key(f"{text}\0{subject}\0{passage.chunk_id}\0{passage.superseded}")


def embedding_text(passage: Passage) -> str:
    """A fragment means little alone, so it is embedded with its subject."""
    text = plain(passage.text)
    if passage.subject and fold(passage.subject) not in fold(text):
        return f"{passage.subject}: {text}"
    return text


def vector_key(passage: Passage) -> int | None:
    return None if passage.kind == "meta" else text_key(embedding_text(passage))


@lru_cache(maxsize=1024)
def _inherited_terms(*parts: str) -> str:
    return " ".join(dict.fromkeys(terms(" ".join(parts))))


def delete(db: sqlite3.Connection, path: str) -> None:
    db.execute("DELETE FROM terms WHERE rowid IN (SELECT id FROM passages WHERE path = ?)", (path,))
    for table in _TABLES:
        db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))


def insert(db: sqlite3.Connection, document: Document, known_words: set[str]) -> None:
    _insert_passages(db, document, known_words)
    path = document.path
    names = [
        (path, key, entity.id, ALIAS_SCORE if position else 1.0, entity.inferred)
        for entity in document.entities
        for position, name in enumerate((entity.name, *entity.aliases))
        if (key := name_key(name))
    ]
    chunks, links = [], []
    for chunk in document.chunks:
        about = chunk.targets("entities", "state_refs")
        chunks.append(
            (path, chunk.id, chunk.span.line, chunk.span.end_line, chunk.priority, _join(about))
        )
        links += [(path, chunk.id, entity_id) for entity_id in about]
    _add(db, "entities", list(map(_entity_row, document.entities)))
    _add(db, "names", names)
    _add(db, "relations", list(map(_relation_row, document.relations)))
    _add(db, "chunks", chunks)
    _add(db, "chunk_entities", links)
    from memlens_core.graph.name_uses import name_uses  # a search parses nothing
    from memlens_core.text.secrets import find_secrets

    _add(db, "name_uses", name_uses(document))
    text = document.text
    _add(db, "secrets", list({(path, text[s.start : s.end]) for s in find_secrets(text)}))


def _entity_row(e: Entity) -> tuple[object, ...]:
    named = e.id, e.name, e.type, _join(e.aliases)
    return e.span.path, e.span.line, *named, e.description, e.inferred, _dump(e.fields)


def _relation_row(r: Relation) -> tuple[object, ...]:
    edge = r.source, r.type, r.target, r.origin, r.negated
    return r.span.path, r.span.line, r.span.end_line, *edge, r.score, _dump(r.fields)


def _insert_passages(db: sqlite3.Connection, document: Document, known_words: set[str]) -> None:
    first = db.execute("SELECT coalesce(max(id), 0) + 1 FROM passages").fetchone()[0]
    about = {chunk.id: " ".join((chunk.context, *chunk.tags)) for chunk in document.chunks}
    folder, _, name = document.path.rpartition("/")
    title = folder.rpartition("/")[2] if document.format == "skill" else name.partition(".")[0]
    passages, indexed, words = [], [], set()
    for number, p in enumerate(document.passages, first):
        yield_to_user()
        place = (number, p.span.path, p.span.line, p.span.end_line)
        content = (p.kind, p.text, _join(p.context), _join(p.columns), p.subject, p.date)
        standing = (p.chunk_id, p.superseded, p.role)
        passages.append((*place, *content, *standing, fact_key(p), vector_key(p)))
        own = terms(p.text)
        words.update(own)
        inherited = _inherited_terms(title, *p.context, *p.columns, about.get(p.chunk_id or "", ""))
        marker = f" {BELIEF_TERM}" if p.role == "belief" else ""
        indexed.append((number, " ".join(own), inherited + marker))
    _add(db, "passages", passages)
    db.executemany("INSERT INTO terms (rowid, own, inherited) VALUES (?, ?, ?)", indexed)
    words -= known_words
    known_words |= words
    spellable = ((word,) for word in words if 2 < len(word) < 30 and word.isalpha())
    db.executemany("INSERT OR IGNORE INTO words VALUES (?)", spellable)


def _add(db: sqlite3.Connection, table: str, rows: Sequence[Sequence[object]]) -> None:
    if rows:
        db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)


def _join(parts: Sequence[str]) -> str:
    return _SEPARATOR.join(parts)


def split(joined: str) -> tuple[str, ...]:
    return tuple(joined.split(_SEPARATOR)) if joined else ()


def _dump(fields: Mapping[str, Any]) -> str:
    return json.dumps(fields) if fields else ""


def _load(dumped: str) -> Any:
    return json.loads(dumped) if dumped else {}


def passage(row: Sequence[Any]) -> Passage:
    path, line, end, kind, text, context, columns, subject, date, chunk_id, superseded, role = row[
        :12
    ]
    inherited = split(context), split(columns), subject, date, chunk_id
    return Passage(Span(path, line, end), kind, text, *inherited, bool(superseded), role)


def entity(row: Sequence[Any]) -> Entity:
    path, line, entity_id, name, kind, aliases, description, inferred, fields = row
    span = Span.at(path, line)
    return Entity(
        entity_id, name, kind, span, split(aliases), description, bool(inferred), _load(fields)
    )


def relation(row: Sequence[Any]) -> Relation:
    path, line, end_line, source, kind, target, origin, negated, score, fields = row
    span = Span(path, line, end_line)
    return Relation(source, kind, target, span, origin, bool(negated), score, _load(fields))
