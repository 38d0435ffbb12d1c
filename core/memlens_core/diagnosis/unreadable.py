"""`invalid`: a file, or a part of one, that could not be read as it was meant."""

from memlens_core.diagnosis.check import Check, Context
from memlens_core.model import Finding


def find(context: Context) -> list[Finding]:
    index = context.index
    return [
        *(f for document in index.documents().values() for f in document.faults),
        *index.skipped,
    ]


CHECK = Check("files", {"invalid": 0.6}, ("read.*",), find)
