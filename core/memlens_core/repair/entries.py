"""Hermes keeps entries apart with a line of `§`, which must go when its entry does."""

from collections.abc import Sequence
from itertools import pairwise

from memlens_core.model import Span
from memlens_core.repair.splice import Edit, Lines

SEPARATOR = "§"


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
