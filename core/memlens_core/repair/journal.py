"""Every write goes through here: recorded first, all or nothing, and undoable.

An entry is `applying`, `applied`, `undoing` or `undone`. One that is found in an -ing state was
interrupted, and is settled by bringing its files to one side or the other.
"""

import contextlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memlens_core.model import MemlensError
from memlens_core.repair.change import Change, FileChange
from memlens_core.repair.writing import current_bytes, require_writable, staging_file, swap
from memlens_core.settings import create_private
from memlens_core.sources.workspace import Workspace
from memlens_core.storage.store import Store, now

_TRIES = 5


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    at: str
    undone: bool
    change: Change


class Journal:
    def __init__(self, workspace: Workspace, store: Store) -> None:
        self._workspace = workspace
        self._store = store

    def entries(self, limit: int = -1) -> list[Entry]:
        """Newest first."""
        rows = self._store.rows("SELECT id, at, state FROM changes ORDER BY id DESC LIMIT ?", limit)
        return [Entry(n, at, state == "undone", Change(self._files(n))) for n, at, state in rows]

    def apply(self, change: Change) -> Change:
        """Write it, rebased onto the files as they are now, and give what was written."""
        with self._exclusive():
            for attempt in range(1, _TRIES + 1):
                files = self._rebased(change.files)
                try:
                    self._carry_out(self._record(files), files, "applied")
                    break
                except MemlensError as error:
                    # Someone wrote in the moment since the rebase: rebase again.
                    if error.message.code != "edit.changed" or attempt == _TRIES:
                        raise
            return Change(files, change.warnings)

    def remember(self, change: Change) -> None:
        """Record what the user's own editor has already written, so that it can be undone."""
        with self._exclusive():
            self._set_state(self._record(change.files), "applied")

    def last(self, entry_id: int | None = None) -> Entry:
        """The entry that `undo` would take back."""
        found = self._store.rows(
            "SELECT id, at FROM changes WHERE state = 'applied' AND id = coalesce(?, id)"
            " ORDER BY id DESC LIMIT 1",
            entry_id,
        )
        if not found:
            raise MemlensError("edit.no_entry" if entry_id else "edit.nothing_to_undo", id=entry_id)
        return Entry(found[0][0], found[0][1], False, Change(self._files(found[0][0])))

    def undo(self, entry_id: int | None = None) -> Change:
        with self._exclusive():
            entry = self.last(entry_id)
            try:
                files = self._rebased([file.reversed() for file in entry.change.files])
            except MemlensError as error:
                if error.message.code != "edit.changed":
                    raise
                raise MemlensError(
                    "edit.undo_blocked", id=entry.id, **error.message.params
                ) from error
            self._set_state(entry.id, "undoing")
            self._carry_out(entry.id, files, "undone")
            return Change(files)

    def purge(self) -> int:
        with self._exclusive():
            with self._store.writing() as db:
                db.execute("DELETE FROM change_files")
                count = db.execute("DELETE FROM changes").rowcount
            self._store.rows("VACUUM")
            return count

    def recover(self) -> None:
        """Settle what a killed process left. Waits for one that is still writing."""
        with self._exclusive():
            pass

    @contextlib.contextmanager
    def _exclusive(self) -> Iterator[None]:
        from filelock import FileLock

        create_private(self._store.path)
        lock = FileLock(f"{self._store.path}.lock", mode=0o600)
        try:
            lock.acquire(timeout=60)
        except OSError as error:
            raise MemlensError("setup.store_failed", path=self._store.path, cause=error) from error
        try:
            self._settle()
            yield
        finally:
            lock.release()

    def _rebased(self, files: Sequence[FileChange]) -> tuple[FileChange, ...]:
        rebased = []
        for change in files:
            file = self._workspace.resolve(change.path)
            require_writable(change.path, file)
            rebased.append(change.onto(current_bytes(file)))
        return tuple(rebased)

    def _carry_out(self, entry_id: int, files: Sequence[FileChange], state: str) -> None:
        try:
            for change in files:
                swap(self._workspace.resolve(change.path), change)
            self._set_state(entry_id, state)
        except BaseException:
            with contextlib.suppress(MemlensError):  # if so, the next run settles it
                self._settle()
            raise

    def _settle(self) -> None:
        """Keep an interrupted change if it reached every file; else take it out of them all."""
        for entry_id, state in self._interrupted():
            files = self._files(entry_id)
            if state == "undoing":
                files = tuple(file.reversed() for file in files)
            reached = [back for file in files if (back := self._way_back(file))]
            complete = len(reached) == len(files)
            for back in () if complete else reached:
                swap(self._workspace.resolve(back.path), back)
            if state == "undoing":
                self._set_state(entry_id, "undone" if complete else "applied")
            elif complete:
                self._set_state(entry_id, "applied")
            else:
                with self._store.writing() as db:
                    db.execute("DELETE FROM change_files WHERE change = ?", (entry_id,))
                    db.execute("DELETE FROM changes WHERE id = ?", (entry_id,))

    def _way_back(self, change: FileChange) -> FileChange | None:
        """What takes the change out of its file, or None if it is not in there."""
        try:
            file = self._workspace.resolve(change.path)
            staging_file(file).unlink(missing_ok=True)
            current = current_bytes(file)
            return change.reversed().onto(current) if change.shows_in(current) else None
        except (MemlensError, OSError):
            return None

    def _interrupted(self) -> list[tuple[int, str]]:
        return self._store.rows("SELECT id, state FROM changes WHERE state LIKE '%ing'")

    def _record(self, files: Sequence[FileChange]) -> int:
        with self._store.writing() as db:
            added = db.execute("INSERT INTO changes (at, state) VALUES (?, 'applying')", (now(),))
            db.executemany(
                'INSERT INTO change_files (change, path, "before", "after") VALUES (?, ?, ?, ?)',
                [(added.lastrowid, f.path, _pack(f.before), _pack(f.after)) for f in files],
            )
            return added.lastrowid or 0

    def _set_state(self, entry_id: int, state: str) -> None:
        with self._store.writing() as db:
            db.execute("UPDATE changes SET state = ? WHERE id = ?", (state, entry_id))

    def _files(self, entry_id: int) -> tuple[FileChange, ...]:
        sql = 'SELECT path, "before", "after" FROM change_files WHERE change = ? ORDER BY rowid'
        try:
            rows = self._store.rows(sql, entry_id)
            return tuple(FileChange(path, _unpack(old), _unpack(new)) for path, old, new in rows)
        except zlib.error as error:
            raise MemlensError("setup.store_damaged", path=self._store.path, cause=error) from error


def _pack(data: bytes | None) -> bytes | None:
    return None if data is None else zlib.compress(data, 1)


def _unpack(data: bytes | None) -> bytes | None:
    return None if data is None else zlib.decompress(data)
