"""Run every check, and rank what they find."""

from memlens_core.diagnosis.conflicts import Conflicts
from memlens_core.hosts import Host
from memlens_core.index import Index, Vectors
from memlens_core.model import Finding
from memlens_core.store import Store


class Diagnosis:
    def __init__(self, index: Index, vectors: Vectors, store: Store, host: Host) -> None:
        self._index = index
        self._host = host
        self._conflicts = Conflicts(index, vectors)

    def findings(self, *, weak: bool = False) -> list[Finding]:
        faults = [f for document in self._index.documents().values() for f in document.faults]
        found = [*self._index.skipped, *faults, *self._conflicts.find()]
        found += self._host.findings(self._index)
        return [finding for finding in found if weak or finding.severity != "hint"]
