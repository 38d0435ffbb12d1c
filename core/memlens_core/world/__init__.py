"""World state, and a planner that explains itself."""

from memlens_core.index import Index
from memlens_core.model import ContextPack, Section
from memlens_core.store import Store


class World:
    def __init__(self, index: Index, store: Store) -> None:
        self._index = index
        self._store = store

    def sections(self, pack: ContextPack, session: str | None) -> list[Section]:
        """Missing Preconditions, Active States and Suggested Next Actions."""
        return []
