"""Hermes keeps entries apart with a line of `§`, which comes and goes with its entry."""

from collections.abc import Container, Sequence
from dataclasses import replace
from itertools import pairwise

from memlens_core.edits.anchor import Anchor
from memlens_core.edits.splice import Edit, Lines
from memlens_core.model import Span
from memlens_core.text import split_lines

SEPARATOR = "§"


def as_entries(edits: Sequence[Edit], lists: Container[str]) -> list[Edit]:
    """What is added to one of the `lists` becomes an entry, unless lines also leave it."""
    edits = [_trimmed(edit) if edit.span.path in lists else edit for edit in edits]
    rearranged = {edit.span.path for edit in edits if edit.action == "delete"}
    return [
        _as_entry(edit)
        if edit.action == "insert_after"
        and (path := edit.span.path) in lists
        and path not in rearranged
        else edit
        for edit in edits
    ]


def _trimmed(edit: Edit) -> Edit:
    """With a space at the end of an entry, Hermes would write to the file no more."""
    return edit if edit.copied else replace(edit, text=edit.text.rstrip())


def _as_entry(edit: Edit) -> Edit:
    """Indented, or put between two lines of an entry, it belongs to that entry."""
    lines, at = Anchor.of(edit.span).file_lines(), edit.span.end_line
    above, below = (
        next(filter(str.strip, side), SEPARATOR) != SEPARATOR
        for side in (reversed(lines[:at]), lines[at:])
    )
    text = split_lines(edit.text.strip("\r\n"))
    if not text or text[0][:1].isspace() or (above and below):
        return edit
    before = [SEPARATOR] if above and text[0] != SEPARATOR else []
    after = [SEPARATOR] if below and text[-1] != SEPARATOR else []
    return replace(edit, text="\n".join((*before, *text, *after)))


def with_separators(data: bytes | None, edits: Sequence[Edit]) -> list[Edit]:
    """The edits, and the deletion of each separator that they leave with nothing to part."""
    deletions = [edit for edit in edits if edit.action == "delete"]
    lines = Lines.of(data).texts() if data and deletions else []
    separators = [number for number, line in enumerate(lines, 1) if line == SEPARATOR]
    if not separators:
        return list(edits)
    gone = {n for edit in deletions for n in range(edit.span.line, edit.span.end_line + 1)}
    touched = {n for edit in edits for n in range(edit.span.line, edit.span.end_line + 1)}
    written = {edit.span.end_line for edit in edits if edit.action != "delete"}
    left = [number for number in separators if number not in gone]
    needless: list[int] = []
    for above, below in pairwise((0, *left, len(lines) + 1)):
        entry = range(above + 1, below)
        remains = any(lines[n - 1].strip() for n in entry if n not in gone)
        if gone.isdisjoint(entry) or remains or written.intersection(range(above, below)):
            continue
        # The last entry has none below it, and takes the nearest that is left above.
        spare = [n for n in left if n <= below and n not in needless and n not in touched]
        needless += spare[-1:]
    return [*edits, *(Edit(Span.at(deletions[0].span.path, n), "delete") for n in needless)]
