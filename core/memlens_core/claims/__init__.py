"""What passages assert, and the entities and relations that follow from it."""

from memlens_core.claims.graph import infer

__all__ = ["infer"]
