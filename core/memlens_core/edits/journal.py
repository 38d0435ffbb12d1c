"""Every write goes through here: recorded first, all or nothing, and undoable.

An entry is `applying`, `applied`, `undoing` or `undone`. One that is found in an -ing state was
interrupted, and is settled by bringing its files to one side or the other. One that is
`handed over` waits for the agent to make it.
"""

import contextlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from memlens_core.edits.change import Change, FileChange
from memlens_core.edits.handover import NO_CONSENT, Consent, EditingTurn, Guard, NeedsAgent
from memlens_core.edits.splice import texts_of
from memlens_core.hosts.base import Host
from memlens_core.model import MemlensError
from memlens_core.settings import create_private
from memlens_core.sources.decoding import current_bytes
from memlens_core.storage.edits import EditRow, State
from memlens_core.storage.store import Store
from memlens_core.storage.writing import await_writers, require_writable, staging_file, swap

_TRIES = 5
_LOCK_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Entry:
    id: int
    at: str
    undone: bool
    change: Change


class Journal:
    def __init__(self, store: Store, host: Host, guard: Guard) -> None:
        self._workspace, self._host, self._guard = guard.workspace, host, guard
        self._store = store
        self._edits = store.edits

    def entries(self) -> list[Entry]:
        """Newest first."""
        return list(map(self._entry, self._edits.entries()))

    def apply(self, change: Change, consent: Consent = NO_CONSENT) -> Change:
        """Write it, rebased onto the files as they are now, and give what was written."""
        with self._exclusive(), self._locked(change):
            for attempt in range(1, _TRIES + 1):
                files = self._rebased(change.files)
                turn = self._guard.turn_for(files, consent)
                try:
                    self._carry_out(
                        entry := self._record(files, "applying"), files, "applied", turn
                    )
                    if all(file.before == file.after for file in files):  # it was only a rescue
                        self._edits.remove(entry)
                    break
                except MemlensError as error:
                    # Someone wrote in the moment since the rebase: rebase again.
                    if error.message.code != "edit.changed" or attempt == _TRIES or turn:
                        raise
            return Change(files, change.warnings)

    def remember(self, change: Change) -> None:
        """Record what the user's own editor has already written, so that it can be undone."""
        with self._exclusive():
            self._record(change.files, "applied")

    def hand_over(self, change: Change) -> None:
        """Record what the agent is being asked to write, in place of any earlier such request."""
        with self._exclusive(), self._store.transaction():
            for entry in self.waiting():
                if {file.path for file in entry.change.files} & {f.path for f in change.files}:
                    self._edits.remove(entry.id)
            self._record(change.files, "handed over")

    def waiting(self) -> list[Entry]:
        return list(map(self._entry, self._edits.entries(state="handed over")))

    def carried_out(self) -> list[Change]:
        """What the agent has now made of those requests. From here on they are ordinary edits."""
        done = [e for e in self.waiting() if all(map(self._is_made, e.change.files))]
        for entry in done:
            with self._exclusive(), self._store.transaction():
                if not self._edits.entries(id=entry.id, state="handed over"):
                    continue  # another process saw it first
                self._edits.remove(entry.id)
                back = {file.reversed() for file in entry.change.files}
                standing = map(self._entry, self._edits.entries(state="applied"))
                if undone := next((e for e in standing if set(e.change.files) == back), None):
                    self._edits.set_state(undone.id, "undone")
                else:
                    self._record(entry.change.files, "applied")
        return [entry.change for entry in done]

    def last(self, entry_id: int | None = None) -> Entry:
        """The entry that `undo` would take back."""
        found = [row for row in self._edits.entries(state="applied") if entry_id in (None, row.id)]
        if not found:
            raise MemlensError("edit.no_entry" if entry_id else "edit.nothing_to_undo", id=entry_id)
        return self._entry(found[0])

    def undo(self, entry_id: int | None = None, consent: Consent = NO_CONSENT) -> Change:
        with self._exclusive(), self._locked((entry := self.last(entry_id)).change):
            try:
                files = self._rebased([file.reversed() for file in entry.change.files])
            except MemlensError as error:
                if error.message.code != "edit.changed":
                    raise
                raise MemlensError(
                    "edit.undo_blocked", id=entry.id, **error.message.params
                ) from error
            # Last file first, so that a line that was moved is back before its copy goes.
            turn = self._guard.turn_for(files[::-1], consent)
            self._edits.set_state(entry.id, "undoing")
            self._carry_out(entry.id, files[::-1], "undone", turn)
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
            self._settle(killed=True)
            yield
        finally:
            lock.release()

    @contextlib.contextmanager
    def _locked(self, change: Change) -> Iterator[None]:
        """With the agent's own locks, where it has any."""
        from filelock import FileLock

        with contextlib.ExitStack() as stack:
            for path in sorted({file.path for file in change.files}):
                if lock := self._host.lock_of(path):
                    try:
                        stack.enter_context(FileLock(lock, _LOCK_SECONDS, preserve_lock_file=True))
                    except OSError as error:
                        raise MemlensError("edit.locked", path=path) from error
            yield

    def _rebased(self, changes: Sequence[FileChange]) -> tuple[FileChange, ...]:
        files = {change.path: self._workspace.resolve(change.path) for change in changes}
        for path, file in files.items():
            require_writable(path, file)
        await_writers(files)
        return tuple(change.onto(current_bytes(files[change.path])) for change in changes)

    def _carry_out(
        self, entry_id: int, files: Sequence[FileChange], state: State, turn: EditingTurn | None
    ) -> None:
        own = [file.path for file in turn.files] if turn else []
        try:
            for change in files:
                if change.path not in own:
                    self._swap(change, self._mode(change, files))
                elif turn and change.path == own[0]:
                    turn.run()
            self._edits.set_state(entry_id, state)
        except BaseException as error:
            with contextlib.suppress(MemlensError):  # if so, the next run settles it
                if turn and not isinstance(error, NeedsAgent):
                    self._keep_what_was_written(entry_id, files, state == "undone", own)
                else:
                    self._settle(killed=False)
            raise

    def _settle(self, *, killed: bool) -> None:
        """Take an interrupted change out of its files, or else finish it, or else keep its part."""
        for entry_id, _, state in self._edits.interrupted():
            files, undoing = self._files(entry_id), state == "undoing"
            files = tuple(file.reversed() for file in files[::-1]) if undoing else files
            missing = [file for file in files if not self._shows(file)]
            back = [file.reversed() for file in files[::-1] if file not in missing]
            # A turn can outlive the process that started it, so its half may yet be written.
            agents = [file.path for file in missing if killed and self._guard.record(file.path)]
            if missing and not agents and self._wrote(back):
                self._drop(entry_id, undoing)
            elif not agents and self._wrote(missing):
                self._edits.set_state(entry_id, "undone" if undoing else "applied")
            else:
                self._keep_what_was_written(entry_id, files, undoing, agents)

    def _wrote(self, changes: Sequence[FileChange]) -> bool:
        """Unless one of them no longer fits its file, or is the agent's to write."""
        try:
            rebased = [change.onto(self._current(change.path)) for change in changes]
        except MemlensError:
            return False
        if any(map(self._guard.protects, rebased)):
            return False
        for change in rebased:
            self._swap(change, self._mode(change, changes))
        return True

    def _keep_what_was_written(
        self, entry_id: int, files: Sequence[FileChange], undoing: bool, agents: Sequence[str]
    ) -> None:
        """As an edit of its own, with the agent's files as they really are."""
        real = (replace(f, after=self._current(f.path)) if f.path in agents else f for f in files)
        with self._store.transaction():
            self._drop(entry_id, undoing)
            if written := [f for f in real if f.before != f.after and self._shows(f)]:
                self._record(written, "applied")

    def _drop(self, entry_id: int, undoing: bool) -> None:
        if undoing:
            self._edits.set_state(entry_id, "applied")
        else:
            self._edits.remove(entry_id)

    def _shows(self, change: FileChange) -> bool:
        try:
            staging_file(self._workspace.resolve(change.path)).unlink(missing_ok=True)
            return change.shows_in(self._current(change.path))
        except (MemlensError, OSError):
            return False

    def _is_made(self, change: FileChange) -> bool:
        """Each line that it adds is there and each that it removes is gone, whatever else is."""
        try:
            versions = change.before, change.after, self._current(change.path)
            old, new, now = (Counter(texts_of(data)) for data in versions)
        except MemlensError:
            return False
        changed = [line for line in (old - new) + (new - old) if line.strip()]
        if not changed:  # it only reorders them
            return versions[2] == change.after
        return all(now[line] == new[line] for line in changed)

    def _current(self, path: str) -> bytes | None:
        return current_bytes(self._workspace.resolve(path))

    def _mode(self, change: FileChange, among: Sequence[FileChange]) -> int:
        """A new file is as private as it was, and as the files that its lines come from."""
        was = self._store.private_files.get(path=change.path)
        mode = was.mode if was else 0o666
        for other in among:
            with contextlib.suppress(OSError):
                mode &= self._workspace.resolve(other.path).stat().st_mode
        return mode

    def _swap(self, change: FileChange, mode: int) -> None:
        swap(change.path, self._workspace.resolve(change.path), change.before, change.after, mode)

    def _record(self, files: Sequence[FileChange], state: State) -> int:
        return self._edits.add(((file.path, file.before, file.after) for file in files), state)

    def _entry(self, row: EditRow) -> Entry:
        return Entry(row.id, row.at, row.state == "undone", Change(self._files(row.id)))

    def _files(self, entry_id: int) -> tuple[FileChange, ...]:
        return tuple(FileChange(*file) for file in self._edits.files(entry_id))
