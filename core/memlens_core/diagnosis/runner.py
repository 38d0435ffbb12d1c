"""Run every check, and rank what they find."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

from memlens_core.diagnosis import cycles, date, duplicate, opposed, references, secret
from memlens_core.diagnosis.conflicts import Conflicts
from memlens_core.diagnosis.dangling import Dangling
from memlens_core.diagnosis.judge import Judge
from memlens_core.diagnosis.orphan import Orphans
from memlens_core.hosts import Host
from memlens_core.index import Index, Vectors
from memlens_core.index.database import is_damage
from memlens_core.model import Finding, MemlensError, Message, Span, fault
from memlens_core.storage.store import Store, now
from memlens_core.text.secrets import mask

_SEVERITY = {"error": 0, "warning": 1, "hint": 2}
_HARM = {
    "contradiction": 1.0,
    "superseded": 0.9,
    "secret": 0.8,
    "truncated": 0.7,
    "invalid": 0.6,
    "date": 0.6,
    "drift": 0.5,
    "dangling": 0.4,
    "duplicate": 0.3,
    "orphan": 0.2,
}
_mask = lru_cache(maxsize=20_000)(mask)
_WORKSPACE = Span.at(".", 1)
"""The place of a finding that is about no memory file."""


def _faults(index: Index) -> list[Finding]:
    return [finding for document in index.documents().values() for finding in document.faults]


_OF_THE_TEXT = {
    "invalid": _faults,
    "references": references.find,
    "cycles": cycles.find,
    "relations": opposed.find,
    "duplicate": duplicate.find,
    "date": date.find,
    "secret": secret.find,
}
"""The checks whose result changes only with the index."""


class Diagnosis:
    def __init__(self, index: Index, vectors: Vectors, store: Store, host: Host) -> None:
        self._index = index
        self._store = store
        self._conflicts = Conflicts(index, vectors)
        self.judge = Judge(index, self._open_conflicts)
        self._checks: dict[str, Callable[[], Iterable[Finding]]] = {
            name: partial(index.derived, ("check", name), partial(check, index))
            for name, check in _OF_THE_TEXT.items()
        }
        self._checks |= {
            "files": lambda: index.skipped,
            "dangling": Dangling(index).find,
            "orphan": Orphans(index).find,
            "conflicts": self._judged_conflicts,
            "host": lambda: host.findings(index),
        }
        self._last: tuple[list[Finding], Collection[str], list[Finding]] = [], (), []

    def findings(self, *, weak: bool = False) -> list[Finding]:
        """Worst first, less those dismissed. `weak` adds the hints."""
        try:
            dismissed, trouble = self._dismissals(), []
        except MemlensError as error:
            dismissed = {}
            trouble = [fault(_WORKSPACE, "warning", "check.no_store", cause=error.message)]
        return [
            finding
            for finding in self._all(trouble)
            if finding.id not in dismissed and (weak or finding.severity != "hint")
        ]

    def dismiss(self, finding_id: str) -> Finding:
        found = next((finding for finding in self._all() if finding.id == finding_id), None)
        if found is None:
            raise MemlensError("check.no_finding", id=finding_id)
        with self._store.writing() as db:
            db.execute("REPLACE INTO dismissals (id, at) VALUES (?, ?)", (finding_id, now()))
        return found

    def restore(self, finding_id: str) -> None:
        if finding_id not in self._dismissals():
            raise MemlensError("check.not_dismissed", id=finding_id)
        with self._store.writing() as db:
            db.execute("DELETE FROM dismissals WHERE id = ?", (finding_id,))

    def dismissed(self) -> list[Finding]:
        """The dismissed findings that still apply, worst first."""
        dismissed = self._dismissals()
        return [finding for finding in self._all() if finding.id in dismissed] if dismissed else []

    def _dismissals(self) -> dict[str, str]:
        return dict(self._store.rows("SELECT id, at FROM dismissals"))

    def _judged_conflicts(self) -> list[Finding]:
        found = self._conflicts.find()
        with self._index.db.transaction():
            return self.judge.reviewed(found)

    def _open_conflicts(self) -> list[Finding]:
        try:
            dismissed = self._dismissals()
        except MemlensError:
            dismissed = {}
        return sorted((f for f in self._conflicts.find() if f.id not in dismissed), key=_rank)

    def _all(self, more: Iterable[Finding] = ()) -> list[Finding]:
        found = [*more, *(f for name, check in self._checks.items() for f in _run(name, check))]
        secrets = secret.known_secrets(self._index)
        last = self._last
        if last[:2] != (found, secrets):
            masked = (_masked(finding, secrets) for finding in found)
            last = self._last = found, secrets, sorted(_distinct(masked), key=_rank)
        return last[2]


def _run(name: str, check: Callable[[], Iterable[Finding]]) -> Iterable[Finding]:
    try:
        return check()
    except Exception as error:
        if isinstance(error, sqlite3.DatabaseError) and is_damage(error):
            raise  # the workbench rebuilds the index and asks again
        cause = error.message if isinstance(error, MemlensError) else repr(error)[:200]
        return [fault(_WORKSPACE, "error", "check.failed", name=name, cause=cause)]


def _rank(finding: Finding) -> tuple[object, ...]:
    weight = _HARM.get(finding.kind, 0.5) * finding.confidence
    return _SEVERITY[finding.severity], -weight, finding.locations[:1]


def _distinct(findings: Iterable[Finding]) -> Iterator[Finding]:
    """The same fault twice in a file has the same evidence, yet each needs an id of its own."""
    seen: Counter[str] = Counter()
    for finding in findings:
        count = seen[finding.id] = seen[finding.id] + 1
        yield finding if count == 1 else replace(finding, id=f"{finding.id}-{count}")


def _masked(finding: Finding, secrets: frozenset[str]) -> Finding:
    message = _hidden(finding.message, secrets)
    return finding if message == finding.message else replace(finding, message=message)


def _hidden(value: Any, secrets: frozenset[str]) -> Any:
    if isinstance(value, Message):
        return Message(value.code, **{k: _hidden(v, secrets) for k, v in value.params.items()})
    if isinstance(value, list | tuple):
        return type(value)(_hidden(item, secrets) for item in value)
    return _mask(value, secrets) if isinstance(value, str) else value
