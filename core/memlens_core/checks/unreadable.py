"""`invalid`: a file, or a part of one, that could not be read as it was meant."""

from itertools import chain

from memlens_core.checks.check import Check, Context
from memlens_core.model import Document, Finding


def find(context: Context) -> list[Finding]:
    index = context.index
    return [*chain.from_iterable(index.each(_faults).values()), *index.skipped]


def _faults(document: Document) -> tuple[Finding, ...]:
    return document.faults


CHECK = Check("files", {"invalid": 0.6}, ("read.*",), find)
