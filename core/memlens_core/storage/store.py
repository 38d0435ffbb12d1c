"""The durable store: edit journal, dismissals, world state. It is never rebuilt or replaced."""

from __future__ import annotations

import datetime
import importlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memlens_core.model import MemlensError
from memlens_core.settings import create_private, own_folder

if TYPE_CHECKING:
    from sqlite_utils import Database


def _first_format(db: Database) -> None:
    tables: dict[str, tuple[dict[str, Any], Any]] = {
        "changes": ({"id": int, "at": str, "state": str}, "id"),
        "change_files": (
            {"change": int, "path": str, "before": bytes, "after": bytes},
            ("change", "path"),
        ),
        "dismissals": ({"id": str, "at": str}, "id"),
        "sessions": ({"name": str, "state": str}, "name"),
        "events": (
            {"id": int, "session": str, "at": str, "kind": str, "subject": str, "detail": str},
            "id",
        ),
        "preferences": ({"key": str, "value": str}, "key"),
    }
    for name, (columns, key) in tables.items():
        db.create_table(name, columns, pk=key, if_not_exists=True)


# Append only. Each must be safe to run again, since a process can die half way through one.
MIGRATIONS = (_first_format,)


def now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


class Store:
    def __init__(self, workspace: Path) -> None:
        self.path = own_folder("data", workspace) / "store.db"

    def rows(self, sql: str, *params: object) -> list[Any]:
        """Read, without creating the store if there is none yet."""
        if not self.path.exists():
            return []
        with self._connect() as db:
            return db.execute(sql, params).fetchall()

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, exclusive among processes."""
        create_private(self.path)
        with self._connect() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.commit()

    def warm_up(self) -> None:
        """Pay for the slow import that creating the store needs, ahead of the first write."""
        if not self.path.exists():
            importlib.import_module("sqlite_utils")

    def has_unsettled_changes(self) -> bool:
        """False for a store that cannot be opened: that must not stop anyone from reading."""
        try:
            return bool(self.rows("SELECT 1 FROM changes WHERE state LIKE '%ing'"))
        except MemlensError:
            return False

    def preference(self, key: str) -> str | None:
        rows = self.rows("SELECT value FROM preferences WHERE key = ?", key)
        return str(rows[0][0]) if rows else None

    def prefer(self, key: str, value: str) -> None:
        with self.writing() as db:
            db.execute("REPLACE INTO preferences VALUES (?, ?)", (key, value))

    def adopt(self, old_workspace: Path) -> None:
        """Take over the store that this workspace had before it was moved."""
        old = Store(old_workspace).path
        if not old.exists():
            raise MemlensError("setup.no_old_store", path=old_workspace)
        if any(self.rows(f"SELECT 1 FROM {t}") for t in ("changes", "dismissals", "sessions")):
            raise MemlensError("setup.store_in_use", path=self.path)
        Store(old_workspace).rows("SELECT 1")  # lets SQLite finish an interrupted transaction
        create_private(self.path)
        old.replace(self.path)

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=30, isolation_level=None)) as db:
                db.execute("PRAGMA secure_delete = ON")
                self._migrate(db)
                yield db
        except sqlite3.OperationalError as error:
            raise MemlensError("setup.store_failed", path=self.path, cause=error) from error
        except sqlite3.DatabaseError as error:
            raise MemlensError("setup.store_damaged", path=self.path, cause=error) from error

    def _migrate(self, db: sqlite3.Connection) -> None:
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > len(MIGRATIONS):
            raise MemlensError("setup.store_newer", path=self.path, version=version)
        for number, migration in enumerate(MIGRATIONS[version:], version + 1):
            from sqlite_utils import Database  # slow to import, so only when there is work

            migration(Database(db))
            db.execute(f"PRAGMA user_version = {number}")
