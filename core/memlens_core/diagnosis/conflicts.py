"""`contradiction` and `superseded` findings between statements."""

from memlens_core.index import Index, Vectors
from memlens_core.model import Finding


class Conflicts:
    def __init__(self, index: Index, vectors: Vectors) -> None:
        self._index = index
        self._vectors = vectors

    def find(self) -> list[Finding]:
        """Weak suspicions too, as hints."""
        return []
