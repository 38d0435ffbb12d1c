"""A proposal: edits that are offered together, each ticked or not, for the person to decide."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.change import followed
from memlens_core.edits.splice import Edit
from memlens_core.index import Index
from memlens_core.index.rows import text_key
from memlens_core.model import Finding, MemlensError, Message, Passage, Span
from memlens_core.search.old_words.retraction import Because

LineKey = tuple[str, str]
"""A passage's path and text, which stay as other lines come and go."""


@dataclass(frozen=True, slots=True)
class ProposedEdit:
    span: Span
    passage: Passage
    """The one that holds the span, for its role and its headings."""
    new: str | None
    """Empty to delete the lines. None if nobody has worded the change yet."""
    reason: Message
    ticked: bool = False
    adds: bool = False
    """`new` goes below the lines, and not in their place."""
    model: str = ""
    """The model that read the line as wrong, if one did."""
    finding: Finding | None = None
    """The one that it would clear."""
    is_decided: bool = False
    """The person has ticked, unticked or reworded it, so no later suggestion replaces it."""

    @property
    def old(self) -> str:
        return "" if self.adds else Anchor.of(self.span).source

    @property
    def line(self) -> LineKey:
        return self.span.path, self.passage.text

    @property
    def edit(self) -> Edit:
        assert self.new is not None
        action = "insert_after" if self.adds else "replace" if self.new else "delete"
        return Edit(self.span, action, self.new)  # type: ignore[arg-type]

    def collides(self, other: ProposedEdit) -> bool:
        return not (self.adds or other.adds) and self.span.overlaps(other.span)


@dataclass(frozen=True, slots=True)
class Reading:
    """What a model made of a correction, or of some of its packets."""

    edits: tuple[ProposedEdit, ...] = ()
    beliefs: frozenset[int] = frozenset()
    """The `belief_key` of each belief that it read whole."""
    question: str = ""
    """What the owner might ask, that the wrong lines would make the agent answer wrongly."""
    because: Because | None = None


@dataclass(frozen=True, slots=True)
class Proposal:
    edits: tuple[ProposedEdit, ...] = ()
    statement: str = ""
    """What the owner said is true."""
    because: Because | None = None
    question: str = ""
    read: frozenset[int] = frozenset()
    """The beliefs that a model has read."""
    ruled_out: frozenset[LineKey] = frozenset()

    @property
    def ticked(self) -> list[ProposedEdit]:
        return [edit for edit in self.edits if edit.ticked]

    @property
    def findings(self) -> list[Finding]:
        return list(dict.fromkeys(edit.finding for edit in self.edits if edit.finding))

    def joined(self, more: Iterable[ProposedEdit]) -> Proposal:
        """A model's edit takes the place of a literal one. No two ticked edits collide."""
        edits = list(self.edits)
        for new in (edit for edit in more if edit.line not in self.ruled_out):
            rivals = [old for old in edits if old.collides(new)]
            same = [old for old in rivals if not new.finding or old.finding == new.finding]
            if not same:
                edits.append(replace(new, ticked=new.ticked and not any(r.ticked for r in rivals)))
            elif not any(old.is_decided or old.model for old in same) and (
                new.model or (new.new is not None and same[0].new is None)
            ):
                edits[edits.index(same[0])] = replace(new, finding=same[0].finding)
                edits = [edit for edit in edits if edit not in same[1:]]
        return replace(self, edits=tuple(edits))

    def with_reading(self, reading: Reading) -> Proposal:
        """A guess from the words alone is unticked, if the model read its line and let it stand."""
        guesses = [
            e for e in self.ticked if e.reason.code == "review.has_denied" and not e.is_decided
        ]
        passed = [edit for edit in guesses if belief_key(*edit.line) in reading.beliefs]
        edits = tuple(replace(e, ticked=False) if e in passed else e for e in self.edits)
        return replace(
            replace(self, edits=edits).joined(reading.edits),
            because=self.because or reading.because,
            question=self.question or reading.question,
            read=self.read | reading.beliefs,
        )

    def decided(self, edit: ProposedEdit, new: str | None, *, ticked: bool) -> Proposal:
        """As the person wants it. To tick one is to untick any other on the same lines."""
        if ticked and new is None:
            raise MemlensError("edit.not_worded", at=edit.span)
        own = replace(edit, new=new, ticked=ticked, is_decided=True)
        edits = (
            own if e == edit else replace(e, ticked=False) if ticked and e.collides(own) else e
            for e in self.edits
        )
        return replace(self, edits=tuple(edits))

    def only(self, places: Sequence[Span]) -> Proposal:
        """With the edits at these places ticked, and no others."""
        result = replace(self, edits=tuple(replace(edit, ticked=False) for edit in self.edits))
        for place in places:
            worded = [e for e in result.edits if e.span.overlaps(place) and e.new is not None]
            if not worded:
                raise MemlensError("edit.not_worded", at=place)
            for edit in reversed(worded):
                result = result.decided(edit, edit.new, ticked=True)
        return result

    def without(self, gone: Iterable[ProposedEdit]) -> Proposal:
        """The person says that they are about something else."""
        gone = list(gone)
        lines = {edit.line for edit in gone if not (edit.finding or edit.adds)}
        kept = tuple(edit for edit in self.edits if edit not in gone)
        return replace(self, edits=kept, ruled_out=self.ruled_out | lines)


def standing(index: Index, edits: Iterable[ProposedEdit]) -> list[ProposedEdit]:
    """Those whose lines are as they were, at the places where those stand now."""
    found = []
    for edit in edits:
        was = Anchor.of(edit.span)
        now = followed(was, index.data(was.path))
        if now.source == was.source:
            found.append(replace(edit, span=now))
    return found


def belief_key(path: str, text: str) -> int:
    return text_key(f"{path}\0{text}")


def is_read(index: Index, read: frozenset[int], besides: frozenset[LineKey] = frozenset()) -> bool:
    """Whether a model has read every belief as it now stands, but for those lines."""
    if not read or unread_files(index):
        return False
    passages = (p for document in index.documents().values() for p in document.passages)
    lines = {(p.span.path, p.text) for p in passages if p.role == "belief" and not p.superseded}
    return all(belief_key(*line) in read for line in lines - besides)


def unread_files(index: Index) -> list[str]:
    """Those that were skipped, or are not text."""
    refused = (d.path for d in index.documents().values() if d.faults and not d.text)
    return sorted({*refused, *(finding.locations[0].path for finding in index.skipped)})


def passage_at(index: Index, span: Span) -> Passage:
    """A line that no passage holds, such as a comment, stands for itself."""
    lines = Anchor(span.path, span.line, span.end_line, index.data(span.path))
    return index.passage_at(span) or Passage(span, "meta", lines.source)
