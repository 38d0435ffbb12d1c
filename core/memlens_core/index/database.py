"""The index's SQLite file: a connection per thread, rebuilt when it is corrupt or outdated."""

import atexit
import os
import re
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakSet

from memlens_core.model import MemlensError
from memlens_core.settings import create_private

_LASTING = ("vectors",)
_PATIENCE_SECONDS = 120
_SMALL_CACHE = "PRAGMA cache_size = -8000"  # each thread has its own
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB")
# Damage that has no code of its own: it is SQLITE_ERROR, as a mistake in a query is.
_DAMAGE_IN_WORDS = (
    "unsupported file format",
    "invalid fts5 file format",
    "vtable constructor failed",
    "Could not decode to UTF-8",
)
_MISSING = re.compile(
    r"no such (?:fts5 )?table: (?:main\.)?(\w+?)(?:_(?:data|idx|content|docsize))?"
)


@cache
def code_version() -> int:
    """A checksum of the core's code and word lists, so that nobody has to bump a number."""
    checksum = 0
    for folder, inner, names in os.walk(Path(__file__).parents[1]):
        inner[:] = sorted(set(inner) - {"__pycache__"})
        for name in sorted(names):
            if name.endswith((".py", ".txt", ".sql")):
                with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 - faster
                    checksum = zlib.crc32(file.read(), checksum)
    return checksum >> 1


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Whether the file is at fault, and not the query, a lock or a full disk."""
    if missing := _MISSING.fullmatch(str(error)):
        return re.search(rf"TABLE (?:IF NOT EXISTS )?{missing[1]}\b", _schema()) is not None
    code = getattr(error, "sqlite_errorname", "")
    return code.startswith(_DAMAGE) or str(error).startswith(_DAMAGE_IN_WORDS)


class _Connection(sqlite3.Connection):
    path: Path
    thread: threading.Thread


_connections: WeakSet[_Connection] = WeakSet()


def close_within(place: Path) -> None:
    """Close every thread's connections there, so that Windows lets the files be deleted.

    For when the work is over. Other systems can delete an open file, so there it does nothing.
    """
    for connection in list(_connections) if os.name == "nt" else ():
        if connection.path.is_relative_to(place):
            connection.interrupt()
            _close(connection)


@atexit.register
def _close_idle() -> None:
    """The last to close empties the write-ahead log, and exit may not collect a connection."""
    for connection in list(_connections):
        if connection.thread is threading.current_thread() or not connection.thread.is_alive():
            _close(connection)


def _close(connection: _Connection) -> None:
    _connections.discard(connection)
    connection.close()


def _delete(path: Path) -> bool:
    try:
        for suffix in ("", "-wal", "-shm"):
            Path(f"{path}{suffix}").unlink(missing_ok=True)
    except OSError:
        return False
    return True


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._local = threading.local()
        self._generation = 0
        self._discarding = threading.Lock()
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
        atexit.register(close_within, Path(folder))  # the last to be registered runs first
        self.path = Path(folder, self.path.name)

    @property
    def connection(self) -> sqlite3.Connection:
        if getattr(self._local, "generation", None) != self._generation:
            self._local.generation, self._local.connection = self._generation, None
        if self._local.connection is None:
            self._local.connection = self._connect()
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
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield db
            if keep:
                db.commit()
        finally:
            db.rollback()

    @contextmanager
    def batch(self) -> Iterator[sqlite3.Connection]:
        """A write of many files, which touch pages all over the indexes."""
        self.connection.execute("PRAGMA cache_size = -32000")
        try:
            with self.transaction(write=True) as db:
                yield db
        finally:
            self.connection.execute(_SMALL_CACHE)

    def discard(self) -> None:
        """Delete the file. Every thread starts a new one at its next use."""
        with self._discarding:
            if getattr(self._local, "generation", self._generation) != self._generation:
                return  # another thread met the same damage first
            if connection := getattr(self._local, "connection", None):
                _close(connection)
            if not _delete(self.path):  # on Windows, another thread or process has it open
                atexit.register(_delete, self.path)
                atexit.register(close_within, self.path)
                self._move_to_scratch()
            self._generation += 1

    def _connect(self) -> _Connection:
        create_private(self.path)
        db = sqlite3.connect(
            self.path,
            timeout=_PATIENCE_SECONDS,
            isolation_level=None,
            factory=_Connection,
            check_same_thread=False,  # only so that another thread can close it
        )
        db.path, db.thread = self.path, threading.current_thread()
        try:
            _prepare(db)
        except BaseException:
            db.close()
            raise
        _connections.add(db)
        return db


def _prepare(db: _Connection) -> None:
    db.execute("PRAGMA synchronous = NORMAL")
    db.execute(_SMALL_CACHE)
    if _is_outdated(db):
        from filelock import FileLock

        with FileLock(f"{db.path}.lock", mode=0o600):
            if _is_outdated(db):
                _create(db)


def _schema() -> str:
    return Path(__file__).with_name("schema.sql").read_text("utf-8")


def _is_outdated(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA user_version").fetchone()[0] != code_version())


def _create(db: sqlite3.Connection) -> None:
    db.execute("PRAGMA journal_mode = WAL")
    # Virtual tables first: they take their shadow tables with them.
    tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage")
    drops = "".join(f'DROP TABLE IF EXISTS "{name}";' for (name,) in tables if name not in _LASTING)
    db.executescript(
        f"BEGIN IMMEDIATE; {drops} {_schema()} INSERT INTO version VALUES (hex(randomblob(8)));"
        f"PRAGMA user_version = {code_version()}; COMMIT;"
    )
