"""Read an agent's database, which it may be writing, and which holds more than can be rebuilt."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

from memlens_core.model import MemlensError

T = TypeVar("T")
_WAIT_SECONDS = 2


def stamp(path: Path) -> tuple[object, ...]:
    """Changes whenever the database does: its own file, then each journal that holds anything."""

    def of(suffix: str) -> object:
        try:
            status = Path(f"{path}{suffix}").stat()
        except OSError:
            return None
        return status.st_size and (status.st_ino, status.st_size, status.st_mtime_ns)

    return of(""), of("-wal"), of("-journal")


def rows(path: Path, sql: str, *params: object) -> list[Any]:
    """No rows from a table that the agent has yet to make."""

    def fetch(db: sqlite3.Connection) -> list[Any]:
        try:
            return db.execute(sql, params).fetchall()
        except sqlite3.OperationalError as error:
            if str(error).startswith("no such table"):
                return []
            raise

    return without_trace(path, fetch)


def back_up(path: Path, target: Path) -> None:
    """Page by page, so that no table is looked into."""

    def copy(db: sqlite3.Connection) -> None:
        with closing(sqlite3.connect(target)) as backup:
            db.backup(backup)

    without_trace(path, copy)


def without_trace(path: Path, reader: Callable[[sqlite3.Connection], T]) -> T:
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
