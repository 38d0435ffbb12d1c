"""The other places that still say what an edit took away."""

from memlens_core.index import Index, Vectors
from memlens_core.model import Hit, Passage
from memlens_core.retrieval.search import rank
from memlens_core.text import gist


def surviving_copies(
    index: Index, vectors: Vectors, old: Passage, new: Passage | None
) -> list[Hit]:
    """`old` is gone from the index, and `new`, if any, stands in its place."""
    hits = rank(index, vectors, old.text[:500]).fused
    return [hit for hit in hits if gist(old.text) in gist(hit.passage.text)]


def suggested_fix(line: str, old: Passage, new: Passage | None) -> str | None:
    """The copy's source line with the same correction made, or None if that is not obvious."""
    return line.replace(old.text, new.text) if new and old.text in line else None
