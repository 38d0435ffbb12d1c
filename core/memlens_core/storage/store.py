"""The durable store: all that cannot be made again from the files. It is never rebuilt."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from memlens_core.model import MemlensError
from memlens_core.settings import config_path, create_private, own_folder
from memlens_core.storage.database import Database, Table, now
from memlens_core.storage.edits import Edits
from memlens_core.storage.versions import Versions

__all__ = ["now"]

ACCEPTED = "accepted_news"
"""The preference that says which kept versions the user has reviewed. It goes by their numbers."""


class Dismissal(NamedTuple):
    id: str
    at: str


class SessionRow(NamedTuple):
    name: str
    state: str
    """JSON."""


class EventRow(NamedTuple):
    session: str
    at: str
    kind: str
    subject: str
    detail: str
    """JSON."""


class AuditRead(NamedTuple):
    model: str
    key: str


class AuditFinding(NamedTuple):
    id: int | None
    """None for a new row."""
    at: str
    model: str
    kind: str
    cited: str
    reason: str
    fix: str


class GraphRead(NamedTuple):
    key: int


class GraphReading(NamedTuple):
    key: int
    model: str
    found: str
    """JSON."""


class TurnMark(NamedTuple):
    """Whether, by a model's reading, the owner went on to correct a turn."""

    id: str
    corrected: bool


class SecretHash(NamedTuple):
    digest: str
    length: int
    salt: str


class PrivateFile(NamedTuple):
    """A file that only some could read when it was last seen, so that it comes back so."""

    path: str
    mode: int


class _Preference(NamedTuple):
    key: str
    value: str


class Store:
    def __init__(self, workspace: Path) -> None:
        self.path = own_folder("data", workspace) / "store.db"
        self._db = db = Database(self.path)
        self.edits = Edits(db)
        self.versions = Versions(db)
        self.dismissals = Table(db, "dismissals", Dismissal)
        self.sessions = Table(db, "sessions", SessionRow)
        self.events = Table(db, "events", EventRow)
        self.audit_findings = Table(db, "audit_findings", AuditFinding, since=2)
        self.audit_reads = Table(db, "audit_reads", AuditRead, since=2)
        self.secrets = Table(db, "secrets", SecretHash, since=3)
        self.private_files = Table(db, "private_files", PrivateFile, since=3)
        self.graph_reads = Table(db, "graph_reads", GraphRead, since=3)
        self.graph_readings = Table(db, "graph_readings", GraphReading, since=3)
        self.turn_marks = Table(db, "turn_marks", TurnMark, since=3)
        self._preferences = Table(db, "preferences", _Preference)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """What the tables read and write within it is one step, exclusive among processes."""
        with self._db.transaction():
            yield

    def patience(self, seconds: float) -> AbstractContextManager[None]:
        """Within the block, a store that stays locked for so long fails."""
        return self._db.patience(seconds)

    @contextmanager
    def if_available(self) -> Iterator[None]:
        """Leave the block at once, quietly, if the store is locked, damaged or read-only."""
        with suppress(MemlensError), self.patience(0.05):
            yield

    def has_unsettled_changes(self) -> bool:
        """False for a store that cannot be opened: that must not stop anyone from reading."""
        with self.if_available():
            return bool(self.edits.interrupted())
        return False

    def awaits_agent(self) -> bool:
        with self.if_available():
            return bool(self.edits.entries(state="handed over"))
        return False

    def preference(self, key: str) -> str | None:
        found = self._preferences.get(key=key)
        return found.value if found else None

    def prefer(self, key: str, value: str) -> None:
        self._preferences.put(_Preference(key, value))

    def purge(self) -> int:
        """Forget all that holds old memory text, and leave no trace. Gives the count of edits."""
        with self.transaction():
            self.versions.clear()
            self._preferences.delete(key=ACCEPTED)
            self.forget_readings()
            count = self.edits.clear()
        self.compact()
        return count

    def forget_readings(self) -> None:
        """All that models have found, and the record of what they have read."""
        with self.transaction():
            self.audit_findings.delete()
            self.audit_reads.delete()
            self.graph_readings.delete()
            self.graph_reads.delete()
            self.turn_marks.delete()

    def compact(self) -> None:
        self._db.read("VACUUM")

    def adopt(self, old_workspace: Path) -> None:
        """Take over the store that this workspace had before it was moved."""
        old = Store(old_workspace)
        if not old.path.exists():
            raise MemlensError("setup.no_old_store", path=old_workspace)
        used = self.edits.entries() or self.dismissals.rows() or self.sessions.rows()
        if used or old.path == self.path:
            raise MemlensError("setup.store_in_use", path=self.path)
        with old.transaction():
            old.versions.continue_with(self.versions)
            old.audit_findings.put(*(row._replace(id=None) for row in self.audit_findings.rows()))
            old.audit_reads.put(*self.audit_reads.rows())
            old.graph_reads.put(*self.graph_reads.rows())
            old.graph_readings.put(*self.graph_readings.rows())
            old.turn_marks.put(*self.turn_marks.rows())
            old.secrets.put(*self.secrets.rows())
            old.private_files.put(*self.private_files.rows())
            old._preferences.put(*(row for row in self._preferences.rows() if row.key != ACCEPTED))
        create_private(self.path)
        try:
            old.path.replace(self.path)
        except OSError as error:
            raise MemlensError("setup.store_failed", path=self.path, cause=error) from error


def machine_store() -> Store:
    """For what is of no one workspace."""
    return Store(config_path())
