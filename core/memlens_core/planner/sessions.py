"""Sessions and their event logs in the durable store, and in files."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from memlens_core.model import MemlensError
from memlens_core.planner.session import Session, parse_session
from memlens_core.sources.decoding import current_bytes, read_bytes
from memlens_core.storage.store import EventRow, SessionRow, Store, now
from memlens_core.text import printable


@dataclass(frozen=True, slots=True)
class Event:
    at: str
    kind: str
    """goal, set, unset, success, failure, import or reset."""
    subject: str
    states: tuple[str, ...] = ()
    """What a success added, or what a failure lacked."""


Change = Callable[[Session], tuple[Session, tuple[str, ...]]]
"""Gives the new session, and the states for its event."""


class Sessions:
    def __init__(self, store: Store) -> None:
        self._store = store

    def names(self) -> list[str]:
        return sorted(row.name for row in self._store.sessions.rows())

    def read(self, name: str) -> Session:
        found = self._store.sessions.get(name=_checked(name))
        try:
            return parse_session(name, found.state) if found else Session(name)
        except MemlensError as error:
            raise MemlensError("world.damaged_session", name=name, cause=error.message) from error

    def events(self, name: str) -> list[Event]:
        return [
            Event(row.at, row.kind, row.subject, tuple(json.loads(row.detail).get("states", ())))
            for row in self._store.events.rows(session=_checked(name))
        ]

    def update(
        self, name: str, kind: str, subject: str, change: Change, *, afresh: bool = False
    ) -> Session:
        """Read, change and log in one transaction, so that no other process's update is lost."""
        _checked(name)
        with self._store.transaction():
            before = Session(name) if afresh else self.read(name)
            after, states = change(before)
            if afresh or after != before:
                detail = json.dumps({"states": states})
                self._store.sessions.put(SessionRow(name, json.dumps(after.document())))
                self._store.events.put(EventRow(name, now(), kind, printable(subject), detail))
        return after


def _checked(name: str) -> str:
    if not name.strip() or printable(name) != name:
        raise MemlensError("world.bad_session")
    return name


def read_file(name: str, path: Path) -> Session:
    if not path.is_file():
        raise MemlensError("world.no_file", path=path)
    try:
        return parse_session(name, read_bytes(path))
    except MemlensError as error:
        raise MemlensError("world.bad_import", path=path, cause=error.message) from error


def write_file(session: Session, path: Path) -> None:
    """Atomically, and over nothing but another world state."""
    from memlens_core.storage.writing import require_writable, swap

    file = Path(os.path.realpath(path))
    try:
        before = current_bytes(file)
        if before is not None:
            parse_session(session.name, before)
    except MemlensError as error:
        raise MemlensError("world.not_ours", path=path) from error
    require_writable(str(path), file)
    text = json.dumps(session.document(), ensure_ascii=False, indent=2) + "\n"
    swap(str(path), file, before, text.encode(errors="backslashreplace"))
