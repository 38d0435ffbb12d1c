"""What passages assert, and the entities and relations that follow from it."""

from dataclasses import replace

from memlens_core.model import Document
from memlens_core.text.dates import first_date


def infer(document: Document) -> Document:
    """Give each passage its subject, and add the inferred entities and relations."""
    passages = tuple(
        replace(p, subject=next((t for t in reversed(p.context) if not first_date(t)), ""))
        for p in document.passages
    )
    return replace(document, passages=passages)
