"""From the truth, in the user's own words, to the lines that say otherwise."""

from memlens_core.index import Index, Vectors
from memlens_core.model import Message, Suspect
from memlens_core.retrieval.search import SHOWN, rank


def locate(index: Index, vectors: Vectors, statement: str) -> list[Suspect]:
    hits = rank(index, vectors, statement).fused[:SHOWN]
    return [Suspect(hit, "related", Message("claims.related")) for hit in hits]
