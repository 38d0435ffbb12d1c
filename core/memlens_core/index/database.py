"""The index's SQLite file: a connection per thread, rebuilt when it is corrupt or outdated."""

import atexit
import os
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

from memlens_core.model import MemlensError
from memlens_core.settings import create_private

_KEPT = ("vectors", "answers")
_SMALL_CACHE = "PRAGMA cache_size = -8000"  # each thread has its own
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")


@cache
def _readers_version() -> int:
    """A checksum of all that decides what gets indexed, so that nobody has to bump a number."""
    core = Path(__file__).parents[1]
    files = (
        f for part in ("text", "sources", "reading", "index") for f in (core / part).rglob("*")
    )
    sources = sorted(file for file in files if file.suffix in (".py", ".txt", ".sql"))
    return zlib.crc32(b"".join(file.read_bytes() for file in sources)) >> 1


def is_damage(error: sqlite3.DatabaseError) -> bool:
    return getattr(error, "sqlite_errorname", "").startswith(_DAMAGE)


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._generation = 0
        try:
            create_private(path)
            writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        except MemlensError:
            writable = False
        if not writable:
            self._move_to_scratch()

    def _move_to_scratch(self) -> None:
        """It is only a cache, so a read-only folder need not stop anyone from reading."""
        import tempfile

        folder = tempfile.mkdtemp(prefix="memlens-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        self.path = Path(folder, self.path.name)

    @property
    def connection(self) -> sqlite3.Connection:
        if getattr(self._local, "generation", None) != self._generation:
            self._local.connection = self._connect()
            self._local.generation = self._generation
        connection: sqlite3.Connection = self._local.connection
        return connection

    def rows(self, sql: str, *params: object) -> list[Any]:
        return self.connection.execute(sql, params).fetchall()

    def column(self, sql: str, *params: object) -> list[Any]:
        return [row[0] for row in self.connection.execute(sql, params)]

    @contextmanager
    def transaction(
        self, *, write: bool = False, keep: bool = True
    ) -> Iterator[sqlite3.Connection]:
        """One consistent view. Inside another transaction, it joins that one."""
        db = self.connection
        if db.in_transaction:
            yield db
            return
        if write:  # a batch of files touches pages all over the indexes
            db.execute("PRAGMA cache_size = -64000")
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield db
            if keep:
                db.commit()
        finally:
            db.rollback()
            if write:
                db.execute(_SMALL_CACHE)

    def discard(self) -> None:
        """Delete the file. Every thread starts a new one at its next use."""
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self.path}{suffix}").unlink(missing_ok=True)
        self._generation += 1

    def _connect(self) -> sqlite3.Connection:
        create_private(self.path)
        db = sqlite3.connect(self.path, timeout=120, isolation_level=None)
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute(_SMALL_CACHE)
        if _is_outdated(db):
            from filelock import FileLock

            with FileLock(f"{self.path}.lock", mode=0o600):
                if _is_outdated(db):
                    _create(db)
        return db


def _is_outdated(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0] != _readers_version())


def _create(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA journal_mode = WAL")
    # Virtual tables first: they take their shadow tables with them.
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage")
    drops = "".join(f'DROP TABLE IF EXISTS "{name}";' for (name,) in tables if name not in _KEPT)
    schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
    db.executescript(
        f"BEGIN IMMEDIATE; {drops} {schema} INSERT INTO version VALUES (hex(randomblob(8)));"
        f"PRAGMA user_version = {_readers_version()}; COMMIT;"
    )
