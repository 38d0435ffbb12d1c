"""Memory as a model reads it: numbered lines with their secrets masked, known by their content."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from memlens_core.checks.expired import newest_note
from memlens_core.history.ages import Ages
from memlens_core.index import Index
from memlens_core.index.secrets import Secrets
from memlens_core.model import Document, Passage, Span
from memlens_core.sources.caching import per_document
from memlens_core.text import printable, split_lines

_PROSE = ("bullet", "paragraph", "label")
_PARENTS = ("heading", "label", "bullet")


@dataclass(frozen=True, slots=True, eq=False)
class CitedLine:
    """What can be cited: one line of a file, or one sentence that was wrapped over several."""

    key: str
    """Outlives a move within its section, and changes with the text or with what it is under."""
    span: Span
    passage: Passage
    parent: CitedLine | None
    """The heading, label, bullet or table header that it is under."""

    @property
    def is_belief(self) -> bool:
        return self.passage.role == "belief" and not self.passage.superseded

    @property
    def section(self) -> CitedLine | str:
        """The nearest heading, or else the file."""
        return next((x for x in self.ancestry() if x.passage.kind == "heading"), self.span.path)

    def ancestry(self) -> Iterator[CitedLine]:
        """Itself, then all that it is under."""
        line: CitedLine | None = self
        while line:
            yield line
            line = line.parent


@per_document
def lines_of(document: Document) -> dict[str, CitedLine]:
    """By key, in order."""
    source = split_lines(document.text)
    found: dict[str, CitedLine] = {}
    repeats: Counter[str] = Counter()
    above: dict[int, CitedLine] = {}
    header = None
    for passage in document.passages:
        depth = len(passage.context)
        parent = header if passage.columns else above.get(depth - 1)
        for span in _spans(passage):
            written = ascii((span.path, passage.context, source[span.line - 1 : span.end_line]))
            repeats[written] += 1
            key = hashlib.sha256(f"{written}{repeats[written]}".encode()).hexdigest()[:20]
            line = found[key] = CitedLine(key, span, passage, parent)
            if passage.kind in _PARENTS:
                above = {level: held for level, held in above.items() if level < depth}
                above[depth] = line
            elif passage.kind == "meta":
                header = line
    return found


def _spans(passage: Passage) -> list[Span]:
    span = passage.span
    if passage.kind in _PROSE:
        return [span]
    return [Span.at(span.path, number) for number in range(span.line, span.end_line + 1)]


class Memory:
    """The files at one moment. Each is read and masked when it is first asked for."""

    def __init__(self, index: Index, secrets: Secrets, ages: Ages) -> None:
        with index.db.transaction():
            self.documents = index.documents()
            newest = newest_note(index)
            self.data = {path: index.data(path) for path in self.documents}.get
        self.today = newest.isoformat() if newest else None
        self.mask, self._ages = secrets.mask, ages
        self._masked: dict[str, list[str]] = {}

    def __iter__(self) -> Iterator[CitedLine]:
        return (line for path in self.documents for line in self.file(path).values())

    def file(self, path: str) -> Mapping[str, CitedLine]:
        return lines_of(self.documents[path]) if path in self.documents else {}

    def within(self, span: Span) -> list[CitedLine]:
        return [line for line in self.file(span.path).values() if line.span.overlaps(span)]

    def learn_dates(self) -> None:
        """Of all the beliefs at once, which is quicker than as `date` comes to each."""
        self._ages.learn(p for document in self.documents.values() for p in document.passages)

    def date(self, line: CitedLine) -> str | None:
        """A belief has one only if its text does not, and some note is newer.

        A first import renews every line, so a recent date says nothing of a belief's age.
        """
        passage = line.passage
        if passage.role != "belief":
            return passage.date
        age = None if passage.date else self._ages.of(passage)
        return age.date if age and age.date < (self.today or "") else None

    def written(self, line: CitedLine) -> list[str]:
        return split_lines(self.documents[line.span.path].text)[
            line.span.line - 1 : line.span.end_line
        ]

    def source(self, line: CitedLine) -> str:
        """As one line, secrets and all."""
        return _unwrapped(self.written(line))

    def shown(self, line: CitedLine) -> str:
        path = line.span.path
        if path not in self._masked:
            # The whole file at once: a table's header or a key's first line gives the rest away.
            masked = self.mask(self.documents[path].text)
            self._masked[path] = list(map(printable, split_lines(masked)))
        return _unwrapped(self._masked[path][line.span.line - 1 : line.span.end_line])


def _unwrapped(lines: list[str]) -> str:
    return " ".join([*map(str.rstrip, lines[:1]), *(line.strip("> \t") for line in lines[1:])])
