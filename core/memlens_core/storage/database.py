"""The store's SQLite file, and typed tables in it. Reading never creates or changes the file."""

from __future__ import annotations

import datetime
import sqlite3
import threading
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from memlens_core.model import MemlensError
from memlens_core.settings import create_private
from memlens_core.storage.formats import FORMAT, upgrade

Row = TypeVar("Row", bound=NamedTuple)


def now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


class _Thread(threading.local):
    writer: sqlite3.Connection | None = None
    patience = 30.0
    """The seconds to wait for another process's lock."""


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._thread = _Thread()
        self._unpacked = lru_cache(maxsize=1024)(zlib.decompress)
        """History reads every version again after each save. They are then shared, too."""

    def read(self, sql: str, *params: object, since: int = 1) -> list[Any]:
        """Nothing, from a store that is older than the format `since` which brought the table."""
        if self._thread.writer:
            return self._thread.writer.execute(sql, params).fetchall()
        if not self._exists():
            return []
        with self._connect() as (db, version):
            return db.execute(sql, params).fetchall() if version >= since else []

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing, and exclusive among processes. Inside another, it joins that one."""
        if self._thread.writer:
            yield self._thread.writer
            return
        create_private(self.path)
        with self._connect() as (db, version):
            if version < FORMAT:
                upgrade(db, version)
            db.execute("BEGIN IMMEDIATE")
            self._thread.writer = db
            try:
                yield db
            finally:
                self._thread.writer = None
            db.commit()

    @contextmanager
    def patience(self, seconds: float) -> Iterator[None]:
        patience, self._thread.patience = self._thread.patience, seconds
        try:
            yield
        finally:
            self._thread.patience = patience

    def unpack(self, data: bytes | None) -> bytes | None:
        try:
            return None if data is None else self._unpacked(data)
        except (zlib.error, TypeError) as error:
            raise MemlensError("setup.store_damaged", path=self.path, cause=error) from error

    def _exists(self) -> bool:
        try:
            return self.path.exists()
        except OSError as error:
            raise MemlensError("setup.store_failed", path=self.path, cause=error) from error

    @contextmanager
    def _connect(self) -> Iterator[tuple[sqlite3.Connection, int]]:
        try:
            with closing(
                sqlite3.connect(self.path, timeout=self._thread.patience, isolation_level=None)
            ) as db:
                db.execute("PRAGMA secure_delete = ON")
                version = db.execute("PRAGMA user_version").fetchone()[0]
                if version > FORMAT:
                    raise MemlensError("setup.store_newer", path=self.path, version=version)
                yield db, version
        except sqlite3.OperationalError as error:
            raise MemlensError("setup.store_failed", path=self.path, cause=error) from error
        except sqlite3.DatabaseError as error:
            raise MemlensError("setup.store_damaged", path=self.path, cause=error) from error


def pack(data: bytes | None) -> bytes | None:
    return None if data is None else zlib.compress(data, 1)


class Table(Generic[Row]):
    """Rows as named tuples. Keyword arguments pick the rows whose columns equal them."""

    def __init__(self, db: Database, name: str, row: type[Row], *, since: int = 1) -> None:
        self._db, self._name, self._row, self._since = db, name, row, since
        self._columns = ", ".join(f'"{column}"' for column in row._fields)

    def rows(self, **equal: object) -> list[Row]:
        """In the order in which they were put."""
        sql = f"SELECT {self._columns} FROM {self._name} WHERE {self._where(equal)} ORDER BY rowid"
        return list(map(self._row._make, self._db.read(sql, *equal.values(), since=self._since)))

    def get(self, **equal: object) -> Row | None:
        return next(iter(self.rows(**equal)), None)

    def put(self, *rows: Row) -> None:
        """Each takes the place of any row with the same primary key."""
        marks = ", ".join("?" * len(self._row._fields))
        with self._db.transaction() as db:
            db.executemany(f"REPLACE INTO {self._name} ({self._columns}) VALUES ({marks})", rows)

    def delete(self, **equal: object) -> int:
        with self._db.transaction() as db:
            sql = f"DELETE FROM {self._name} WHERE {self._where(equal)}"
            return db.execute(sql, tuple(equal.values())).rowcount

    def _where(self, equal: Mapping[str, object]) -> str:
        if unknown := equal.keys() - self._row._fields:
            raise TypeError(f"{self._name} has no column {min(unknown)}")
        return " AND ".join(f'"{column}" IS ?' for column in equal) or "1"
