"""The store's formats, which sqlite-utils lays out and migrates."""

import sqlite3
from typing import Any

_Tables = dict[str, tuple[dict[str, Any], Any]]
"""The columns and the primary key of each table."""

_FIRST: _Tables = {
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
_SECOND: _Tables = {
    "contents": ({"digest": str, "data": bytes}, "digest"),
    "seen": ({"path": str, "digest": str, "dates": str}, "path"),
    "looks": ({"token": str, "at": str, "number": int}, "number"),
    "versions": (
        {"change": int, "path": str, "at": str, "before": str, "after": str},
        ("change", "path"),
    ),
    "undos": ({"change": int, "at": str}, "change"),
    "audit_reads": ({"model": str, "key": str}, ("model", "key")),
    "audit_findings": (
        {"id": int, "at": str, "model": str, "kind": str, "cited": str, "reason": str, "fix": str},
        "id",
    ),
}
_THIRD: _Tables = {
    "secrets": ({"digest": str, "length": int, "salt": str}, "digest"),
    "private_files": ({"path": str, "mode": int}, "path"),
    "graph_reads": ({"key": int}, "key"),
    "graph_readings": ({"key": int, "model": str, "found": str}, "key"),
    "turn_marks": ({"id": str, "corrected": int}, "id"),
}
# Append only. A format only adds tables, so an older store can be read without being upgraded.
FORMATS = (_FIRST, _SECOND, _THIRD)
FORMAT = len(FORMATS)


def upgrade(connection: sqlite3.Connection, version: int) -> None:
    """Safe to run again, since a process can die half way, and in two processes at once."""
    from sqlite_utils import Database  # it takes half a second

    db = Database(connection, execute_plugins=False)
    connection.execute("BEGIN IMMEDIATE")
    for tables in FORMATS[version:]:
        for name, (columns, key) in tables.items():
            db.create_table(name, columns, pk=key, if_not_exists=True)
    connection.execute(f"PRAGMA user_version = {FORMAT}")
    connection.commit()
