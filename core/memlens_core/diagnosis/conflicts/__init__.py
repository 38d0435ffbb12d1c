"""`contradiction` and `superseded` findings between statements."""

import threading
from collections.abc import Mapping
from itertools import chain

from memlens_core.diagnosis.conflicts.findings import gather
from memlens_core.diagnosis.conflicts.proposals import (
    Neighbours,
    SharedTerms,
    can_be_doubted,
    can_cast_doubt,
)
from memlens_core.diagnosis.conflicts.shortlist import Shortlist
from memlens_core.index import Index, Vectors
from memlens_core.model import Document, Finding
from memlens_core.reading.claim import Claim
from memlens_core.reading.claims import claims
from memlens_core.reading.lines import Line, lines_of


class Conflicts:
    """Keeps its work between calls: only the lines that changed are read and judged again."""

    def __init__(self, index: Index, vectors: Vectors) -> None:
        self._index = index
        self._documents: Mapping[str, Document] = {}
        self._claims: dict[Line, list[Claim]] = {}
        self._shortlist = Shortlist()
        self._proposers = SharedTerms(), Neighbours(vectors)
        self._working = threading.Lock()

    def find(self) -> list[Finding]:
        """Weak suspicions too, as hints."""
        with self._working:
            documents = self._index.documents()
            gone, added = self._catch_up(documents)
            for proposer in self._proposers:
                proposer.update(gone, added)
            judged = chain.from_iterable(proposer.judged() for proposer in self._proposers)
            return gather(judged, lambda line: lines_of(documents[line.path])[line])

    def _catch_up(self, documents: Mapping[str, Document]) -> tuple[list[Claim], list[Claim]]:
        """The claims that went and came since the last call."""
        gone: list[Line] = []
        added: list[Line] = []
        for path in self._documents.keys() | documents.keys():
            was, now = self._documents.get(path), documents.get(path)
            if was is not now:
                before, after = (lines_of(d).keys() if d else set() for d in (was, now))
                gone += before - after
                added += after - before
        self._documents = documents
        left, entered = self._shortlist.update(gone, added)
        read = {line: list(filter(_matters, claims(line))) for line in entered}
        self._claims |= read
        return list(chain(*map(self._claims.pop, left))), list(chain(*read.values()))


def _matters(claim: Claim) -> bool:
    return claim.asserted and (can_cast_doubt(claim) or can_be_doubted(claim))
