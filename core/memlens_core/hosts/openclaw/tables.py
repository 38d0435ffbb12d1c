"""The tables of OpenClaw's memory index, in either of its schemas."""

import sqlite3
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from memlens_core.hosts.database import without_trace
from memlens_core.model import MemlensError

T = TypeVar("T")
_SCHEMAS = (("memory_index_sources", "memory_index_chunks"), ("files", "chunks"))
_FILE_COLUMNS = {"path", "source", "hash"}
_CHUNK_COLUMNS = {"id", "path", "source", "start_line", "end_line", "hash", "text"}


@dataclass(frozen=True, slots=True)
class Tables:
    """One consistent view. In a query, `{files}` and `{chunks}` stand for the two tables."""

    db: sqlite3.Connection
    files: str
    chunks: str

    def rows(self, sql: str, *params: object) -> list[Any]:
        return self.db.execute(sql.format(files=self.files, chunks=self.chunks), params).fetchall()


def read_tables(path: Path, reader: Callable[[Tables], T]) -> T:
    def with_tables(db: sqlite3.Connection) -> T:
        for files, chunks in _SCHEMAS:
            if _columns(db, files) >= _FILE_COLUMNS and _columns(db, chunks) >= _CHUNK_COLUMNS:
                return reader(Tables(db, files, chunks))
        raise MemlensError("host.unknown_schema", path=path)

    return without_trace(path, with_tables)


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}
