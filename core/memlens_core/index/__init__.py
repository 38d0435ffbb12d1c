"""A cache of the Markdown in SQLite. Deleting it loses nothing."""

from memlens_core.index.graph import Graph
from memlens_core.index.index import Index, SyncReport
from memlens_core.index.vectors import Vectors

__all__ = ["Graph", "Index", "SyncReport", "Vectors"]
