"""Every write goes through here: recorded first, all or nothing, and undoable.

An entry is `applying`, `applied`, `undoing` or `undone`. One that is found in an -ing state was
interrupted, and is settled by bringing its files to one side or the other.
"""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from memlens_core.model import MemlensError
from memlens_core.repair.change import Change, FileChange
from memlens_core.settings import create_private
from memlens_core.sources.decoding import current_bytes
from memlens_core.sources.workspace import Workspace
from memlens_core.storage.edits import EditRow, State
from memlens_core.storage.store import Store
from memlens_core.storage.writing import require_writable, staging_file, swap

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
        self._edits = store.edits

    def entries(self) -> list[Entry]:
        """Newest first."""
        return list(map(self._entry, self._edits.entries()))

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
            self._edits.set_state(self._record(change.files), "applied")

    def last(self, entry_id: int | None = None) -> Entry:
        """The entry that `undo` would take back."""
        found = [row for row in self._edits.entries(state="applied") if entry_id in (None, row.id)]
        if not found:
            raise MemlensError("edit.no_entry" if entry_id else "edit.nothing_to_undo", id=entry_id)
        return self._entry(found[0])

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
            self._edits.set_state(entry.id, "undoing")
            # Last file first, so that a line that was moved is back before its copy goes.
            self._carry_out(entry.id, files[::-1], "undone")
            return Change(files)

    def purge(self) -> int:
        with self._exclusive():
            return self._store.purge()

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

    def _carry_out(self, entry_id: int, files: Sequence[FileChange], state: State) -> None:
        try:
            for change in files:
                self._swap(change)
            self._edits.set_state(entry_id, state)
        except BaseException:
            with contextlib.suppress(MemlensError):  # if so, the next run settles it
                self._settle()
            raise

    def _settle(self) -> None:
        """Keep an interrupted change if it reached every file; else take it out of them all."""
        for entry_id, _, state in self._edits.interrupted():
            files = self._files(entry_id)
            if state == "undoing":
                files = tuple(file.reversed() for file in files[::-1])
            reached = [back for file in files if (back := self._way_back(file))]
            complete = len(reached) == len(files)
            for back in () if complete else reached[::-1]:
                self._swap(back)
            if state == "undoing":
                self._edits.set_state(entry_id, "undone" if complete else "applied")
            elif complete:
                self._edits.set_state(entry_id, "applied")
            else:
                self._edits.remove(entry_id)

    def _way_back(self, change: FileChange) -> FileChange | None:
        """What takes the change out of its file, or None if it is not in there."""
        try:
            file = self._workspace.resolve(change.path)
            staging_file(file).unlink(missing_ok=True)
            current = current_bytes(file)
            return change.reversed().onto(current) if change.shows_in(current) else None
        except (MemlensError, OSError):
            return None

    def _swap(self, change: FileChange) -> None:
        swap(change.path, self._workspace.resolve(change.path), change.before, change.after)

    def _record(self, files: Sequence[FileChange]) -> int:
        return self._edits.add((file.path, file.before, file.after) for file in files)

    def _entry(self, row: EditRow) -> Entry:
        return Entry(row.id, row.at, row.state == "undone", Change(self._files(row.id)))

    def _files(self, entry_id: int) -> tuple[FileChange, ...]:
        return tuple(FileChange(*file) for file in self._edits.files(entry_id))
