"""The journal's entries, each with its files as they were before and after."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from memlens_core.storage.database import Database, Table, now, pack

State = Literal["applying", "applied", "undoing", "undone", "handed over"]


class EditRow(NamedTuple):
    id: int
    at: str
    state: State


class EditedFile(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None


class _Undo(NamedTuple):
    change: int
    at: str


class Edits:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._entries = Table(db, "changes", EditRow)
        self._undos = Table(db, "undos", _Undo, since=2)

    def entries(self, **equal: object) -> list[EditRow]:
        """Newest first: those with this `id` or `state`, or all that have been written."""
        rows = self._entries.rows(**equal)[::-1]
        return rows if equal else [row for row in rows if row.state != "handed over"]

    def interrupted(self) -> list[EditRow]:
        rows = self._db.read("SELECT id, at, state FROM changes WHERE state LIKE '%ing'")
        return list(map(EditRow._make, rows))

    def undone_at(self) -> dict[int, str]:
        return dict(self._undos.rows())

    def files(self, entry_id: int) -> list[EditedFile]:
        sql = 'SELECT path, "before", "after" FROM change_files WHERE change = ? ORDER BY rowid'
        return [
            EditedFile(path, self._db.unpack(before), self._db.unpack(after))
            for path, before, after in self._db.read(sql, entry_id)
        ]

    def add(self, files: Iterable[tuple[str, bytes | None, bytes | None]], state: State) -> int:
        """A new entry of each path with its bytes before and after. Gives its id."""
        with self._db.transaction() as db:
            added = db.execute("INSERT INTO changes (at, state) VALUES (?, ?)", (now(), state))
            db.executemany(
                'INSERT INTO change_files (change, path, "before", "after") VALUES (?, ?, ?, ?)',
                [(added.lastrowid, path, pack(old), pack(new)) for path, old, new in files],
            )
            return added.lastrowid or 0

    def set_state(self, entry_id: int, state: State) -> None:
        with self._db.transaction() as db:
            db.execute("UPDATE changes SET state = ? WHERE id = ?", (state, entry_id))
            if state == "undone":
                self._undos.put(_Undo(entry_id, now()))

    def remove(self, entry_id: int) -> None:
        with self._db.transaction() as db:
            db.execute("DELETE FROM change_files WHERE change = ?", (entry_id,))
            self._entries.delete(id=entry_id)

    def clear(self) -> int:
        with self._db.transaction() as db:
            db.execute("DELETE FROM change_files")
            self._undos.delete()
            return self._entries.delete()
