"""Search the conversations that OpenClaw has indexed.

Its own full-text table cannot find a Chinese word inside a sentence, so memlens's terms are used.
"""

import heapq
import math
from collections import Counter
from pathlib import Path

from memlens_core import limits
from memlens_core.hosts import database
from memlens_core.hosts.base import Recalled
from memlens_core.hosts.openclaw.tables import Tables, read_tables
from memlens_core.model import Span
from memlens_core.text import content_terms, has_cjk, terms

_MOST = 10
_FAIR_SHARE = 0.3


class Transcripts:
    def __init__(self) -> None:
        self._held: tuple[object, dict[tuple[str, str], tuple[Recalled, str]]] = None, {}
        """The database's stamp, and each chunk with its terms, which stand between spaces."""

    def matching(self, path: Path, query: str) -> list[Recalled]:
        query = query[: limits.QUERY_CHARACTERS]
        wanted = content_terms(query) or list(dict.fromkeys(terms(query)))
        if not wanted:
            return []
        if self._held[0] != (stamp := (path, database.stamp(path))):
            self._held = stamp, read_tables(path, self._chunks)
        chunks = self._held[1].values()
        padded = [(term, f" {term} ") for term in wanted]
        shared = [(chunk, [t for t, spaced in padded if spaced in own]) for chunk, own in chunks]
        counts = Counter(term for _, found in shared for term in found)
        weights = {
            term: math.log(1 + len(chunks) / max(counts[term], 1))
            for term in wanted
            # An unknown pair of characters most likely straddles two words.
            if counts[term] or len(term) != 2 or not has_cjk(term)
        }
        total = sum(weights.values())
        hits = [
            Recalled(chunk.span, chunk.text, score)
            for chunk, found in shared
            if found
            and ((score := sum(weights[t] for t in found) / total) > _FAIR_SHARE or _word_in(found))
        ]
        return heapq.nlargest(_MOST, hits, key=lambda hit: hit.score)

    def _chunks(self, tables: Tables) -> dict[tuple[str, str], tuple[Recalled, str]]:
        held = self._held[1]
        chunks = {}
        for identity, digest, path, first, last, text in tables.rows(
            "SELECT id, hash, path, start_line, end_line, text FROM {chunks}"
            " WHERE source = 'sessions'"
        ):
            chunks[identity, digest] = held.get((identity, digest)) or (
                Recalled(Span(path, first, last), text),
                f" {' '.join(set(terms(text)))} ",
            )
        return chunks


def _word_in(found: list[str]) -> bool:
    """More than stray Chinese characters."""
    return any(len(term) > 1 for term in found)
