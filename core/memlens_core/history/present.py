"""Whether the workspace still holds a line, in the same or much the same words."""

from __future__ import annotations

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from memlens_core.index import Index
from memlens_core.index.terms import all_of, any_of, terms_of
from memlens_core.model import Document
from memlens_core.sources.markdown import key
from memlens_core.text import content_terms, split_lines

_NUMBERING = re.compile(r"^\s*\d+[.)]\s")


class Wordings:
    """Lines, to be found by their words."""

    def __init__(self, terms: Mapping[str, frozenset[str]]) -> None:
        self.terms = terms
        self._holders: dict[str, list[str]] = {}
        for name, own in terms.items():
            for term in own:
                self._holders.setdefault(term, []).append(name)

    def holding(self, terms: frozenset[str], share: float) -> Iterator[str]:
        """Those with that share of the terms. Each must have one of the rarest."""
        needed = math.ceil(share * len(terms))
        holders = sorted((self._holders.get(term, ()) for term in terms), key=len)
        for name in set[str]().union(*holders[: len(terms) - needed + 1]):
            if len(self.terms[name] & terms) >= needed:
                yield name


class Present:
    """The lines of the workspace as it is."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._lines = lru_cache(maxsize=64)(lambda path: split_lines(index.text(path)))

    @cached_property
    def keys(self) -> set[str]:
        return set[str]().union(*self._index.each(_keys).values())

    def rewords(self, line: str, share: float, beside: Collection[str] = ()) -> bool:
        """Whether a line, and no old neighbour, has that share of its words and all its figures."""
        terms = line_terms(line)
        figures, needed = set(filter(str.isdigit, terms)), math.ceil(share * len(terms))

        def has_enough(held: Iterable[str]) -> bool:
            shared = terms.intersection(held)
            return len(shared) >= needed and figures <= shared

        with self._index.db.transaction():
            known = terms_of(self._index)
            spare = len(terms) - needed
            sought = any_of(sorted(terms, key=known.count)[: spare + 1]) if spare else all_of(terms)
            sought += f" AND {all_of(figures)}" if spare and figures else ""
            holders = known.holders(sought) if terms else ()
            spans = (span for span, held in holders if has_enough(held))
            texts = (t for s in spans for t in self._lines(s.path)[s.line - 1 : s.end_line])
            return any(key(text) not in beside and has_enough(line_terms(text)) for text in texts)


def line_terms(text: str) -> frozenset[str]:
    return frozenset(content_terms(_NUMBERING.sub("", text)))


def _keys(document: Document) -> set[str]:
    return set(map(key, split_lines(document.text)))
