"""What the agent believes about a thing, and then what happened to it, in order of time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from memlens_core.index import Index
from memlens_core.index.mentions import lines_about
from memlens_core.model import ContextPack, Entity, Passage
from memlens_core.text import gist

_LEAST_SHARE = 0.6
_NUMBER = re.compile(r"\d+")


@dataclass(frozen=True, slots=True)
class Story:
    beliefs: tuple[Passage, ...] = ()
    records: tuple[Passage, ...] = ()
    """Oldest first, with the quotes among them."""
    belief_count: int = 0
    record_count: int = 0
    """These count the lines that a limit left out, too."""

    @property
    def runs(self) -> list[list[Passage]]:
        """The records, with those together that follow each other and differ only in numbers."""
        groups = groupby(self.records, key=lambda record: _NUMBER.sub("", gist(record.text)))
        return [list(run) for _, run in groups]


def story_of(index: Index, entity: Entity, most: int | None = None) -> Story:
    """At most that many beliefs, and as many of the latest records."""
    with index.db.transaction():
        beliefs, believed = lines_about(index, entity, beliefs=True, most=most)
        records, recorded = lines_about(index, entity, beliefs=False, most=most)
    return Story(tuple(beliefs), _in_time(records), believed, recorded)


def story_of_matter(pack: ContextPack) -> Story:
    """Of a query that names no entity: its good hits."""
    hits = [h for h in (*pack.fused_chunks, *pack.belief_chunks) if h.passage.kind != "meta"]
    good = dict.fromkeys(hit.passage for hit in hits if hit.score >= hits[0].score * _LEAST_SHARE)
    beliefs = tuple(passage for passage in good if passage.role == "belief")
    records = _in_time(passage for passage in good if passage.role != "belief")
    return Story(beliefs, records, len(beliefs), len(records))


def _in_time(records: Iterable[Passage]) -> tuple[Passage, ...]:
    return tuple(sorted(records, key=lambda record: (record.date or "", record.span)))
