"""Read OpenClaw's databases, which it may be writing, and which hold more than can be rebuilt."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from memlens_core.model import MemlensError

T = TypeVar("T")
_SCHEMAS = (("memory_index_sources", "memory_index_chunks"), ("files", "chunks"))
_FILE_COLUMNS = {"path", "source", "hash"}
_CHUNK_COLUMNS = {"id", "path", "source", "start_line", "end_line", "hash", "text"}
_WAIT_SECONDS = 2


@dataclass(frozen=True, slots=True)
class Tables:
    """One consistent view. In a query, `{files}` and `{chunks}` stand for the two tables."""

    db: sqlite3.Connection
    files: str
    chunks: str

    def rows(self, sql: str, *params: object) -> list[Any]:
        return self.db.execute(sql.format(files=self.files, chunks=self.chunks), params).fetchall()


def stamp(path: Path) -> tuple[object, ...]:
    """Changes whenever the database does: its own file, then each journal that holds anything."""

    def of(suffix: str) -> object:
        try:
            status = Path(f"{path}{suffix}").stat()
        except OSError:
            return None
        return status.st_size and (status.st_ino, status.st_size, status.st_mtime_ns)

    return of(""), of("-wal"), of("-journal")


def read(path: Path, reader: Callable[[Tables], T]) -> T:
    def with_tables(db: sqlite3.Connection) -> T:
        for files, chunks in _SCHEMAS:
            if _columns(db, files) >= _FILE_COLUMNS and _columns(db, chunks) >= _CHUNK_COLUMNS:
                return reader(Tables(db, files, chunks))
        raise MemlensError("host.unknown_schema", path=path)

    return _without_trace(path, with_tables)


def rows(path: Path, sql: str, *params: object) -> list[Any]:
    """No rows from a table that OpenClaw has yet to make."""

    def fetch(db: sqlite3.Connection) -> list[Any]:
        try:
            return db.execute(sql, params).fetchall()
        except sqlite3.OperationalError as error:
            if str(error).startswith("no such table"):
                return []
            raise

    return _without_trace(path, fetch)


def back_up(path: Path, target: Path) -> None:
    """Page by page, so that no table is looked into."""

    def copy(db: sqlite3.Connection) -> None:
        with closing(sqlite3.connect(target)) as backup:
            db.backup(backup)

    _without_trace(path, copy)


def _without_trace(path: Path, reader: Callable[[sqlite3.Connection], T]) -> T:
    # Even read-only, SQLite writes a -wal and a -shm beside a database that is at rest. Opened
    # as immutable it writes nothing, and the answer holds if nobody wrote in the meantime.
    before = stamp(path)
    if not any(before[1:]):
        try:
            result = _read(path, "mode=ro&immutable=1", reader)
            if stamp(path) == before:
                return result
        except MemlensError:
            if stamp(path) == before:
                raise
    return _read(path, "mode=ro", reader)


def _read(path: Path, mode: str, reader: Callable[[sqlite3.Connection], T]) -> T:
    try:
        uri = f"{path.absolute().as_uri()}?{mode}"
        with closing(sqlite3.connect(uri, uri=True, timeout=_WAIT_SECONDS)) as db:
            db.text_factory = lambda data: data.decode("utf-8", "replace")
            db.execute("BEGIN")
            return reader(db)
    except sqlite3.Error as error:
        raise MemlensError("host.unreadable_index", path=path, cause=str(error)) from error


def _columns(db: sqlite3.Connection, table: str) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))}
