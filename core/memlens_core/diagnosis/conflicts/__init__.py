"""`contradiction` and `superseded` findings between statements."""

import threading
from collections.abc import Mapping
from typing import NamedTuple

from memlens_core.diagnosis.check import Check, Context
from memlens_core.diagnosis.conflicts.findings import gather
from memlens_core.diagnosis.conflicts.pairs import Pairs
from memlens_core.diagnosis.conflicts.shortlist import Shortlist, keys_of
from memlens_core.history.ages import Age, Ages
from memlens_core.model import Document, Finding, Passage, Role, Span
from memlens_core.reading.lines import Line, lines_of


class _Entry(NamedTuple):
    places: list[Span]
    keys: list[str]


def _entries(document: Document) -> dict[Line, _Entry]:
    return {line: _Entry(places, keys_of(line)) for line, places in lines_of(document).items()}


class Conflicts:
    """Holds its work between calls: only the lines that changed are read and compared again."""

    def __init__(self, context: Context) -> None:
        self._index = context.index
        self._ages = Ages(context.index, context.store)
        self._files: Mapping[str, Mapping[Line, _Entry]] = {}
        self._shortlist = Shortlist()
        self._pairs = Pairs(context.index.kept)
        self._working = threading.Lock()

    def find(self) -> list[Finding]:
        """Weak suspicions too, as hints."""
        with self._working:
            self._ages.refresh()
            self._pairs.update(*self._catch_up(self._index.each(_entries)))
            return gather(self._pairs, self._places, self._precedes)

    def _places(self, line: Line) -> list[Span]:
        return self._files[line.path][line].places

    def _precedes(self, one: Line, other: Line) -> str | None:
        """The day of the one, if it is known to have been written before the other."""
        ours, theirs = self._age(one), self._age(other)
        if not (ours and theirs and ours.date < theirs.date):
            return None
        # Lines that git gives one age were imported or rewritten together, and may be far older.
        lines = (line for line in self._files[other.path] if not line.date)
        imported = theirs.source == "git" and all(self._age(line) == theirs for line in lines)
        return None if imported else ours.date

    def _age(self, line: Line) -> Age | None:
        role: Role = "record" if line.logged else "belief"
        place = self._places(line)[0]
        return self._ages.of(Passage(place, "bullet", line.text, date=line.date, role=role))

    def _catch_up(self, files: Mapping[str, Mapping[Line, _Entry]]) -> tuple[set[Line], set[Line]]:
        """The lines that left and entered the shortlist since the last call."""
        gone: dict[Line, list[str]] = {}
        added: dict[Line, list[str]] = {}
        for path in self._files.keys() | files.keys():
            was, now = self._files.get(path, {}), files.get(path, {})
            if was is not now:
                gone |= {line: entry.keys for line, entry in was.items() if line not in now}
                added |= {line: entry.keys for line, entry in now.items() if line not in was}
        self._files = files
        return self._shortlist.update(gone, added)


CHECK = Check(
    "conflicts",
    {"contradiction": 1.0, "superseded": 0.9},
    ("claims.*",),
    lambda context: context.once(Conflicts).find(),
)
