"""Changes that the agent must make itself, since it would stop loading a file that we wrote."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from memlens_core.edits.change import Change, FileChange
from memlens_core.hosts.openclaw import editing
from memlens_core.hosts.openclaw.ledger import Record, record_of
from memlens_core.model import MemlensError, Message
from memlens_core.sources.decoding import current_bytes
from memlens_core.sources.workspace import Workspace
from memlens_core.storage.writing import swap


@dataclass(frozen=True, slots=True)
class Consent:
    """What the person has agreed to, beyond the change itself."""

    turn: bool = False
    """One turn of the agent."""
    rescue: bool | None = None
    """Having read all that others changed in a file, that the agent write it too. None asks."""
    direct: bool = False
    """That the agent may stop loading the file."""
    cancel: threading.Event | None = field(default=None, compare=False)


NO_CONSENT = Consent()


class Request(NamedTuple):
    """A whole change, for the agent to make in a turn that memlens does not start."""

    text: str
    """What the owner can paste to it."""
    calls: list[editing.Call]


class NeedsAgent(MemlensError):
    """Nothing was written. With no `cause`, consent to a turn is all that is missing."""

    def __init__(self, turn: EditingTurn, cause: Message | None = None) -> None:
        paths = [file.path for file in turn.files]
        super().__init__("edit.needs_agent", paths=paths)
        self.paths, self.cause, self.rescues = paths, cause, turn.rescues
        self.change = Change(turn.whole)
        """All of it, from the files as they are."""
        self.shown = Change(tuple({f.path: f for f in (*turn.whole, *turn.files)}.values()))
        """The same, with all that the agent would be vouching for."""


@dataclass(frozen=True, slots=True)
class EditingTurn:
    """The agent's part of a change."""

    guard: Guard
    record: Record
    whole: tuple[FileChange, ...]
    files: tuple[FileChange, ...]
    """Each from the version that the agent last wrote."""
    cancel: threading.Event | None

    @property
    def rescues(self) -> bool:
        return any(file not in self.whole for file in self.files)

    def editor(self) -> editing.Editor:
        calls = self.guard.calls(self.record.agent.workspace, self.files)
        return editing.Editor(self.record.agent, self.guard.command, calls)

    def run(self) -> None:
        """Raises NeedsAgent only if the files are, and will stay, as they were."""
        editor, resolve = self.editor(), self.guard.workspace.resolve
        present = {file.path: file.before for file in self.whole}
        put_back = [file for file in self.files if file.before != present[file.path]]
        for file in put_back:
            swap(file.path, resolve(file.path), present[file.path], file.before)
        cause = Message("host.edit_not_made")
        try:
            editor.run(self.cancel)
        except editing.StillRunning:
            raise
        except MemlensError as error:
            cause = error.message
        made = {file: current_bytes(resolve(file.path)) for file in self.files}
        if all(data == file.before for file, data in made.items()):
            for file in put_back:
                swap(file.path, resolve(file.path), file.before, present[file.path])
            raise NeedsAgent(self, cause)
        if other := [f.path for f, data in made.items() if not editing.is_same(f.after, data)]:
            raise MemlensError("edit.agent_strayed", paths=other)


@dataclass(frozen=True, slots=True)
class Guard:
    workspace: Workspace
    command: Sequence[str]
    versions: Callable[[str], Iterable[bytes | None]]
    """Those that are known of a file."""

    def record(self, path: str) -> Record | None:
        """Unless the agent has no trust in the file that it could lose."""
        found = record_of(self.workspace.resolve(path))
        return found if found and found.trusted else None

    def protects(self, change: FileChange) -> bool:
        record = self.record(change.path)
        return bool(record and record.matches(change.before) and not record.matches(change.after))

    def turn_for(self, files: Sequence[FileChange], consent: Consent) -> EditingTurn | None:
        """None if all can be written directly. Raises NeedsAgent without the consent it needs."""
        if consent.direct:
            return None
        own: dict[FileChange, Record] = {}
        for file in files:
            record = self.record(file.path)
            if not record or record.matches(file.after):
                continue
            if record.matches(file.before):
                own[file] = record
            elif consent.rescue is not False:
                for version in filter(record.matches, self.versions(file.path)):
                    own[FileChange(file.path, version, file.after)] = record
                    break
        if not own:
            return None
        turn = EditingTurn(self, next(iter(own.values())), tuple(files), tuple(own), consent.cancel)
        try:
            turn.editor()
        except MemlensError as error:
            if turn.rescues and consent.rescue is None:
                return self.turn_for(files, Consent(consent.turn, False, cancel=consent.cancel))
            raise NeedsAgent(turn, error.message) from error
        if not consent.turn or (turn.rescues and not consent.rescue):
            raise NeedsAgent(turn)
        return turn

    def can_rescue(self, files: Sequence[FileChange]) -> bool:
        try:
            self.turn_for(files, NO_CONSENT)
        except NeedsAgent as need:
            return need.rescues
        return False

    def calls(self, root: Path, files: Iterable[FileChange]) -> list[editing.Call]:
        def named(path: str) -> str:
            file = self.workspace.resolve(path)
            return (file.relative_to(root) if file.is_relative_to(root) else file).as_posix()

        return [editing.call_for(named(file.path), file.before, file.after) for file in files]

    def request(self, change: Change) -> Request:
        records = {file: self.record(file.path) for file in change.files}
        for file, record in records.items():
            if record and not record.matches(file.before):  # the agent's write would be the end
                raise MemlensError("host.at_risk", path=file.path)
        record = next(filter(None, records.values()), None)
        calls = self.calls(record.agent.workspace if record else self.workspace.root, change.files)
        return Request(editing.request(calls), calls)
