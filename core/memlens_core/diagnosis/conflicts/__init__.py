"""`contradiction` and `superseded` findings between statements."""

import threading
from collections.abc import Mapping
from itertools import chain

from memlens_core.diagnosis.check import Check, Context
from memlens_core.diagnosis.conflicts.findings import gather
from memlens_core.diagnosis.conflicts.pairs import Pairs, can_be_doubted, can_cast_doubt
from memlens_core.diagnosis.conflicts.shortlist import Shortlist
from memlens_core.history.ages import Age, Ages
from memlens_core.model import Document, Finding, Passage, Role, Span
from memlens_core.reading.claim import Claim
from memlens_core.reading.claims import claims
from memlens_core.reading.lines import Line, lines_of


class Conflicts:
    """Keeps its work between calls: only the lines that changed are read and compared again."""

    def __init__(self, context: Context) -> None:
        self._index = context.index
        self._ages = Ages(context.index, context.store)
        self._documents: Mapping[str, Document] = {}
        self._claims: dict[Line, list[Claim]] = {}
        self._shortlist = Shortlist()
        self._pairs = Pairs()
        self._working = threading.Lock()

    def find(self) -> list[Finding]:
        """Weak suspicions too, as hints."""
        with self._working:
            self._ages.refresh()
            self._pairs.update(*self._catch_up(self._index.documents()))
            return gather(self._pairs, self._places, self._precedes)

    def _places(self, line: Line) -> list[Span]:
        return lines_of(self._documents[line.path])[line]

    def _precedes(self, one: Line, other: Line) -> str | None:
        """The day of the one, if it is known to have been written before the other."""
        ours, theirs = self._age(one), self._age(other)
        if not (ours and theirs and ours.date < theirs.date):
            return None
        # Lines that git gives one age were imported or rewritten together, and may be far older.
        lines = (line for line in lines_of(self._documents[other.path]) if not line.date)
        imported = theirs.source == "git" and all(self._age(line) == theirs for line in lines)
        return None if imported else ours.date

    def _age(self, line: Line) -> Age | None:
        role: Role = "record" if line.logged else "belief"
        place = self._places(line)[0]
        return self._ages.of(Passage(place, "bullet", line.text, date=line.date, role=role))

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


CHECK = Check(
    "conflicts",
    {"contradiction": 1.0, "superseded": 0.9},
    ("claims.*",),
    lambda context: context.kept(Conflicts).find(),
)
