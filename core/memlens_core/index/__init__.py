"""A cache of the Markdown in SQLite. Deleting it loses nothing."""

from memlens_core.index.caching import per_document
from memlens_core.index.graph import Graph, inferred_id
from memlens_core.index.index import Index, SyncReport
from memlens_core.index.vectors import Vectors

__all__ = ["Graph", "Index", "SyncReport", "Vectors", "inferred_id", "per_document"]
