"""`contradiction` and `superseded` findings between statements."""

import threading
from collections.abc import Mapping

from memlens_core.diagnosis.check import Check, Context
from memlens_core.diagnosis.conflicts.findings import gather
from memlens_core.diagnosis.conflicts.pairs import Pairs
from memlens_core.diagnosis.conflicts.shortlist import Entries, Shortlist, entries
from memlens_core.history.ages import Age, Ages
from memlens_core.model import Finding, Passage, Role, Span
from memlens_core.reading.lines import Line


class Conflicts:
    """Holds its work between calls: only the lines that changed are read and compared again."""

    def __init__(self, context: Context) -> None:
        self._index = context.index
        self._ages = Ages(context.index, context.store)
        self._shortlist = Shortlist()
        self._pairs = Pairs(context.index.kept)
        self._working = threading.Lock()

    def find(self) -> list[Finding]:
        """Weak suspicions too, as hints."""
        with self._working:
            self._ages.refresh()
            if (files := self._index.each(entries)) is not self._shortlist.files:
                self._update(files)
            return gather(self._pairs, self._places, self._precedes)

    def _update(self, files: Mapping[str, Entries]) -> None:
        try:
            self._pairs.update(self._shortlist.update(files))
        except BaseException:  # half done, neither could be built on
            self._shortlist, self._pairs = Shortlist(), Pairs(self._index.kept)
            raise

    def _places(self, line: Line) -> list[Span]:
        return self._shortlist.files[line.path][line].places

    def _precedes(self, one: Line, other: Line) -> str | None:
        """The day of the one, if it is known to have been written before the other."""
        ours, theirs = self._age(one), self._age(other)
        if not (ours and theirs and ours.date < theirs.date):
            return None
        # Lines that git gives one age were imported or rewritten together, and may be far older.
        lines = (line for line in self._shortlist.files[other.path] if not line.date)
        imported = theirs.source == "git" and all(self._age(line) == theirs for line in lines)
        return None if imported else ours.date

    def _age(self, line: Line) -> Age | None:
        role: Role = "record" if line.logged else "belief"
        place = self._places(line)[0]
        return self._ages.of(Passage(place, "bullet", line.text, date=line.date, role=role))


CHECK = Check(
    "conflicts",
    {"contradiction": 1.0, "superseded": 0.9},
    ("claims.*",),
    lambda context: context.once(Conflicts).find(),
)
