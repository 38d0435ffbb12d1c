"""Which lines speak of the same thing: TF-IDF over a line's own words and its headings'.

It uses no vectors, so that the packets are the same with and without the embedding model.
"""

from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from memlens_core.audit.memory import CitedLine, Memory
from memlens_core.text import content_terms

_INHERITED = 0.5
_LONGEST = 1000
# Added to each length, since a line of two words would otherwise be nearest to everything.
_DAMPING = 8.0
_FAINT = 0.05
# Of a line's terms, the rarest are followed to so many holders, and the closest of those lines are
# scored in full. Following them all would take time by the square of the memory's size.
_FOLLOWED, _SCORED = 4000, 200

Ints = NDArray[np.intp]
Reals = NDArray[np.float64]


class _Table:
    """A sparse matrix: for each key, some columns and their weights."""

    def __init__(self, keys: Ints, columns: Ints, weights: Reals, count: int) -> None:
        order = np.argsort(keys, kind="stable")
        self._columns, self._weights = columns[order], weights[order]
        self.sizes = np.bincount(keys, minlength=count)
        self._ends = self.sizes.cumsum()

    def gather(self, keys: Ints) -> tuple[Ints, Ints, Reals]:
        """Their entries: each one's place in `keys`, its column and its weight."""
        sizes = self.sizes[keys]
        at = (self._ends[keys] - sizes.cumsum()).repeat(sizes) + np.arange(sizes.sum())
        return np.arange(len(keys)).repeat(sizes), self._columns[at], self._weights[at]


class Nearness:
    def __init__(self, memory: Memory, lines: Sequence[CitedLine]) -> None:
        self._lines = lines
        self._rows = {line: row for row, line in enumerate(lines)}
        rows, terms, weights = _weighted_terms(memory, lines)
        count = len(np.bincount(terms))
        self._terms = _Table(rows, terms, weights, len(lines))
        believed = np.array([line.is_belief for line in lines], bool)[rows]
        self._holders = _Table(terms, rows, weights, count)
        self._believers = _Table(terms[believed], rows[believed], weights[believed], count)
        sections: dict[object, int] = {}
        self._sections = np.array([sections.setdefault(x.section, len(sections)) for x in lines])
        # Scratch space, which is all zeros between calls.
        self._by_row, self._by_term = np.zeros(len(lines)), np.zeros(count)

    def nearest(self, line: CitedLine, count: int) -> list[tuple[CitedLine, float]]:
        """Outside its own section, best first: any lines for a belief, and beliefs for the rest."""
        row = self._rows[line]
        _, terms, weights = self._terms.gather(np.array([row]))
        self._by_term[terms] = weights
        found = self._candidates(row, terms, self._holders if line.is_belief else self._believers)
        owners, theirs, weights = self._terms.gather(found)
        scores = np.bincount(owners, self._by_term[theirs] * weights, len(found))
        self._by_term[terms] = 0
        best = np.argsort(-scores, kind="stable")[:count]
        return [(self._lines[found[at]], float(scores[at])) for at in best if scores[at] > _FAINT]

    def _candidates(self, row: int, terms: Ints, holders: _Table) -> Ints:
        """The rows that share most of its rarer terms, in order."""
        terms = terms[np.argsort(holders.sizes[terms], kind="stable")]
        sizes = holders.sizes[terms]
        terms = terms[sizes.cumsum() - sizes < _FOLLOWED]
        owners, rows, weights = holders.gather(terms)
        np.add.at(self._by_row, rows, self._by_term[terms][owners] * weights)
        scores = self._by_row[rows]
        self._by_row[rows] = places = np.arange(len(rows))
        once = self._by_row[rows] == places
        self._by_row[rows] = 0
        kept = np.flatnonzero(once & (self._sections[rows] != self._sections[row]))
        if len(kept) > _SCORED:
            kept = kept[np.argpartition(-scores[kept], _SCORED)[:_SCORED]]
        return np.sort(rows[kept])


def _weighted_terms(memory: Memory, lines: Sequence[CitedLine]) -> tuple[Ints, Ints, Reals]:
    """Each line's row, term number and weight, such that a dot product is a likeness."""
    numbers: dict[str, int] = {}
    entries = array("d")
    for row, own in enumerate(_terms(memory, lines)):
        for term, weight in own.items():
            entries.extend((row, numbers.setdefault(term, len(numbers)), weight))
    table = np.array(entries).reshape(-1, 3)
    rows, terms = table[:, 0].astype(np.intp), table[:, 1].astype(np.intp)
    weights = table[:, 2] * np.log(1 + len(lines) / np.bincount(terms))[terms]
    lengths = np.sqrt(np.bincount(rows, weights**2) + _DAMPING**2)
    return rows, terms, weights / lengths[rows]


def _terms(memory: Memory, lines: Sequence[CitedLine]) -> Iterator[dict[str, float]]:
    of_title = lru_cache(maxsize=1024)(content_terms)
    for line in lines:
        above = (term for title in line.passage.context[-2:] for term in of_title(title))
        own = content_terms(memory.shown(line)[:_LONGEST])
        yield dict.fromkeys(above, _INHERITED) | dict.fromkeys(own, 1.0)
